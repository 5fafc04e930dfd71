package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.InvalidValueException;

/** Powers of floats and of integers. */
final class Powers {
  /** The float64 kernel's error grows with the exponent. Up to this one it is within the bound. */
  private static final double SAFE_FLOAT64_EXPONENT = 16;

  /** Far past this, the float32 kernel takes an exponent as infinite, even for a base next to 1. */
  private static final double SAFE_FLOAT32_EXPONENT = 0x1p24;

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
      return base.convert(DType.INT64)
          .spend()
          .apply("Pow", reduced.convert(DType.INT64).spend())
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
              return base.convert(DType.INT64).apply("Pow", wide).convert(base.dtype());
            });
  }
}
