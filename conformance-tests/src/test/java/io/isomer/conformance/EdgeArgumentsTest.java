package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.isomer.AttentionOptions;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Tensor;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** Arguments at the edge of an op's domain give the right value or throw. */
class EdgeArgumentsTest extends OnBothBackends {
  private void assertThrowsEagerAndCompiled(UnaryOperator<Tensor> f, Tensor x, String cause) {
    assertThatIllegalArgumentException().isThrownBy(() -> f.apply(x)).withMessageContaining(cause);
    try (Compiled compiled = k.compile(in -> List.of(f.apply(in.get(0))))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> compiled.apply(List.of(x)))
          .withMessageContaining(cause);
    }
  }

  @Test
  void averageReadsItsWeightsInTheOrderOfTheAxes() {
    Tensor x = k.reshape(k.arange(8, DType.FLOAT32), 2, 2, 2);
    Tensor weights = k.array(new float[][] {{0, 1}, {0, 0}});
    assertThat(k.average(x, new int[] {0, 1}, weights).toDoubleArray()).containsExactly(2, 3);
    assertThat(k.average(x, new int[] {1, 0}, weights).toDoubleArray()).containsExactly(4, 5);
  }

  @Test
  void aMeanOfIntegersAddsThemBeforeItRounds() {
    Tensor x = k.array(new int[] {16_777_217, -16_777_216});
    for (Tensor mean : List.of(k.mean(x), k.nanmean(x), k.average(x))) {
      assertThat(mean.dtype()).isEqualTo(DType.FLOAT32);
      assertThat(mean.toDoubleArray()).containsExactly(0.5);
    }
  }

  @Test
  void spacedValuesMustFitAnIntegerDtype() {
    Tensor stop = k.array(new float[] {300});
    assertThrowsEagerAndCompiled(
        x -> k.linspace(k.zeros(1), x, 3, true, DType.INT8, 0), stop, "out of range for int8");
    assertThrowsEagerAndCompiled(
        x -> k.logspace(Literal.of(0), x, 3, true, 2, DType.INT32, 0), stop, "out of range");
    assertThat(k.linspace(k.zeros(1), stop, 3, true, DType.INT16, 0).toDoubleArray())
        .containsExactly(0, 150, 300);
  }

  @Test
  void aGeometricProgressionCannotReachOrCrossZero() {
    for (float start : new float[] {0, -1}) {
      assertThrowsEagerAndCompiled(
          x -> k.geomspace(x, Literal.of(8), 4, true, null, 0),
          k.array(new float[] {start}),
          "same sign");
    }
    assertThat(k.geomspace(-1, -8, 4).toDoubleArray()).containsExactly(-1, -2, -4, -8);
  }

  @Test
  void aKaiserWindowIsFiniteUpToTheLargestBeta() {
    assertThat(k.kaiser(3, 713).toDoubleArray()).containsExactly(0, 1, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> k.kaiser(3, 714))
        .withMessageContaining("beta");
  }

  @Test
  void aNormalTruncatedToOnePointIsThatPoint() {
    Tensor drawn = k.random().truncatedNormal(k.random().key(0), 1, 1, Shape.of(2));
    assertThat(drawn.toDoubleArray()).containsExactly(1, 1);
  }

  @Test
  void noClassIsDrawnFromNanLogits() {
    assertThrowsEagerAndCompiled(
        x -> k.random().categorical(k.random().key(0), x),
        k.array(new float[][] {{0, 1}, {Float.NaN, 1}}),
        "NaN");
  }

  @Test
  void activationsRejectParametersOutsideTheirDomain() {
    assertThrowsEagerAndCompiled(x -> k.celu(x, 0), k.zeros(2), "alpha");
    assertThrowsEagerAndCompiled(x -> k.softShrink(x, -1), k.zeros(2), "threshold");
    AttentionOptions capped = AttentionOptions.defaults().withSoftCap(0.0);
    assertThrowsEagerAndCompiled(
        x -> k.dotProductAttention(x, x, x, capped), k.zeros(1, 1, 1, 1), "soft cap");
  }

  @Test
  void saturatedTanhGivesNoGradientToTheLargestCotangent() {
    var gradient = k.grad(in -> k.sum(k.tanh(in.get(0)).times(Float.MAX_VALUE)));
    assertThat(gradient.apply(List.of(k.array(new float[] {100}))).get(0).toFloat()).isZero();
  }

  @Test
  void fmodKeepsTheSignOfZero() {
    Tensor remainder = k.fmod(k.array(new float[] {-0f, 0f, -4}), 2);
    assertThat(k.signbit(remainder).toBooleanArray()).containsExactly(true, false, true);
  }
}
