/**
 * Wraps TensorFlow's eager C API: loading the library, running kernels and moving data. No other
 * package touches a native pointer.
 */
@NullMarked
package io.isomer.tensorflow.internal.capi;

import org.jspecify.annotations.NullMarked;
