package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;

/** The bounds of moves, element-wise operations and activations. {@link SumBounds} has the rest. */
final class Bounds {
  static final Bound BITS = new Bound("the same bits", (call, p, flushing) -> Tolerance.BITS);
  static final Bound CONVERTED =
      new Bound("the same bits, or exact where it casts", (call, p, flushing) -> Tolerance.EXACT);
  static final Bound PADDED =
      new Bound(
          CONVERTED.description() + "; computed modes: " + MeasuredBounds.WHOLE.description(),
          (call, p, flushing) ->
              (call.padsByComputing() ? MeasuredBounds.WHOLE : CONVERTED)
                  .formula()
                  .of(call, p, flushing));
  static final Bound EXACT = new Bound("exact", (call, p, flushing) -> Tolerance.EXACT);
  static final Bound ANY_ZERO =
      new Bound("exact, but for the sign of a zero", (call, p, flushing) -> Tolerance.within(0, 0));
  static final Bound REMAINDER =
      new Bound(
          ANY_ZERO.description(),
          (call, p, flushing) ->
              flushing ? openAtSubnormalRemainders(call) : Tolerance.within(0, 0));

  /** A backend that flushes may lose a subnormal step, at each of the places. */
  static final Bound STEPPED =
      new Bound(
          EXACT.description(),
          (call, p, flushing) ->
              flushing && p.dtype() == DType.FLOAT64 && call.values().get("start") instanceof Tensor
                  ? Tolerance.within(0, call.arguments().number("num").doubleValue() * p.tiny())
                  : Tolerance.EXACT);

  static final Bound PRODUCT = orComplex(EXACT, false);
  static final Bound QUOTIENT = orComplex(EXACT, true);
  static final Bound SIGN = orComplex(ANY_ZERO, false);

  /** For a function whose condition number is at most 1. */
  static final Bound FUNCTION = function(ComplexBounds.WELL_CONDITIONED);

  static final Bound SILU =
      new Bound(
          "rtol 2 ftol, atol 1024 tiny",
          (call, p, flushing) -> Tolerance.rounded(2 * p.ftol(), p.underflow(1024)));
  static final Bound GELU =
      new Bound(
          "rtol ftol + 8 (8 + min(x, 0)²) epsAcc, atol 64 tiny",
          (call, p, flushing) ->
              Tolerance.rounded(p.ftol(), p.underflow(64))
                  .plus(
                      byElement(
                          call, (x, y) -> y * 8 * (8 + Math.pow(Math.min(x, 0), 2)) * p.epsAcc())));
  static final Bound LOGSUMEXP =
      overAxes(
          "rtol ftol, atol 32 epsAcc + s(n)",
          (call, p, flushing) ->
              Tolerance.rounded(
                  p.ftol(), 32 * p.epsAcc() + p.cappedSumming(call.terms()) + p.underflow(0)));
  static final Bound SOFTMAX =
      overAxes(
          "rtol 2 ftol + s(n) + abs(log y) epsAcc, atol 2 tiny",
          (call, p, flushing) ->
              Tolerance.rounded(2 * p.ftol() + p.cappedSumming(call.terms()), p.underflow(0))
                  .plus(byElement(call, (x, y) -> y * Math.abs(Math.log(y)) * p.epsAcc())));
  static final Bound LOG_SOFTMAX =
      overAxes(
          "rtol 2 ftol + s(n), atol 16 epsAcc + s(n)",
          (call, p, flushing) ->
              Tolerance.rounded(
                  2 * p.ftol() + p.cappedSumming(call.terms()),
                  16 * p.epsAcc() + p.cappedSumming(call.terms()) + p.underflow(0)));

  private Bounds() {}

  static Bound function(ComplexBounds.Sensitivity sensitivity) {
    return new Bound(
        "rtol ftol, atol tiny",
        (call, p, flushing) ->
            call.isComplex()
                ? ComplexBounds.of(call, flushing, sensitivity, false)
                : Tolerance.rounded(p.ftol(), p.tiny()));
  }

  /** For sin and cos, whose roots are not floats. */
  static Bound wave(ComplexBounds.Sensitivity sensitivity) {
    return new Bound(
        "rtol ftol, atol 8 epsAcc × min(1, abs(x))",
        (call, p, flushing) ->
            function(sensitivity)
                .formula()
                .of(call, p, flushing)
                .plus(
                    call.isComplex()
                        ? i -> 0
                        : byElement(call, (x, y) -> 8 * p.epsAcc() * Math.min(1, Math.abs(x)))));
  }

  /** A bound whose terms are the elements along the call's axes. */
  static Bound overAxes(String description, Bound.Formula formula) {
    return new Bound(
        description,
        a -> {
          long[] dims = a.x().shape().asArray();
          int[] axes = a.axes();
          return axes == null || dims.length == 0
              ? a.x().size()
              : Arrays.stream(axes)
                  .mapToDouble(axis -> dims[Math.floorMod(axis, dims.length)])
                  .reduce(1, (p, q) -> p * q);
        },
        formula);
  }

  private static Bound orComplex(Bound real, boolean divides) {
    return new Bound(
        real.description() + "; complex: rtol ftol, atol tiny",
        (call, p, flushing) ->
            call.isComplex()
                ? ComplexBounds.of(call, flushing, ComplexBounds.WELL_CONDITIONED, divides)
                : real.formula().of(call, p, flushing));
  }

  /** Where the exact remainder is subnormal, taking it as zero moves the result by a whole step. */
  private static Tolerance openAtSubnormalRemainders(FinishedCall step) {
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
  private static IntToDoubleFunction byElement(FinishedCall step, DoubleBinaryOperator width) {
    HostTensor x = step.elementwiseOperands().get(0);
    HostTensor y = HostTensor.download(step.result());
    return i ->
        Double.isFinite(y.part(i)) && y.part(i) != 0
            ? width.applyAsDouble(x.part(i), y.modulus(i))
            : 0;
  }
}
