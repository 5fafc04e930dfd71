package io.isomer.internal.rows;

import io.isomer.DType;
import java.math.BigInteger;

/**
 * What is known of some integers: each is {@code row * perRow}, plus a multiple of {@code period},
 * plus a number from {@code low} to {@code high}. Ops that index a flattened batch compute such
 * offsets.
 */
record Indices(long perRow, long period, double low, double high) {
  static final Indices UNKNOWN = between(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  static Indices between(double low, double high) {
    return new Indices(0, 0, low, high);
  }

  /** Whether each lies among the {@code perRow} indices that belong to its row. */
  boolean staysInRow(long rows) {
    return low >= 0 && high < (double) perRow && period % (perRow * rows) == 0;
  }

  Indices plus(Indices other) {
    return new Indices(
        perRow + other.perRow,
        BigInteger.valueOf(period).gcd(BigInteger.valueOf(other.period)).longValue(),
        low + other.low,
        high + other.high);
  }

  Indices or(Indices other) {
    return between(
        Math.min(whole().low, other.whole().low), Math.max(whole().high, other.whole().high));
  }

  Indices times(Indices other) {
    if (!other.isConstant()) {
      return isConstant() ? other.times(this) : UNKNOWN;
    }
    double by = other.low;
    return by == 0 || Math.abs(by * (double) Math.max(Math.abs(perRow), period)) > 0x1p53
        ? UNKNOWN
        : new Indices(
            perRow * (long) by,
            period * Math.abs((long) by),
            Math.min(low * by, high * by),
            Math.max(low * by, high * by));
  }

  private boolean isConstant() {
    return perRow == 0 && period == 0 && low == high && Math.abs(low) < 0x1p53;
  }

  /** The bounds of the whole numbers, for an op that does not keep their parts apart. */
  Indices whole() {
    return perRow == 0 && period == 0 ? this : UNKNOWN;
  }

  /** As a dtype holds them: what overflows may wrap to anything. */
  Indices in(DType dtype, long rows) {
    if (!dtype.isInteger()) {
      return whole();
    }
    double count = Math.scalb(1.0, 8 * dtype.itemSize());
    double least = dtype.isSignedInteger() ? -count / 2 : 0;
    double reach = (double) perRow * (double) (rows - 1);
    boolean fits =
        low + Math.min(0, reach) >= Math.max(least, -0x1p53)
            && high + Math.max(0, reach) < Math.min(least + count, 0x1p53);
    return fits && (period == 0 || dtype.itemSize() >= 4) ? this : between(least, least + count);
  }
}
