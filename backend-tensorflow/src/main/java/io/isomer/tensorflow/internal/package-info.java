/**
 * Lowers each op to TensorFlow kernels, and uses other kernels where one is missing or inexact.
 * {@code Kernels} maps op codes to lowerings. Each is written once against {@code KernelBuilder},
 * and serves both eager and compiled code.
 */
@NullMarked
package io.isomer.tensorflow.internal;

import org.jspecify.annotations.NullMarked;
