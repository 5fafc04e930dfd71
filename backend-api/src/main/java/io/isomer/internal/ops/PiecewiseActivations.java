package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;

/** The hard, sparse and shrinking activations. Their gradients at kinks follow JAX. */
@Ops(Family.NETWORK)
public final class PiecewiseActivations {

  private PiecewiseActivations() {}

  @Op
  public static Value hardSigmoid(Value x) {
    return rounded(x, a -> Activations.relu6(a.plus(3)).dividedBy(6));
  }

  @Op
  public static Value hardSilu(Value x) {
    return rounded(
        x,
        a -> {
          Value outside = a.abs().isGreater(3);
          return outside.select(a.unary(OpCode.RELU), a.unless(outside, 0).times(hardSigmoid(a)));
        });
  }

  @Op
  public static Value hardSwish(Value x) {
    return hardSilu(x);
  }

  @Op
  public static Value hardTanh(Value x) {
    return rounded(x, a -> a.unless(a.isGreater(1), 1).unless(a.isLess(-1), -1));
  }

  @Op
  public static Value hardShrink(Value x, @Default("0.5") double threshold) {
    return rounded(x, a -> a.unless(a.abs().isAtMost(a.constant(threshold)), 0));
  }

  @Op
  public static Value softShrink(Value x, @Default("0.5") double threshold) {
    return rounded(
        x,
        a ->
            a.isGreater(threshold)
                .select(
                    a.plus(-threshold),
                    a.plus(threshold).unless(a.constant(-threshold).isAtMost(a), 0)));
  }

  @Op
  public static Value tanhShrink(Value x) {
    // Near 0 the difference would cancel, so Lambert's continued fraction for tanh gives it there.
    return rounded(
        x,
        a -> {
          Value small = a.abs().isLess(1);
          Value near = a.onlyWhere(small);
          Value square = near.times(near);
          int terms = a.dtype() == DType.FLOAT64 ? 10 : 6;
          Value rest =
              a.context()
                  .fold(
                      a.constant(0),
                      0,
                      terms,
                      (below, i) -> square.dividedBy(below.plus(2 * (terms - i) + 1)));
          return small.select(
              near.times(rest.dividedBy(rest.plus(1))), a.minus(a.unary(OpCode.TANH)));
        });
  }

  @Op
  public static Value threshold(Value x, double threshold, double defaultValue) {
    return rounded(x, a -> a.unless(a.isAtMost(a.constant(threshold)), defaultValue));
  }

  @Op
  public static Value sparsePlus(Value x) {
    return rounded(
        x,
        a -> {
          Value rise = hardTanh(a).plus(1);
          return a.isGreater(1).select(a, rise.times(rise).times(0.25));
        });
  }

  @Op
  public static Value sparseSigmoid(Value x) {
    return rounded(x, a -> a.plus(1).clamped(0, 2).times(0.5));
  }
}
