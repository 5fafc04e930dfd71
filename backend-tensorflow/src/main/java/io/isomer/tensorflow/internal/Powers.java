package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.InvalidValueException;

/** Powers of floats and of integers. */
final class Powers {
  /** The float64 kernel's error grows with the exponent. Up to this one it is within the bound. */
  private static final double SAFE_FLOAT64_EXPONENT = 16;

  /** Far past this, the float32 kernel takes an exponent as infinite, even for a base next to 1. */
  private static final double SAFE_FLOAT32_EXPONENT = 0x1p24;

  /** One fewer than the GPU reads, so that the radix itself is a valid exponent. */
  private static final int GPU_DIGIT_BITS = 5;

  private Powers() {}

  static Node floats(Node input, Node exponent) {
    Node base = input.flushed();
    boolean single = base.dtype() == DType.FLOAT32;
    if (exponent.apply("Abs").reshape(-1).readExtreme("Max", 1).doubleValue()
        <= (single ? SAFE_FLOAT32_EXPONENT : SAFE_FLOAT64_EXPONENT)) {
      return base.spend().apply("Pow", exponent);
    }
    if (single) {
      return base.spend()
          .convert(DType.FLOAT64)
          .spend()
          .apply("Pow", exponent.convert(DType.FLOAT64))
          .spend()
          .convert(DType.FLOAT32);
    }
    // The kernel is still right about signs and special values.
    Node rough = base.apply("Pow", exponent);
    Node size = base.spend().apply("Abs");
    Node fine = PrecisePower.of(size, exponent);
    Node ordinary =
        size.spend()
            .apply("Log")
            .spend()
            .apply("AddV2", fine)
            .spend()
            .test("IsFinite")
            .apply("LogicalAnd", rough.test("Equal", rough));
    Node sign = rough.bitcast(DType.INT64).apply("BitwiseAnd", Long.MIN_VALUE);
    return ordinary.select(
        sign.spend().apply("BitwiseOr", fine.bitcast(DType.INT64)).bitcast(DType.FLOAT64), rough);
  }

  static Node integers(Node base, Node exponent) {
    if (base.dtype().isUnsignedInteger()) {
      // Modulo 2^64, exponents from 2^62 on repeat with that period, so they can all fit int64.
      Node reduced =
          base.dtype() != DType.UINT64
              ? exponent
              : exponent.apply(
                  "Minimum",
                  exponent.apply("BitwiseAnd", (1L << 62) - 1).apply("BitwiseOr", 1L << 62));
      return ofLongs(base.convert(DType.INT64), reduced.convert(DType.INT64))
          .spend()
          .convert(base.dtype());
    }
    return base.steps()
        .attempt(
            () -> base.apply("Pow", exponent),
            () -> {
              Node wide = exponent.convert(DType.INT64);
              if (wide.reshape(-1).readExtreme("Min", 1).longValue() < 0) {
                throw new InvalidValueException();
              }
              return ofLongs(base.convert(DType.INT64), wide).spend().convert(base.dtype());
            });
  }

  /**
   * The GPU's kernel reads only the low bits of an exponent, so it is given one digit at a time.
   */
  private static Node ofLongs(Node base, Node exponent) {
    if (!base.steps().device.gpu()) {
      return base.apply("Pow", exponent);
    }
    long radix = 1L << GPU_DIGIT_BITS;
    long largest = exponent.reshape(-1).readExtreme("Max", 1).longValue();
    Node result = base.apply("Pow", exponent.apply("BitwiseAnd", radix - 1).spend());
    Node weight = base;
    for (int shift = GPU_DIGIT_BITS;
        shift < Long.SIZE && (largest >> shift) != 0;
        shift += GPU_DIGIT_BITS) {
      weight = weight.apply("Pow", radix).spend();
      Node digit =
          exponent.apply("RightShift", shift).spend().apply("BitwiseAnd", radix - 1).spend();
      result = result.spend().apply("Mul", weight.retained().apply("Pow", digit).spend());
    }
    return result;
  }
}
