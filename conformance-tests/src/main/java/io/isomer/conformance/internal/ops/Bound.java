package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;

/** How far the results of two backends may be apart. Results that are not floats are exact. */
public enum Bound {
  BITS("the same bits"),
  CONVERTED("the same bits, or exact where it casts"),
  EXACT("exact"),
  ANY_ZERO("exact, but for the sign of a zero"),
  REMAINDER("exact, but for the sign of a zero"),
  PRODUCT("exact; complex: rtol few, atol tiny"),
  SIGN("exact, but for the sign of a zero; complex: rtol few, atol tiny"),
  FUNCTION("rtol few, atol tiny"),
  WAVE("rtol few, atol 8 fine × min(1, abs(x))"),
  SILU("rtol 2 few, atol 1024 tiny"),
  GELU("rtol few + 8 (8 + min(x, 0)²) fine, atol 64 tiny"),
  LOGSUMEXP("rtol few, atol 32 fine + s(n)"),
  SOFTMAX("rtol 2 few + s(n) + abs(log y) fine, atol 2 tiny"),
  LOG_SOFTMAX("rtol 2 few + s(n), atol 16 fine + s(n)"),
  SUM("the sum bound"),
  PROD("rtol (n + 2) eps, plus one rounding"),
  VARIANCE("the sum bound, about the mean"),
  NORMALIZATION("the bounds of mean and var, carried through");

  private final String description;

  Bound(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }

  /**
   * The tolerance for the first result of a call. It may compute on the call's backend.
   *
   * @param flushing whether one of the backends may take a subnormal partial result as zero
   */
  public Tolerance tolerance(Step step, boolean flushing) {
    if (!step.computes()) {
      return Tolerance.BITS;
    }
    DType dtype = step.result().dtype();
    if (!FloatFormat.covers(dtype) || step.result().size() == 0) {
      return Tolerance.EXACT;
    }
    Precision precision = new Precision(dtype);
    double few = precision.few();
    double fine = precision.accumulator().epsilon();
    Scope scope = step.backend().scope();
    try (scope) {
      boolean complex = step.isComplex();
      return switch (this) {
        case BITS, CONVERTED, EXACT -> Tolerance.EXACT;
        case ANY_ZERO -> Tolerance.within(0, 0);
        case REMAINDER -> flushing ? openAtSubnormalRemainders(step) : Tolerance.within(0, 0);
        case PRODUCT -> complex ? ComplexBounds.of(step, flushing) : Tolerance.EXACT;
        case SIGN -> complex ? ComplexBounds.of(step, flushing) : Tolerance.within(0, 0);
        case FUNCTION ->
            complex ? ComplexBounds.of(step, flushing) : Tolerance.rounded(few, precision.tiny());
        case WAVE ->
            complex
                ? ComplexBounds.of(step, flushing)
                : Tolerance.rounded(few, precision.tiny())
                    .plus(byElement(step, (x, y) -> 8 * fine * Math.min(1, Math.abs(x))));
        case SILU ->
            Tolerance.rounded(
                2 * few, 1024 * precision.accumulator().smallestNormal() + precision.underflow(0));
        case GELU ->
            Tolerance.rounded(
                    few, 64 * precision.accumulator().smallestNormal() + precision.underflow(0))
                .plus(byElement(step, (x, y) -> y * 8 * (8 + Math.pow(Math.min(x, 0), 2)) * fine));
        case LOGSUMEXP ->
            Tolerance.rounded(
                few, 32 * fine + precision.cappedSumming(step.terms()) + precision.underflow(0));
        case SOFTMAX ->
            Tolerance.rounded(
                    2 * few + precision.cappedSumming(step.terms()), precision.underflow(0))
                .plus(byElement(step, (x, y) -> y * Math.abs(Math.log(y)) * fine));
        case LOG_SOFTMAX -> {
          double summing = precision.cappedSumming(step.terms());
          yield Tolerance.rounded(2 * few + summing, 16 * fine + summing + precision.underflow(0));
        }
        case SUM -> SumBounds.sum(step);
        case PROD -> SumBounds.product(step);
        case VARIANCE -> SumBounds.variance(step);
        case NORMALIZATION -> SumBounds.normalization(step);
      };
    }
  }

  /** Where the exact remainder is subnormal, taking it as zero moves the result by a whole step. */
  private static Tolerance openAtSubnormalRemainders(Step step) {
    List<HostTensor> operands = step.elementwiseOperands();
    double tiny = new Precision(step.result().dtype()).accumulator().smallestNormal();
    return Tolerance.within(0, 0)
        .plus(
            i -> {
              double dividend = operands.get(0).part(i);
              double remainder = Math.abs(dividend % operands.get(1).part(i));
              return remainder != 0 && remainder < tiny && Math.abs(dividend) >= tiny
                  ? Tolerance.OPEN
                  : 0;
            });
  }

  /**
   * A width for each element, from its input and the size of its result, where that is not 0 or
   * infinite.
   */
  private static IntToDoubleFunction byElement(Step step, DoubleBinaryOperator width) {
    HostTensor x = step.elementwiseOperands().get(0);
    HostTensor y = HostTensor.download(step.result());
    return i ->
        Double.isFinite(y.part(i)) && y.part(i) != 0
            ? width.applyAsDouble(x.part(i), y.modulus(i))
            : 0;
  }
}
