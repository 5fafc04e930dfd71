package io.isomer.tensorflow.internal;

import io.isomer.DType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A float64 power as exp(y log x), with the logarithm carried to about 62 bits. It writes x as
 * 2^(k/64) (1 + z), and splits numbers into 26-bit heads, whose products are exact, and the rest.
 */
final class PrecisePower {
  private static final int STEPS = 64;
  private static final long HEAD = -1L << 27;
  private static final int SERIES_TERMS = 9;

  /** The spacing ln(2) / 64, with a head short enough to be multiplied by any k exactly. */
  private static final BigDecimal STEP =
      new BigDecimal("0.693147180559945309417232121458176568").divide(BigDecimal.valueOf(STEPS));

  private static final double STEP_HEAD = Double.longBitsToDouble(head(STEP));
  private static final double STEP_REST = Double.longBitsToDouble(rest(STEP));

  private static final List<BigDecimal> INVERSE_ROOTS = inverseRoots();
  private static final long[] ROOT_HEADS =
      INVERSE_ROOTS.stream().mapToLong(PrecisePower::head).toArray();
  private static final long[] ROOT_RESTS =
      INVERSE_ROOTS.stream().mapToLong(PrecisePower::rest).toArray();

  private PrecisePower() {}

  /** The power of a positive, finite base. Any other base gives a value without meaning. */
  static Node of(Node x, Node y) {
    KernelBuilder builder = x.builder();
    Node k = x.apply("Log").apply("RealDiv", x.real(STEP.doubleValue())).apply("Rint");
    Node whole = k.convert(DType.INT64);
    Node position = whole.apply("BitwiseAnd", STEPS - 1);
    Node scaled =
        x.bitcast(DType.INT64)
            .apply("Sub", whole.apply("Sub", position).apply("Mul", (1L << 52) / STEPS))
            .bitcast(DType.FLOAT64);
    Node rootHead = Gathers.gather(builder.longs(ROOT_HEADS), position, 0).bitcast(DType.FLOAT64);
    Node rootRest = Gathers.gather(builder.longs(ROOT_RESTS), position, 0).bitcast(DType.FLOAT64);
    Node scaledHead = head(scaled);
    Node zHead = scaledHead.apply("Mul", rootHead).apply("Sub", x.real(1));
    Node zRest =
        scaled
            .apply("Sub", scaledHead)
            .apply("Mul", rootHead)
            .apply("AddV2", scaled.apply("Mul", rootRest));
    Node z = zHead.apply("AddV2", zRest);
    Node small = logarithmLessItsArgument(z).apply("AddV2", k.apply("Mul", x.real(STEP_REST)));
    Node large = k.apply("Mul", x.real(STEP_HEAD));
    Node logHead = head(large.apply("AddV2", z).apply("AddV2", small));
    Node logRest = large.apply("Sub", logHead);
    for (Node term : List.of(zHead, zRest, small)) {
      logRest = logRest.apply("AddV2", term);
    }
    Node yHead = head(y);
    Node correction =
        y.apply("Sub", yHead).apply("Mul", logHead).apply("AddV2", y.apply("Mul", logRest));
    return yHead.apply("Mul", logHead).apply("Exp").apply("Mul", correction.apply("Exp"));
  }

  /** The series of log(1 + z) - z. */
  private static Node logarithmLessItsArgument(Node z) {
    Node sum = z.real(0);
    for (int power = SERIES_TERMS; power >= 2; power--) {
      sum = sum.apply("AddV2", z.real((power % 2 == 0 ? -1.0 : 1.0) / power)).apply("Mul", z);
    }
    return sum.apply("Mul", z);
  }

  private static Node head(Node x) {
    return x.bitcast(DType.INT64).apply("BitwiseAnd", HEAD).bitcast(DType.FLOAT64);
  }

  private static long head(BigDecimal exact) {
    return Double.doubleToRawLongBits(exact.doubleValue()) & HEAD;
  }

  private static long rest(BigDecimal exact) {
    return Double.doubleToRawLongBits(
        exact.subtract(new BigDecimal(Double.longBitsToDouble(head(exact)))).doubleValue());
  }

  /** The numbers 2^(-j/64). */
  private static List<BigDecimal> inverseRoots() {
    BigDecimal root = new BigDecimal("0.5");
    for (int degree = 1; degree < STEPS; degree *= 2) {
      root = root.sqrt(MathContext.DECIMAL128);
    }
    BigDecimal first = root;
    return IntStream.range(0, STEPS).mapToObj(j -> first.pow(j, MathContext.DECIMAL128)).toList();
  }
}
