package io.isomer.tensorflow.internal;

import io.isomer.DType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where kernels run.
 *
 * @param fullName TensorFlow's name for it
 * @param hostName TensorFlow's name for cpu:0, where uploads land and missing kernels run
 * @param card the GPU's kernels, none of which report invalid values; null for a CPU
 * @param oneDnn how widely its kernels are used
 */
record Device(String fullName, String hostName, @Nullable Gpu card, Use oneDnn) {
  boolean gpu() {
    return card != null;
  }

  boolean isHost() {
    return fullName.equals(hostName);
  }

  /** Whether it has this kernel for this value of its main type attribute. */
  boolean has(String kernel, DType dtype) {
    return card == null || card.has(kernel, Map.of(Launch.mainAttribute(kernel), dtype));
  }

  void note(Gpu.Traffic traffic) {
    if (card != null) {
      card.note(traffic);
    }
  }
}
