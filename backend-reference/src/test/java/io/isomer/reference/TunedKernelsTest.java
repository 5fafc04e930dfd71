package io.isomer.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.AttentionOptions;
import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.CompileOptions;
import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.Padding;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

/**
 * The float32 kernels and their gradients against float64, which has none of them, at sizes round
 * their tiles and blocks. The build runs this with the Vector API and without.
 */
class TunedKernelsTest {
  private static final int[] SIZES = {1, 2, 3, 5, 8, 15, 16, 17, 33, 70, 257, 300};

  @AutoClose private final Backend k = Backends.load("reference");
  private final Random random = new Random(1);

  private Tensor noise(long... dims) {
    float[] values = new float[(int) Shape.of(dims).size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return k.array(values).reshape(dims);
  }

  private int size() {
    return SIZES[random.nextInt(SIZES.length)];
  }

  private void check(Function<List<Tensor>, Tensor> function, Tensor... inputs) {
    try (Scope scope = k.scope()) {
      Tensor cotangent = noise(function.apply(List.of(inputs)).shape().asArray());
      UnaryOperator<List<Tensor>> both =
          in -> {
            List<Tensor> all =
                new ArrayList<>(k.grad(p -> k.sum(function.apply(p).times(cotangent))).apply(in));
            all.add(function.apply(in));
            return all;
          };
      List<Tensor> exact = both.apply(Stream.of(inputs).map(x -> x.cast(DType.FLOAT64)).toList());
      List<Tensor> eager = both.apply(List.of(inputs));
      List<Tensor> compiled =
          k.compile(both, CompileOptions.defaults().withExactBits()).apply(List.of(inputs));
      for (int i = 0; i < exact.size(); i++) {
        assertThat(k.max(k.abs(eager.get(i).minus(exact.get(i)))).toDouble())
            .as("result %d of %s", i, Stream.of(inputs).map(Tensor::shape).toList())
            .isLessThanOrEqualTo(2e-5 * (1 + k.max(k.abs(exact.get(i))).toDouble()));
        assertThat(k.all(k.equal(compiled.get(i), eager.get(i))).toBoolean()).isTrue();
      }
    }
  }

  @Test
  void theVectorApiIsUsedWhereItIsThere() {
    assertThat(k.info().details().get("vectors").endsWith(" bits"))
        .isEqualTo(Boolean.getBoolean("isomer.test.vectors"));
  }

  @Test
  void products() {
    for (int i = 0; i < 120; i++) {
      int batch = i % 3 == 0 ? 2 : 1;
      int depth = size();
      boolean left = random.nextBoolean();
      boolean right = random.nextBoolean();
      check(
          p ->
              (left ? k.swapaxes(p.get(0), 1, 2) : p.get(0))
                  .matmul(right ? k.swapaxes(p.get(1), 1, 2) : p.get(1)),
          left ? noise(batch, depth, size()) : noise(batch, size(), depth),
          right ? noise(1 + i % batch, size(), depth) : noise(1 + i % batch, depth, size()));
    }
    check(p -> p.get(0).matmul(p.get(1)), noise(1, 600), noise(600, 2100));
    check(p -> p.get(0).matmul(p.get(1)), noise(1100, 40), noise(40, 30));
  }

  @Test
  void convolutionsAndPooling() {
    for (int i = 0; i < 24; i++) {
      int groups = i % 4 == 0 ? 2 : 1;
      int channels = SIZES[random.nextInt(9)];
      ConvOptions options =
          ConvOptions.defaults()
              .withStrides(1 + i % 2)
              .withPadding(i % 3 == 0 ? Padding.SAME : Padding.VALID);
      check(
          p -> k.conv(p.get(0), p.get(1), options),
          noise(2, 7, 9, groups * channels),
          noise(1 + i % 3, 3, channels, groups * SIZES[random.nextInt(9)]));
      check(p -> k.maxPool(p.get(0), 2), noise(2, 11, 12, channels));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 7, 64, 69, 1008, 1009, 9000})
  void rows(int length) {
    Tensor x = noise(20, length).times(3).plus(1);
    check(p -> k.softmax(p.get(0)), x);
    check(p -> k.gelu(p.get(0)), x);
    check(p -> k.gelu(p.get(0), false), x);
    check(p -> k.rmsNormalization(p.get(0), p.get(1)), x, noise(length));
    // Of two elements, a row's gradient is all cancellation.
    check(
        p -> k.layerNormalization(p.get(0), p.get(1), p.get(2)),
        noise(20, length + 5),
        noise(length + 5),
        noise(length + 5));
  }

  @ParameterizedTest
  @CsvSource({"1, 40", "37, 37", "5, 1100", "300, 500"})
  void attention(int queries, int keys) {
    // The first query sees no key, and no query sees the last.
    Tensor mask =
        k.logicalAnd(
            k.greater(noise(2, 1, queries, keys), -1),
            k.logicalAnd(
                k.greater(k.arange(queries), 0).reshape(-1, 1), k.less(k.arange(keys), keys - 1)));
    Tensor bias = noise(4, 1, keys);
    AttentionOptions plain = AttentionOptions.defaults();
    for (AttentionOptions options :
        List.of(
            plain,
            plain.withCausal(true),
            plain.withMask(mask),
            plain.withBias(bias).withMask(mask).withCausal(true),
            plain.withSoftCap(2.0))) {
      check(
          p -> k.dotProductAttention(p.get(0), p.get(1), p.get(2), options),
          noise(2, queries, 4, 9),
          noise(2, keys, 2, 9),
          noise(2, keys, 2, 9));
    }
  }
}
