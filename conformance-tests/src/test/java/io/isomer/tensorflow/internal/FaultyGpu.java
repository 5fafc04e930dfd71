package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.DType;
import java.util.List;
import java.util.Map;

/**
 * Has every kernel of the CPU, each with the faults that TensorFlow 2.18's GPU kernel is known for.
 */
final class FaultyGpu extends StandInGpu {
  /** Stands for 2^31 - 1, which no test could reach. */
  static final long MOST_REDUCED = 5000;

  @Override
  boolean has(String kernel, Map<String, DType> types) {
    return true;
  }

  @Override
  long mostReduced() {
    return MOST_REDUCED;
  }

  @Override
  List<Node> run(Launch launch, List<DType> results) {
    DType result = results.get(0);
    Node[] inputs = launch.inputs;
    KernelBuilder builder = launch.builder;
    switch (launch.kernel) {
      case "Pow" -> {
        if (result.isInteger()) {
          return super.run(
              builder.kernel("Pow", inputs[0], inputs[1].apply("BitwiseAnd", 63)), results);
        }
      }
      case "Reshape" ->
          assertThat(result).as("a Reshape that works in host memory").isNotEqualTo(DType.INT32);
      case "Sum", "Prod", "Mean", "Max", "Min", "Any", "All", "ArgMax", "ArgMin" -> {
        assertThat(builder.elements())
            .as("elements to count in 32 bits")
            .isLessThanOrEqualTo(MOST_REDUCED);
        if (result.isFloat() && launch.kernel.matches("Max|Min")) {
          Node right = super.run(launch, results).get(0);
          double largest = result == DType.FLOAT32 ? Float.MAX_VALUE : Double.MAX_VALUE;
          return List.of(
              launch.kernel.equals("Max")
                  ? right.apply("Maximum", right.real(-largest))
                  : right.apply("Minimum", right.real(largest)));
        }
      }
      default -> {}
    }
    return super.run(launch, results);
  }
}
