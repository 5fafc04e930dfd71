package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.tensorflow.internal.capi.KernelRegistry;
import java.util.Map;

/** The kernels of a GPU. Tests override these methods, to have a logical CPU stand in for one. */
class Gpu {
  /** Whether it has a kernel for these values of its type attributes. */
  boolean has(String kernel, Map<String, DType> types) {
    return KernelRegistry.onGpu(kernel, types);
  }

  /** Its reductions count in 32 bits, and give wrong answers for more elements than this. */
  long mostReduced() {
    return Integer.MAX_VALUE;
  }

  /** Runs a kernel that it has. */
  Node run(Launch launch, DType result) {
    return launch.execute(launch.steps.device.fullName(), result);
  }

  /** Hears of a kernel that runs on the host in its place. */
  void missed(String kernel, Map<String, DType> types) {}
}
