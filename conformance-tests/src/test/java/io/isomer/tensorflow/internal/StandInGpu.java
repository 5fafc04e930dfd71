package io.isomer.tensorflow.internal;

import io.isomer.DType;
import java.util.Arrays;
import java.util.List;

/** Adds halves in float32 where cuDNN is taken to, and the CPU's kernel does not. */
class StandInGpu extends Gpu {
  @Override
  List<Node> run(Launch launch, List<DType> results) {
    DType result = results.get(0);
    if (!launch.kernel.startsWith("Conv2DBackprop") || !result.isHalf()) {
      return super.run(launch, results);
    }
    Launch wide =
        launch.builder.kernel(
            launch.kernel,
            Arrays.stream(launch.inputs)
                .map(x -> x.dtype().isHalf() ? x.convert(DType.FLOAT32) : x)
                .toArray(Node[]::new));
    wide.attributes.addAll(launch.attributes);
    return List.of(super.run(wide, List.of(DType.FLOAT32)).get(0).convert(result));
  }
}
