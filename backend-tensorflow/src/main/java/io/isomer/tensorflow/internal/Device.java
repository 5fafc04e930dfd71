package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.tensorflow.internal.capi.NativeLibrary;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where kernels run.
 *
 * @param fullName TensorFlow's name for it; empty in a SavedModel, which its server assigns
 * @param hostName TensorFlow's name for cpu:0, where uploads land and missing kernels run
 * @param card the GPU's kernels, none of which report invalid values; null for a CPU
 * @param oneDnn how widely its kernels are used
 */
record Device(String fullName, String hostName, @Nullable Gpu card, Use oneDnn) {
  boolean gpu() {
    return card != null;
  }

  /** Whether oneDNN's kernels may replace those that are named, as they may on any server. */
  boolean maySwapKernels() {
    return !gpu() && (fullName.isEmpty() || NativeLibrary.load().maySwapKernels());
  }

  boolean isHost() {
    return fullName.equals(hostName);
  }

  /** Whether it has this kernel for this value of its main type attribute. */
  boolean has(String kernel, DType dtype) {
    return card == null || card.has(kernel, Map.of(Launch.mainAttribute(kernel), dtype));
  }

  void record(Gpu.Traffic traffic) {
    if (card != null) {
      card.record(traffic);
    }
  }
}
