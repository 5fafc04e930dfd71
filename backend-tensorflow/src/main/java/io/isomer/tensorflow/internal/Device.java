package io.isomer.tensorflow.internal;

import io.isomer.DType;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Where kernels run.
 *
 * @param fullName TensorFlow's name for it
 * @param hostName TensorFlow's name for cpu:0, where uploads land and missing kernels run
 * @param gpu whether it has only the GPU's kernels, none of which report invalid values
 * @param observer told of each kernel that a GPU is asked for, and whether it has it
 */
record Device(
    String fullName, String hostName, boolean gpu, BiConsumer<Device.Kernel, Boolean> observer) {
  /** A kernel with the values of its type attributes. */
  record Kernel(String name, Map<String, DType> types) {}

  boolean isHost() {
    return fullName.equals(hostName);
  }
}
