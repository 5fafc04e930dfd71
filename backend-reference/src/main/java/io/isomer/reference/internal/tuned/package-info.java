/**
 * Fast kernels for float32, and the fusion of compiled programs. {@code TunedKernels} is the table.
 * No op needs them to be right: each has a plain kernel or a decomposition.
 */
@NullMarked
package io.isomer.reference.internal.tuned;

import org.jspecify.annotations.NullMarked;
