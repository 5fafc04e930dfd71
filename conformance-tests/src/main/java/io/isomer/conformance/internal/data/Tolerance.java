package io.isomer.conformance.internal.data;

import io.isomer.DType;
import java.math.BigInteger;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How close a result must be to the expected one.
 *
 * @param mode the kind of comparison
 * @param rtol the relative tolerance of {@link Mode#WITHIN}
 * @param atol its absolute tolerance
 * @param extra a further absolute tolerance for each element; infinite where any value will do
 */
public record Tolerance(Mode mode, double rtol, double atol, IntToDoubleFunction extra) {
  /** The kinds of comparison, strictest first. */
  public enum Mode {
    /** The same bits. */
    BITS,
    /** The same bits, except that any NaN matches any NaN. */
    EXACT,
    /** Numbers within a distance. */
    WITHIN,
    /** As {@link #WITHIN}, but a result at the very end of the range may round to infinity. */
    ROUNDED
  }

  public static final double OPEN = Double.POSITIVE_INFINITY;
  public static final Tolerance BITS = new Tolerance(Mode.BITS, 0, 0, i -> 0);
  public static final Tolerance EXACT = new Tolerance(Mode.EXACT, 0, 0, i -> 0);

  public static Tolerance within(double rtol, double atol) {
    return new Tolerance(Mode.WITHIN, rtol, atol, i -> 0);
  }

  public static Tolerance rounded(double rtol, double atol) {
    return new Tolerance(Mode.ROUNDED, rtol, atol, i -> 0);
  }

  /** This tolerance, widened element by element. A width that is NaN counts as open. */
  public Tolerance plus(IntToDoubleFunction more) {
    return new Tolerance(
        mode,
        rtol,
        atol,
        i -> {
          double width = extra.applyAsDouble(i) + more.applyAsDouble(i);
          return Double.isNaN(width) ? OPEN : width;
        });
  }

  /** This tolerance, under a mode that is at least as loose as the given one. */
  public Tolerance atLeast(Mode loosest) {
    return mode.compareTo(loosest) >= 0 ? this : new Tolerance(loosest, rtol, atol, extra);
  }

  public boolean isNumeric() {
    return mode == Mode.WITHIN || mode == Mode.ROUNDED;
  }

  /** The largest error allowed at one element, whose expected value has this size. */
  public double allowance(int index, double modulus) {
    return atol + (rtol == 0 ? 0 : rtol * modulus) + extra.applyAsDouble(index);
  }

  /**
   * Tells the elements that it does not check: those where any value will do, or where the error
   * allowed is past the value's own size. A zero counts as large as the largest element, or as 1.
   */
  public IntPredicate unchecked(HostTensor expected) {
    if (!isNumeric() || !(FloatFormat.covers(expected.dtype()) || expected.dtype().isInteger())) {
      return i -> extra.applyAsDouble(i) == OPEN;
    }
    IntToDoubleFunction size =
        i ->
            expected.dtype().isInteger()
                ? expected.integer(i).abs().doubleValue()
                : expected.modulus(i);
    double largest =
        IntStream.range(0, expected.size())
            .mapToDouble(size)
            .filter(each -> each > 0 && Double.isFinite(each))
            .max()
            .orElse(1);
    return i -> {
      double own = size.applyAsDouble(i);
      return Double.isFinite(own)
          ? allowance(i, own) >= (own == 0 ? largest : own)
          : extra.applyAsDouble(i) == OPEN;
    };
  }

  /** Whether one element of two tensors of the same type agrees. */
  public boolean accepts(HostTensor expected, HostTensor got, int index) {
    DType dtype = expected.dtype();
    if (dtype == DType.STRING) {
      return expected.string(index).equals(got.string(index)) || extra.applyAsDouble(index) == OPEN;
    }
    int parts = expected.partsPerElement();
    boolean same = true;
    for (int part = index * parts; part < (index + 1) * parts; part++) {
      same &=
          expected.bits(part) == got.bits(part)
              || (mode != Mode.BITS
                  && FloatFormat.covers(dtype)
                  && Double.isNaN(expected.part(part))
                  && Double.isNaN(got.part(part)));
    }
    if (same || extra.applyAsDouble(index) == OPEN) {
      return true;
    }
    if (!isNumeric() || dtype == DType.BOOL) {
      return false;
    }
    if (dtype.isInteger()) {
      BigInteger wanted = expected.integer(index);
      return got.integer(index).subtract(wanted).abs().doubleValue()
          <= allowance(index, wanted.abs().doubleValue());
    }
    return isClose(expected, got, index);
  }

  private boolean isClose(HostTensor expected, HostTensor got, int index) {
    int parts = expected.partsPerElement();
    if (parts == 2 && hasNaN(expected, index) && hasNaN(got, index)) {
      return true;
    }
    // Halved, so that the modulus of the largest complex numbers stays finite.
    double halfModulus = 0;
    double distance = 0;
    for (int part = index * parts; part < (index + 1) * parts; part++) {
      double wanted = expected.part(part);
      double actual = got.part(part);
      if (Double.isInfinite(wanted) && wanted == actual) {
        continue;
      }
      if (mode == Mode.ROUNDED && rtol > 0) {
        double largest = FloatFormat.of(expected.dtype()).largest();
        wanted = Math.max(-largest, Math.min(wanted, largest));
        actual = Math.max(-largest, Math.min(actual, largest));
      }
      if (!Double.isFinite(wanted) || !Double.isFinite(actual)) {
        return false;
      }
      halfModulus = Math.hypot(halfModulus, wanted / 2);
      distance = Math.hypot(distance, actual - wanted);
    }
    return distance <= allowance(index, halfModulus) + rtol * halfModulus;
  }

  private static boolean hasNaN(HostTensor complex, int index) {
    return Double.isNaN(complex.part(2 * index)) || Double.isNaN(complex.part(2 * index + 1));
  }
}
