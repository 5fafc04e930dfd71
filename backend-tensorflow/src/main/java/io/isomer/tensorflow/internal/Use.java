package io.isomer.tensorflow.internal;

/** How widely a library that TensorFlow bundles is used. */
enum Use {
  /** Where it is faster. */
  AUTO,
  /** Wherever it is right. */
  ALWAYS,
  NEVER
}
