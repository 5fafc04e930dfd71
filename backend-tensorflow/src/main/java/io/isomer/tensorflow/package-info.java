/** The TensorFlow backend. Load it with {@code Backends.load("tensorflow")}. */
@NullMarked
package io.isomer.tensorflow;

import org.jspecify.annotations.NullMarked;
