/**
 * Copies Java data into tensors, and tensors into Java arrays, buffers and text. A read that would
 * change a value throws.
 */
@NullMarked
package io.isomer.internal.host;

import org.jspecify.annotations.NullMarked;
