package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Tensor;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** What case files cannot say: higher derivatives, tangents, distributions and large matrices. */
class NumericsTest extends OnBothBackends {
  private UnaryOperator<Tensor> gradient(UnaryOperator<Tensor> f) {
    return x -> k.grad(in -> k.sum(f.apply(in.get(0)))).apply(List.of(x)).get(0);
  }

  private Tensor tangent(UnaryOperator<Tensor> f, Tensor x, Tensor along) {
    return k.jvp(in -> List.of(f.apply(in.get(0))), List.of(x), List.of(along)).tangents().get(0);
  }

  /** The values of a function, eager and then compiled. */
  private List<double[]> bothWays(UnaryOperator<Tensor> f, Tensor x) {
    try (Compiled compiled = k.compile(in -> List.of(f.apply(in.get(0))))) {
      return List.of(f.apply(x).toDoubleArray(), compiled.apply(List.of(x)).get(0).toDoubleArray());
    }
  }

  private Tensor normal(int seed, DType dtype, long... dims) {
    return k.random().normal(k.random().key(seed), Shape.of(dims), dtype);
  }

  private Tensor tripleProduct(Tensor rows) {
    return k.sum(rows.get(0).times(k.cross(rows.get(1), rows.get(2))));
  }

  @Test
  void theDeterminantHasTheSecondDerivativesOfItsPolynomial() {
    Tensor along = normal(0, DType.FLOAT32, 3, 3);
    for (float[][] rows :
        List.of(
            new float[][] {{1, 2, 3}, {4, 5, 6}, {7, 8, 10}},
            new float[][] {{1, 2, 3}, {4, 5, 6}, {7, 8, 9.00002f}},
            new float[][] {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
            new float[][] {{0, 2, 3}, {0, 5, 6}, {0, 8, 1}},
            new float[][] {{1, 2, 3}, {2, 4, 6}, {-1, -2, -3}},
            new float[3][3])) {
      Tensor x = k.array(rows);
      double[] right =
          gradient(a -> gradient(this::tripleProduct).apply(a).times(along))
              .apply(x)
              .toDoubleArray();
      assertThat(bothWays(gradient(a -> gradient(k.linalg()::det).apply(a).times(along)), x))
          .allSatisfy(got -> assertThat(got).containsExactly(right, within(1e-3)));
    }
  }

  @Test
  void theThirdDerivativeOfASingularDeterminantIsNaNAndSparesItsBatch() {
    Tensor along = normal(0, DType.FLOAT32, 3, 3);
    UnaryOperator<UnaryOperator<Tensor>> next = f -> a -> gradient(f).apply(a).times(along);
    Tensor regular = k.eye(3).plus(1);
    Tensor got =
        gradient(next.apply(next.apply(k.linalg()::det)))
            .apply(k.stack(List.of(k.ones(3, 3), regular), 0));
    Tensor right = gradient(next.apply(next.apply(this::tripleProduct))).apply(regular);
    assertThat(k.isnan(got.get(0)).toBooleanArray()).containsOnly(true);
    assertThat(got.get(1).toDoubleArray()).containsExactly(right.toDoubleArray(), within(1e-4));
  }

  @Test
  void cofactorsSurviveCompilationAndMapping() {
    Tensor x = k.array(new float[][][] {{{1, 2}, {2, 4}}, {{1, 2}, {3, 4}}});
    try (Compiled det = k.compile(in -> List.of(k.linalg().det(in.get(0))))) {
      for (UnaryOperator<Tensor> f :
          List.<UnaryOperator<Tensor>>of(
              a -> det.apply(List.of(a)).get(0), a -> k.vectorizedMap(k.linalg()::det, a))) {
        assertThat(gradient(f).apply(x).toDoubleArray())
            .containsExactly(new double[] {4, -2, -2, 1, 4, -3, -2, 1}, within(1e-5));
      }
    }
  }

  @Test
  void onlyTiedVectorsHaveTangentsOfNaN() {
    Tensor x = k.diag(k.array(new float[] {1, 1, 3}));
    Tensor along = k.ones(3, 3);
    for (double[] got : bothWays(a -> tangent(b -> k.linalg().eigh(b).get(1), a, along), x)) {
      assertThat(new double[] {got[0], got[1]}).containsOnly(Double.NaN);
      assertThat(new double[] {got[2], got[5], got[8]})
          .containsExactly(new double[] {0.5, 0.5, 0}, within(1e-6));
    }
    assertThat(bothWays(a -> tangent(b -> k.sum(k.linalg().eigh(b).get(0)), a, along), x))
        .allSatisfy(got -> assertThat(got[0]).isCloseTo(3, within(1e-6)));
  }

  @Test
  void aMatrixFunctionThatIsZeroAtATieHasAGradientOfNaN() {
    UnaryOperator<Tensor> logarithm =
        a -> {
          List<Tensor> factors = k.linalg().eigh(a);
          return factors.get(1).times(k.log(factors.get(0))).matmul(k.transpose(factors.get(1)));
        };
    assertThat(bothWays(gradient(logarithm), k.diag(k.array(new float[] {1, 1, 2}))))
        .allSatisfy(got -> assertThat(got).containsOnly(Double.NaN));
  }

  @Test
  void lowRankAndGradedMatricesGetOrthonormalFactorsThatRebuildThem() {
    for (DType dtype : List.of(DType.FLOAT32, DType.FLOAT64)) {
      boolean single = dtype == DType.FLOAT32;
      Tensor grades = k.cast(k.exp(k.linspace(0.0, single ? -30.0 : -300.0, 100)), dtype);
      Tensor blocks = k.cast(k.mod(k.arange(100), 3), dtype).plus(0.1);
      Tensor x =
          k.stack(
              List.of(
                  k.onesLike(k.outer(blocks, blocks)),
                  k.outer(blocks, blocks),
                  normal(1, dtype, 100, 100).times(k.outer(grades, grades))),
              0);
      UnaryOperator<Tensor> errors =
          a -> {
            List<Tensor> qr = k.linalg().qr(a);
            List<Tensor> svd = k.linalg().svd(a);
            UnaryOperator<Tensor> skew = q -> k.swapaxes(q, 1, 2).matmul(q).minus(k.eye(100));
            Tensor norms = k.linalg().norm(a, "fro", new int[] {1, 2}, true);
            Tensor rebuilt = svd.get(0).times(k.expandDims(svd.get(1), 1)).matmul(svd.get(2));
            return k.max(
                k.abs(
                    k.stack(
                        List.of(
                            skew.apply(qr.get(0)),
                            skew.apply(svd.get(0)),
                            skew.apply(svd.get(2)),
                            qr.get(0).matmul(qr.get(1)).minus(a).div(norms),
                            rebuilt.minus(a).div(norms)),
                        0)));
          };
      // One rounding for each row.
      assertThat(bothWays(errors, x))
          .allSatisfy(got -> assertThat(got[0]).isLessThan(100 * (single ? 0x1p-23 : 0x1p-52)));
    }
  }

  @Test
  void manyRowsNeitherLoseAColumnNorInventOne() {
    for (DType dtype : List.of(DType.FLOAT32, DType.FLOAT64)) {
      Tensor x = k.cast(k.arange(30_000), dtype);
      Tensor one = k.onesLike(x);
      Tensor group = k.cast(k.greater(normal(2, dtype, 30_000), 0), dtype);
      Tensor line = k.stack(List.of(one, x), 1);
      Tensor groups = k.stack(List.of(one, group, one.minus(group)), 1);
      assertThat(k.linalg().lstsq(line, x.times(2).plus(5)).toDoubleArray())
          .containsExactly(new double[] {5, 2}, within(1e-5));
      assertThat(k.linalg().lstsq(groups, group.times(3)).toDoubleArray())
          .containsExactly(new double[] {1, 2, -1}, within(1e-5));
      assertThat(k.linalg().matrixRank(line).toInt()).isEqualTo(2);
      assertThat(k.linalg().matrixRank(k.transpose(groups)).toInt()).isEqualTo(2);
    }
  }

  @Test
  void rareEventsInHalvesHaveTheirChances() {
    Shape many = Shape.of(200_000);
    for (DType half : List.of(DType.FLOAT16, DType.BFLOAT16)) {
      Tensor key = k.random().key(5);
      Tensor tail = k.random().truncatedNormal(key, Literal.of(-8), Literal.of(8), many, half);
      Tensor logits = k.array(List.of(0, -8), half);
      // The halves above 3.5 start half a step from it.
      double beyond = half == DType.FLOAT16 ? 4.64e-4 : 4.52e-4;
      assertChance(k.greater(k.abs(k.random().normal(key, many, half)), 3.5), beyond);
      assertChance(k.greater(k.abs(tail), 3.5), beyond);
      assertChance(k.random().bernoulli(key, k.array(0x1p-12, half), many), 0x1p-12);
      assertChance(k.random().categorical(key, logits, 0, many), 1 / (1 + Math.exp(8)));
      assertChance(k.equal(k.random().dropout(key, k.onesLike(tail), 3e-4), 0), 3e-4);
    }
  }

  /** To within four standard deviations. */
  private void assertChance(Tensor events, double chance) {
    double count = chance * (double) events.size();
    assertThat(k.sum(events).toDouble()).isCloseTo(count, within(4 * Math.sqrt(count)));
  }

  @Test
  void aLargeCompiledUniformStaysBelowItsEnd() {
    for (DType dtype : List.of(DType.FLOAT16, DType.BFLOAT16, DType.FLOAT32)) {
      UnaryOperator<Tensor> largest =
          key -> k.max(k.random().uniform(key, Shape.of(500_000), dtype, 100, 101));
      assertThat(bothWays(largest, k.random().key(1)))
          .allSatisfy(got -> assertThat(got[0]).isStrictlyBetween(100.4, 101.0));
    }
  }
}
