/** TensorFlow's eager C API. No other package touches a native pointer. */
@NullMarked
package io.isomer.tensorflow.internal.capi;

import org.jspecify.annotations.NullMarked;
