/**
 * The TensorFlow backend, for CPUs and GPUs. Load it with {@code Backends.load("tensorflow")}. This
 * package also writes SavedModels, and copies tensors to and from TensorFlow Java.
 */
@NullMarked
package io.isomer.tensorflow;

import org.jspecify.annotations.NullMarked;
