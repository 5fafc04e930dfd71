/** Each operation as TensorFlow kernels, with their gaps closed by other kernels. */
@NullMarked
package io.isomer.tensorflow.internal;

import org.jspecify.annotations.NullMarked;
