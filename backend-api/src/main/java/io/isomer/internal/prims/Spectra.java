package io.isomer.internal.prims;

import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/** The transforms of real rows, each of which is the gradient of the other. */
public final class Spectra {
  private Spectra() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case FFT ->
          Factorizations.dense(
              ResultTypes.LIKE_FIRST_INPUT, vjp(NOTHING, (s, i) -> s.run(OpCode.FFT, 0, s.g())));
      case REAL_FFT -> Factorizations.dense(ResultTypes.GIVEN, vjp(NOTHING, Spectra::realVjp));
      case INVERSE_REAL_FFT ->
          Factorizations.dense(ResultTypes.GIVEN, vjp(NOTHING, Spectra::inverseVjp));
      default -> throw new AssertionError(code);
    };
  }

  public static Value ofReal(Value x) {
    return x.context()
        .run(
            OpCode.REAL_FFT,
            TensorType.of(
                Promotion.complexOf(x.dtype()),
                Shapes.splice(x.dims(), x.rank() - 1, 1, x.dim(-1) / 2 + 1)),
            OpContext.NONE,
            x);
  }

  public static Value toReal(Value half, long length) {
    return half.context()
        .run(
            OpCode.INVERSE_REAL_FFT,
            TensorType.of(
                half.dtype().realPart(), Shapes.splice(half.dims(), half.rank() - 1, 1, length)),
            OpContext.NONE,
            half);
  }

  private static Value realVjp(VjpContext s, int input) {
    long length = s.operation.input(0).dim(-1);
    return toReal(Matrices.conj(s.g()).dividedBy(weights(s.g(), length)), length);
  }

  private static Value inverseVjp(VjpContext s, int input) {
    Value half = Matrices.conj(ofReal(s.g()));
    return half.times(weights(half, s.g().dim(-1)));
  }

  /**
   * The weight of each frequency in the inverse. All but the first and the middle stand for two.
   */
  private static Value weights(Value half, long length) {
    Value single = Constants.iota(half.context(), 0, half.dim(-1)).times(2);
    return single
        .mod(single.constant(length))
        .isEqual(0)
        .select(half.constant(1.0 / (double) length), half.constant(2.0 / (double) length));
  }
}
