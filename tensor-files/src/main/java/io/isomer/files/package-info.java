/**
 * Tensor files: {@link io.isomer.files.TensorFile} reads them, {@link
 * io.isomer.files.TensorFileWriter} writes them.
 */
@NullMarked
package io.isomer.files;

import org.jspecify.annotations.NullMarked;
