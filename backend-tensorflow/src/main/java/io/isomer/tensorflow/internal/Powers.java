package io.isomer.tensorflow.internal;

import io.isomer.DType;
import java.util.function.Supplier;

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
    double safe = single ? SAFE_FLOAT32_EXPONENT : SAFE_FLOAT64_EXPONENT;
    Supplier<Node> plain = () -> base.apply("Pow", exponent);
    Supplier<Node> careful =
        () ->
            single
                ? base.convert(DType.FLOAT64)
                    .apply("Pow", exponent.convert(DType.FLOAT64))
                    .convert(DType.FLOAT32)
                : precise(base, exponent);
    if (exponent.literal() != null) {
      return (Math.abs(exponent.knownReal()) <= safe ? plain : careful).get();
    }
    return base.builder()
        .choose(
            exponent.apply("Abs").reshape(-1).extreme("Max", 1).test("LessEqual", base.real(safe)),
            plain,
            careful);
  }

  private static Node precise(Node base, Node exponent) {
    // The kernel is still right about signs and special values.
    Node rough = base.apply("Pow", exponent);
    Node size = base.apply("Abs");
    Node fine = PrecisePower.of(size, exponent);
    Node ordinary =
        size.apply("Log").apply("AddV2", fine).test("IsFinite").and(rough.test("Equal", rough));
    Node sign = rough.bitcast(DType.INT64).apply("BitwiseAnd", Long.MIN_VALUE);
    return ordinary.select(
        sign.apply("BitwiseOr", fine.bitcast(DType.INT64)).bitcast(DType.FLOAT64), rough);
  }

  static Node integers(Node base, Node exponent) {
    Long known = exponent.literal();
    if (known != null && known >= 0 && known < 1 << GPU_DIGIT_BITS) {
      return base.convert(DType.INT64).apply("Pow", known).convert(base.dtype());
    }
    if (base.dtype().isUnsignedInteger()) {
      // Modulo 2^64, exponents from 2^62 on repeat with that period, so they can all fit int64.
      Node reduced =
          base.dtype() != DType.UINT64
              ? exponent
              : exponent.apply(
                  "Minimum",
                  exponent.apply("BitwiseAnd", (1L << 62) - 1).apply("BitwiseOr", 1L << 62));
      return ofLongs(base.convert(DType.INT64), reduced.convert(DType.INT64)).convert(base.dtype());
    }
    return base.builder()
        .attempt(
            () -> base.apply("Pow", exponent),
            () -> {
              Node wide = exponent.convert(DType.INT64);
              base.builder()
                  .require(wide.integer(0).test("LessEqual", wide.reshape(-1).extreme("Min", 1)));
              return ofLongs(base.convert(DType.INT64), wide.apply("Maximum", 0))
                  .convert(base.dtype());
            });
  }

  /**
   * XLA and the GPU's kernel read only the low bits of an exponent, so they get one digit at a
   * time.
   */
  private static Node ofLongs(Node base, Node exponent) {
    if (base.builder().isFused()) {
      return byDigits(base, exponent);
    }
    if (!base.builder().device.gpu()) {
      return base.apply("Pow", exponent);
    }
    return base.builder()
        .choose(
            exponent
                .reshape(-1)
                .extreme("Max", 1)
                .test("Less", exponent.integer(1 << GPU_DIGIT_BITS)),
            () -> base.apply("Pow", exponent),
            () -> byDigits(base, exponent));
  }

  private static Node byDigits(Node base, Node exponent) {
    long radix = 1L << GPU_DIGIT_BITS;

    Node result = base.apply("Pow", exponent.apply("BitwiseAnd", radix - 1));
    Node weight = base;
    for (int shift = GPU_DIGIT_BITS; shift < Long.SIZE; shift += GPU_DIGIT_BITS) {
      weight = weight.apply("Pow", radix);
      Node digit = exponent.apply("RightShift", shift).apply("BitwiseAnd", radix - 1);
      result = result.apply("Mul", weight.apply("Pow", digit));
    }
    return result;
  }
}
