package io.isomer.conformance.internal.ops;

import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.List;
import java.util.stream.IntStream;

/** The bounds of element-wise complex arithmetic, which grow with the condition number. */
final class ComplexBounds {
  static final Sensitivity WELL_CONDITIONED = (z, w, size) -> size;

  private ComplexBounds() {}

  record Point(double re, double im) {
    double modulus() {
      return Math.hypot(re, im);
    }
  }

  /**
   * The condition number times the size of the result, {@code |z f'(z)|}; w is the last operand.
   */
  @FunctionalInterface
  interface Sensitivity {
    double at(Point z, Point w, double size);
  }

  static Tolerance of(
      FinishedCall step, boolean flushing, Sensitivity sensitivity, boolean divides) {
    Precision precision = new Precision(step.result().dtype());
    double largest = precision.accumulator().largest();
    List<HostTensor> operands = step.elementwiseOperands();
    HostTensor first = operands.get(0);
    HostTensor last = operands.get(operands.size() - 1);
    HostTensor result = HostTensor.download(step.result());

    return Tolerance.rounded(precision.ftol(), precision.tiny())
        .plus(
            i -> {
              double size = result.modulus(i);
              // Near the end of the range a partial product may overflow, though the result does
              // not.
              if (!isFinite(first, i) || !isFinite(last, i) || !(size <= largest / 2)) {
                return Tolerance.OPEN;
              }
              if (flushing
                  && (hangsOnASubnormal(first, i, precision)
                      || hangsOnASubnormal(last, i, precision))) {
                return Tolerance.OPEN;
              }
              double excess = sensitivity.at(point(first, i), point(last, i), size) - size;
              // A partial product that is flushed loses up to tiny, and a quotient scales that
              // loss.
              double underflow =
                  2 * precision.tiny() * (divides ? 1 + (1 + size) / last.modulus(i) : 1);
              return (excess > 0 ? precision.ftol() * excess : 0) + (flushing ? underflow : 0);
            });
  }

  private static Point point(HostTensor complex, int index) {
    return new Point(complex.part(2 * index), complex.part(2 * index + 1));
  }

  /** Whether a subnormal part matters to the number; a formula may flush it in one use only. */
  private static boolean hangsOnASubnormal(HostTensor complex, int index, Precision precision) {
    return complex.modulus(index) < precision.tiny() / precision.eps()
        && IntStream.of(2 * index, 2 * index + 1)
            .anyMatch(
                part -> complex.part(part) != 0 && Math.abs(complex.part(part)) < precision.tiny());
  }

  private static boolean isFinite(HostTensor complex, int index) {
    return Double.isFinite(complex.part(2 * index)) && Double.isFinite(complex.part(2 * index + 1));
  }
}
