package io.isomer.conformance.internal.ops;

import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.List;
import java.util.stream.IntStream;

/** The bounds of element-wise complex arithmetic, which grow with the condition number. */
final class ComplexBounds {
  private ComplexBounds() {}

  static Tolerance of(Step step, boolean flushing) {
    Precision precision = new Precision(step.result().dtype());
    double largest = precision.accumulator().largest();
    List<HostTensor> operands = step.elementwiseOperands();
    HostTensor first = operands.get(0);
    HostTensor last = operands.get(operands.size() - 1);
    HostTensor result = HostTensor.download(step.result());
    String name = step.spec().name();
    return Tolerance.rounded(precision.few(), precision.tiny())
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
              double excess =
                  sensitivity(name, first.part(2 * i), first.part(2 * i + 1), last.modulus(i), size)
                      - size;
              // A partial product that is flushed loses up to tiny, and a quotient scales that
              // loss.
              double underflow =
                  2
                      * precision.tiny()
                      * (name.equals("divide") ? 1 + (1 + size) / last.modulus(i) : 1);
              return (excess > 0 ? precision.few() * excess : 0) + (flushing ? underflow : 0);
            });
  }

  /** The condition number at z = x + iy, times the size of the result: {@code |z f'(z)|}. */
  private static double sensitivity(String name, double x, double y, double exponent, double size) {
    double z = Math.hypot(x, y);
    return switch (name) {
      case "exp" -> z * size;
      case "expm1" -> z * Math.exp(x);
      case "log" -> 1;
      case "log1p" -> z / Math.hypot(1 + x, y);
      case "sin" -> z * Math.hypot(Math.cos(x), Math.sinh(y));
      case "cos" -> z * Math.hypot(Math.sin(x), Math.sinh(y));
      case "tanh" -> z / Math.pow(Math.hypot(Math.cos(y), Math.sinh(x)), 2);
      case "power" ->
          z == 0 ? 0 : size * exponent * (1 + Math.hypot(Math.log(z), Math.atan2(y, x)));
      default -> 0;
    };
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
