package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

/** Operations at the sizes from which they take another way. */
class LargeOperandsTest extends OnBothBackends {
  private Tensor noise(long... dims) {
    return k.random().normal(k.random().key(dims[0]), Shape.of(dims));
  }

  private Tensor int8(long... dims) {
    return k.round(noise(dims).times(100)).cast(DType.INT8);
  }

  private void assertClose(Tensor actual, Tensor expected) {
    assertThat(k.max(k.abs(actual.minus(expected))).toDouble())
        .isLessThanOrEqualTo(1e-4 * k.max(k.abs(expected)).toDouble());
  }

  @Test
  void int8WeightsStayInt8InACompiledFunction() {
    Tensor weights = int8(300, 200);
    Tensor stored = k.transpose(weights).plus(0);
    Tensor scales = noise(200);
    List<UnaryOperator<Tensor>> layers =
        List.of(
            x -> x.matmul(weights).times(scales),
            x -> x.matmul(weights.cast(DType.FLOAT32).times(scales)),
            x -> x.matmul(k.transpose(scales.reshape(200, 1).times(stored))));
    for (UnaryOperator<Tensor> layer : layers) {
      Compiled compiled = k.compile(in -> List.of(layer.apply(in.get(0))));
      long before = k.memory().liveBytes();
      for (int rows : new int[] {1, 9}) {
        try (Scope scope = k.scope()) {
          Tensor x = noise(rows, 1, 300);
          assertClose(
              compiled.apply(List.of(x)).get(0),
              x.cast(DType.FLOAT64).matmul(weights).times(scales));
        }
      }
      assertThat(k.memory().liveBytes() - before).isLessThan(weights.size() / 10);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1024, 1031, 3072})
  void aProductOfInt8IsExact(int depth) {
    Tensor extreme = k.full(Shape.of(70, depth), -128, DType.INT8);
    Tensor left = k.concatenate(List.of(extreme, int8(70, depth)), 0).reshape(2, 70, depth);
    Tensor right = k.concatenate(List.of(k.transpose(extreme), int8(depth, 5)), 1);
    assertThat(left.matmul(right).toLongArray())
        .isEqualTo(left.cast(DType.INT64).matmul(right.cast(DType.INT64)).toLongArray());
  }

  @ParameterizedTest
  @EnumSource(
      names = {"INT8", "UINT16", "UINT32", "INT64", "UINT64", "FLOAT16", "FLOAT32", "FLOAT64"})
  void longRowsSortStably(DType dtype) {
    int length = 3000;
    byte[] bits = new byte[length * dtype.itemSize()];
    new Random(1).nextBytes(bits);
    // Each value comes twice. The product flushes subnormals where comparisons would.
    Tensor row = k.fromBytes(bits, dtype, Shape.of(length)).times(1);
    Tensor x = k.stack(List.of(k.concatenate(List.of(row, row), 0), k.repeat(row, 2, 0)));
    Tensor order = k.argsort(x);
    Tensor sorted = k.takeAlongAxis(x, order, 1);
    Tensor before = sorted.get(":, :-1");
    Tensor after = sorted.get(":, 1:");
    Tensor tied =
        k.logicalOr(k.equal(before, after), k.logicalAnd(k.isnan(before), k.isnan(after)));
    Tensor rises = k.logicalOr(k.less(before, after), k.isnan(after));

    assertThat(
            k.all(k.where(tied, k.less(order.get(":, :-1"), order.get(":, 1:")), rises))
                .toBoolean())
        .isTrue();
    assertThat(IntStream.of(order.get(1).toIntArray()).distinct()).hasSize(2 * length);
  }

  @ParameterizedTest
  @CsvSource({"16, 16", "33, 33", "20, 45", "45, 20", "90, 17", "81, 80"})
  void luFactorSwapsAsLapackDoes(int rows, int columns) {
    Tensor regular = noise(rows, columns).cast(DType.FLOAT64);
    Tensor singular = regular.times(k.notEqual(k.arange(columns), 3));
    Tensor both = k.stack(List.of(regular, singular));
    UnaryOperator<List<Tensor>> apart =
        in -> {
          List<List<Tensor>> each =
              k.unstack(in.get(0)).stream().map(k.linalg()::luFactor).toList();
          return IntStream.range(0, 2)
              .mapToObj(i -> k.stack(each.stream().map(own -> own.get(i)).toList()))
              .toList();
        };
    for (List<Tensor> factors :
        List.of(
            k.linalg().luFactor(both),
            apart.apply(List.of(both)),
            k.compile(apart).apply(List.of(both)))) {
      for (int i = 0; i < 2; i++) {
        double[] matrix = both.get(i).toDoubleArray();
        assertThat(factors.get(1).get(i).toIntArray()).isEqualTo(eliminate(matrix, rows, columns));
        assertThat(factors.get(0).get(i).toDoubleArray()).containsExactly(matrix, within(1e-9));
      }
    }
    Function<Tensor, Tensor> loss = x -> k.sum(k.sin(k.linalg().luFactor(x).get(0)));
    Tensor step = k.cos(regular).times(1e-7);
    assertThat(
            k.sum(k.grad(p -> loss.apply(p.get(0))).apply(List.of(regular)).get(0).times(step))
                .toDouble())
        .isCloseTo(
            loss.apply(regular.plus(step)).minus(loss.apply(regular.minus(step))).toDouble() / 2,
            within(1e-9));
  }

  /** The textbook's algorithm, in place. */
  private static int[] eliminate(double[] a, int rows, int columns) {
    int[] pivots = new int[Math.min(rows, columns)];
    for (int step = 0; step < pivots.length; step++) {
      int pivot = step;
      for (int i = step; i < rows; i++) {
        pivot = Math.abs(a[i * columns + step]) > Math.abs(a[pivot * columns + step]) ? i : pivot;
      }
      pivots[step] = pivot;
      for (int j = 0; j < columns; j++) {
        double upper = a[step * columns + j];
        a[step * columns + j] = a[pivot * columns + j];
        a[pivot * columns + j] = upper;
      }
      for (int i = step + 1; i < rows && a[step * columns + step] != 0; i++) {
        a[i * columns + step] /= a[step * columns + step];
        for (int j = step + 1; j < columns; j++) {
          a[i * columns + j] -= a[i * columns + step] * a[step * columns + j];
        }
      }
    }
    return pivots;
  }

  @Test
  void attentionNeverHoldsAllItsScores() {
    Tensor x = noise(1, 8192, 1, 2);
    Function<List<Tensor>, Tensor> loss =
        p -> k.sum(k.square(k.dotProductAttention(p.get(0), p.get(0), p.get(0))));
    k.memory().setLimit(8192L * 8192 * Float.BYTES / 2);

    assertClose(
        k.compile(k.grad(loss)).apply(List.of(x)).get(0), k.grad(loss).apply(List.of(x)).get(0));
  }

  @ParameterizedTest
  @ValueSource(floats = {0, 1e-30f, 1e-4f, 0.1f, 3e38f})
  void aConstantRowAmongManyNormalizesToZero(float value) {
    Tensor x = k.concatenate(List.of(k.full(Shape.of(1, 700), value), noise(20, 700)), 0);
    UnaryOperator<List<Tensor>> norms =
        in ->
            IntStream.range(0, 4)
                .mapToObj(i -> k.layerNormalization(k.roll(in.get(0), i, 0), null, null))
                .toList();
    Compiled compiled = k.compile(norms, CompileOptions.defaults().withoutWarmUp());
    for (Tensor result :
        List.of(norms.apply(List.of(x)).get(0), compiled.apply(List.of(x)).get(0))) {
      assertThat(result.get(0).toFloatArray()).containsOnly(0f);
      assertClose(result, k.layerNormalization(x.cast(DType.FLOAT64), null, null));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4096, 1 << 18})
  void aLongSoftmaxLosesNoSmallTerms(int length) {
    Tensor logits = k.where(k.equal(k.arange(length), 0), k.zeros(16, 1), -16.7f);
    assertThat(k.softmax(logits).get(3, 0).toDouble())
        .isCloseTo(1 / (1 + (length - 1) * Math.exp(-16.7f)), within(1e-4));
  }

  @Test
  void attentionScalesItsQueriesBeforeTheirProductsOverflow() {
    Tensor huge = k.ones(1, 2, 1, 64).times(3e18f);
    assertThat(k.dotProductAttention(huge, huge, k.ones(1, 2, 1, 64)).toFloatArray())
        .containsOnly(1f);
  }
}
