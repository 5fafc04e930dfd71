package io.isomer.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The loops for float32, against the backend's float64 functions, over every range of exponents.
 * FUNC-1 allows 8 units.
 */
class FloatFunctionsTest {
  @AutoClose private final Backend k = Backends.load("reference");

  private static final int STRIDE = 4099;

  @ParameterizedTest
  @CsvSource({"exp, 2", "tanh, 4", "sigmoid, 4", "erf, 5"})
  void eachIsWithinAFewUnitsInTheLastPlace(String name, double units) {
    UnaryOperator<Tensor> function =
        Map.<String, UnaryOperator<Tensor>>of(
                "exp", k::exp, "tanh", k::tanh, "sigmoid", k::sigmoid, "erf", k::erf)
            .get(name);
    Tensor x =
        k.view(
            k.array(IntStream.range(0, (int) ((1L << 32) / STRIDE)).map(i -> i * STRIDE).toArray()),
            DType.FLOAT32);
    float[] got = function.apply(x).toFloatArray();
    double[] exact = function.apply(k.cast(x, DType.FLOAT64)).toDoubleArray();
    double worst = 0;
    for (int i = 0; i < got.length; i++) {
      float rounded = (float) exact[i];
      worst =
          Math.max(
              worst,
              Float.compare(got[i], rounded) == 0
                  ? 0
                  : Math.abs(got[i] - exact[i]) / Math.ulp(rounded));
    }
    assertThat(worst).isLessThanOrEqualTo(units);
  }
}
