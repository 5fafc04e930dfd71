package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.tensorflow.internal.capi.KernelRegistry;
import java.util.List;
import java.util.Map;

/** The kernels of a GPU. Tests override these methods, to have a logical CPU stand in for one. */
class Gpu {
  /** What takes a GPU far longer than the work on a small tensor. */
  enum Traffic {
    LAUNCH,
    COPY,
    READ
  }

  /** Whether it has a kernel for these values of its type attributes. */
  boolean has(String kernel, Map<String, DType> types) {
    return KernelRegistry.onGpu(kernel, types);
  }

  /** Its reductions count in 32 bits, and give wrong answers for more elements than this. */
  long mostReduced() {
    return Integer.MAX_VALUE;
  }

  /** Runs a kernel that it has. */
  List<Node> run(Launch launch, List<DType> results) {
    return launch.builder.emit(launch, results, false);
  }

  /** Called for a kernel that runs on the host instead. */
  void missed(String kernel, Map<String, DType> types) {}

  /** Called for each launch, each copy to it and each wait for a value from it. */
  void record(Traffic traffic) {}
}
