package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.util.function.Supplier;

/** Exact casts between real dtypes. Each is one Cast wherever that is already exact. */
final class Casts {
  /** The fraction bits that a float64 has beyond a float32's. */
  private static final int FLOAT64_SURPLUS = 29;

  /** The bits that a 64-bit integer has beyond a float64's 53. */
  private static final int INT64_SURPLUS = 11;

  private Casts() {}

  static Node exact(Node x, TensorType type, DType target) {
    DType source = type.dtype();
    if (source == target) {
      return x;
    }
    if (type.rank() > Kernels.NATIVE_RANK) {
      return exact(x.reshape(type.size()), TensorType.of(source, type.size()), target)
          .reshape(type.dims());
    }
    if (source.isFloat8() || (source.isHalf() && (target.isInteger() || target.isHalf()))) {
      Node single = (source.isFloat8() ? x.reinterpret(source) : x).convert(DType.FLOAT32);
      return exact(single, type.withDtype(DType.FLOAT32), target);
    }
    if (source.isFloat() && target.isInteger()) {
      return saturate(x, type, target);
    }
    if (!target.isHalf() && !target.isFloat8()) {
      return x.convert(target);
    }
    // An integer that float32 cannot hold overflows every small float but bfloat16.
    boolean roundsTwice =
        source == DType.FLOAT64
            || (source.isInteger() && source.itemSize() >= 4 && target == DType.BFLOAT16);
    Node narrow =
        (roundsTwice ? oddSingle(x) : target.isFloat8() ? x.convert(DType.FLOAT32) : x)
            .convert(target);
    return target.isFloat8() ? narrow.reinterpret(DType.UINT8) : narrow;
  }

  /** A float32 from which the last rounding, to a small float, gives what one rounding would. */
  private static Node oddSingle(Node x) {
    Node bits =
        (x.dtype().isInteger() && x.dtype().itemSize() == 8 ? oddInteger(x) : x)
            .convert(DType.FLOAT64)
            .bitcast(DType.INT64);
    return sticky(bits, FLOAT64_SURPLUS).bitcast(DType.FLOAT64).convert(DType.FLOAT32);
  }

  private static Node oddInteger(Node x) {
    Node distance =
        x.dtype() == DType.UINT64 ? x : x.apply("AddV2", 1L << 52).bitcast(DType.UINT64);
    return distance.test("Less", distance.integer(1L << 53)).select(x, sticky(x, INT64_SURPLUS));
  }

  /** Clears the low bits, and sets the next one if any of them was set: rounding to odd. */
  private static Node sticky(Node x, int bits) {
    long low = (1L << bits) - 1;
    return x.apply("BitwiseAnd", low)
        .apply("AddV2", low)
        .apply("BitwiseOr", x)
        .apply("BitwiseAnd", ~low);
  }

  /**
   * What Cast makes of a value out of range depends on its position, so that must never be the
   * result.
   */
  private static Node saturate(Node x, TensorType type, DType target) {
    int valueBits = 8 * target.itemSize() - (target.isSignedInteger() ? 1 : 0);
    double past = Math.scalb(1.0, valueBits);
    double least = target.isSignedInteger() ? -past : 0;
    double most = x.dtype() == DType.FLOAT32 ? Math.nextDown((float) past) : Math.nextDown(past);
    Supplier<Node> clamped =
        () -> {
          Node whole =
              x.test("IsNan")
                  .select(x.real(0), x)
                  .apply("Maximum", x.real(least))
                  .apply("Minimum", x.real(most))
                  .convert(target);
          return past - most <= 1
              ? whole
              : x.real(past)
                  .test("LessEqual", x)
                  .select(whole.integer(-1L >>> (64 - valueBits)), whole);
        };
    if ((target == DType.INT32 || target == DType.INT64) && x.builder().takesShortcuts()) {
      // The processor's own conversion is exact (Arm), or else gives the least integer (x86).
      Node whole = x.convert(target);
      return x.builder()
          .choose(
              whole.integer(-1L << valueBits).test("Less", whole.extreme("Min", type.rank())),
              () -> whole,
              clamped);
    }
    // Two passes that only read are cheaper than five that write. Both see a NaN.
    return x.builder()
        .shortcut(
            () ->
                x.extreme("Max", type.rank())
                    .test("LessEqual", x.real(most))
                    .and(x.real(least).test("LessEqual", x.extreme("Min", type.rank()))),
            () -> x.convert(target),
            clamped);
  }
}
