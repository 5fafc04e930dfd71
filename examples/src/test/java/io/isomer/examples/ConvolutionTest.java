package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.ConvOptions;
import io.isomer.DataFormat;
import io.isomer.Tensor;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConvolutionTest {
  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void addsTheBiasToTheChannelsWhenTheyComeFirst(String backend) {
    try (Backend k = Backends.load(backend)) {
      Tensor sumAndDifference = k.array(new float[][][] {{{1, 1}}, {{1, -1}}});
      Layer layer =
          new Convolution(
              sumAndDifference,
              k.array(new float[] {10, 20}),
              ConvOptions.defaults().withDataFormat(DataFormat.CHANNELS_FIRST));

      Tensor y = layer.apply(k, k.array(new float[][][] {{{1, 2, 4}}}));

      assertThat(y.toArray(float[][][].class))
          .isDeepEqualTo(new float[][][] {{{13, 16}, {19, 18}}});
    }
  }
}
