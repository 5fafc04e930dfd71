package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.List;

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
  WAVE("rtol few, atol few"),
  GELU("rtol few, atol 4 few"),
  LOGSUMEXP("rtol few, atol 4 few + (n + 2) eps"),
  SOFTMAX("rtol and atol 2 few + (n + 2) eps"),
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
        case WAVE -> complex ? ComplexBounds.of(step, flushing) : Tolerance.rounded(few, few);
        case GELU -> Tolerance.rounded(few, 4 * few);
        case LOGSUMEXP -> Tolerance.rounded(few, 4 * few + precision.summing(step.terms()));
        case SOFTMAX -> {
          double both = 2 * few + precision.summing(step.terms());
          yield Tolerance.rounded(both, both);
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
}
