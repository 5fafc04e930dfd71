package io.isomer.tensorflow.internal;

import org.jspecify.annotations.Nullable;

/**
 * Where kernels run.
 *
 * @param fullName TensorFlow's name for it
 * @param hostName TensorFlow's name for cpu:0, where uploads land and missing kernels run
 * @param card the GPU's kernels, none of which report invalid values; null for a CPU
 */
record Device(String fullName, String hostName, @Nullable Gpu card) {
  boolean gpu() {
    return card != null;
  }

  boolean isHost() {
    return fullName.equals(hostName);
  }
}
