package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tensorflow.ndarray.Shape;

/** Counts what the GPU's path issues, on a logical CPU that stands in for one. */
class GpuTrafficTest {
  private final List<String> kernels = new ArrayList<>();
  private final List<Gpu.Traffic> traffic = new ArrayList<>();
  private final Gpu card =
      new Gpu() {
        @Override
        boolean has(String kernel, Map<String, DType> types) {
          return true;
        }

        @Override
        List<Node> run(Launch launch, List<DType> results) {
          kernels.add(launch.kernel + " " + results.get(0));
          return super.run(launch, results);
        }

        @Override
        void record(Traffic kind) {
          traffic.add(kind);
        }
      };
  private final Backend k =
      Backends.of(
          new TensorFlowEngine(
              "tensorflow",
              new Settings(2, 0, Use.AUTO, Use.NEVER),
              device -> device.equals("cpu:1") ? card : null));

  @AfterEach
  void close() {
    k.close();
  }

  private Tensor noise(long... dims) {
    return k.random().normal(k.random().key(1), Shape.of(dims));
  }

  /** Leaves the record of the second run. */
  private void repeat(Runnable work) {
    work.run();
    kernels.clear();
    traffic.clear();
    work.run();
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT16", "BFLOAT16"})
  void aProductOrConvolutionOfHalvesIsOneKernel(DType half) {
    Tensor matrix = k.cast(noise(16, 16), half);
    Tensor images = k.cast(noise(1, 6, 6, 2), half);
    Tensor kernel = k.cast(noise(3, 3, 2, 4), half);
    repeat(() -> k.matmul(matrix, k.transpose(matrix)));
    assertThat(kernels).containsExactly("MatMul " + half);
    repeat(() -> k.conv(images, kernel));
    assertThat(kernels).containsExactly("Conv2D " + half);
  }

  @Test
  void aRepeatedLiteralIsNotCopiedAgain() {
    Tensor x = noise(8);
    repeat(() -> k.multiply(x, 0.3));
    assertThat(traffic).containsExactly(Gpu.Traffic.LAUNCH);
  }

  @Test
  void orderingReadsNothingBack() {
    Tensor x = noise(4, 50);
    repeat(
        () -> {
          k.sort(x);
          k.argsort(x);
          k.topK(x, 3);
          k.argmax(x, 1);
        });
    assertThat(traffic).containsOnly(Gpu.Traffic.LAUNCH);
  }

  @Test
  void aCompiledCallIsOneLaunchAndOneWaitForItsChecks() {
    Tensor table = noise(10, 8);
    List<Tensor> tokens = List.of(k.array(new int[] {1, -2, 3}));
    UnaryOperator<List<Tensor>> model =
        in ->
            List.of(
                k.softmax(
                    k.gelu(k.take(table, in.get(0), 0)).matmul(k.transpose(table)).times(0.5)));
    try (Compiled compiled = k.compile(model, CompileOptions.defaults().withoutWarmUp())) {
      repeat(() -> compiled.apply(tokens));
      assertThat(traffic).containsExactly(Gpu.Traffic.LAUNCH, Gpu.Traffic.READ);
      assertThat(compiled.apply(tokens).get(0).toFloatArray())
          .containsExactly(model.apply(tokens).get(0).toFloatArray(), within(1e-5f));
    }
  }
}
