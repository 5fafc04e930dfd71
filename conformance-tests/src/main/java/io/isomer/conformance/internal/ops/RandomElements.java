package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.TensorType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Random elements: ordinary ones, ties, and the values at which implementations go wrong. */
final class RandomElements {
  private static final List<String> STRINGS =
      List.of("", "a", "b", "a\0b", "naïve", "😀", "longer than any small-string buffer");
  private static final double[] SPECIAL_FLOATS = {
    0,
    1,
    0.5,
    1.5,
    2.5,
    0.1,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Math.PI,
    Math.PI / 2,
    88.7,
    709.7,
    448,
    464,
    65504,
    65520
  };
  private static final int[] INTEGER_EDGES = {0, 3, 4, 5, 6, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63};
  private static final int[] PRECISIONS = {3, 4, 8, 11, 24};

  /** How the elements of one tensor are spread. */
  private enum Style {
    TIES,
    ORDINARY,
    SOME_EDGES,
    EDGES,
    ANY_BITS
  }

  private static final Style[] STYLES = Style.values();

  private final SplittableRandom random;

  RandomElements(SplittableRandom random) {
    this.random = random;
  }

  HostTensor tensor(TensorType type) {
    DType dtype = type.dtype();
    if (dtype == DType.STRING) {
      String[] values = new String[(int) type.size()];
      Arrays.setAll(values, i -> string());
      return HostTensor.ofStrings(type, values);
    }
    Style style = STYLES[random.nextInt(STYLES.length)];
    // Without negative values, roots, logarithms and integer powers have something to compute.
    boolean positive = random.nextInt(4) == 0;
    if (dtype == DType.BOOL) {
      double density = style == Style.SOME_EDGES ? (positive ? 0.97 : 0.03) : 0.5;
      return HostTensor.ofParts(type, i -> random.nextDouble() < density ? 1 : 0);
    }
    if (dtype.isInteger()) {
      long mask = positive ? -1L >>> (65 - 8 * dtype.itemSize()) : -1;
      return HostTensor.ofParts(type, i -> integer(style, positive) & mask);
    }
    FloatFormat format = FloatFormat.of(dtype);
    double scale = random.nextInt(3) == 0 ? Math.scalb(1.0, random.nextInt(-12, 10)) : 1;
    return HostTensor.ofParts(
        type,
        i -> {
          if (style == Style.ANY_BITS) {
            return random.nextLong();
          }
          double value =
              isEdge(style)
                  ? floatEdge(format)
                  : style == Style.TIES ? random.nextInt(7) / 2.0 : scale * random.nextGaussian();
          return format.encode(
              positive || random.nextBoolean() ? Math.abs(value) : -Math.abs(value));
        });
  }

  /** A literal of the dtype's kind, as a case file would give it. */
  Object literal(DType dtype) {
    if (dtype == DType.STRING) {
      return string();
    }
    if (dtype == DType.BOOL) {
      return random.nextBoolean();
    }
    boolean edge = random.nextInt(3) == 0;
    if (FloatFormat.covers(dtype) && random.nextInt(4) != 0) {
      return (random.nextBoolean() ? 1 : -1)
          * (edge ? floatEdge(FloatFormat.of(dtype)) : random.nextInt(40) / 10.0);
    }
    long value = integer(edge ? Style.EDGES : Style.TIES, dtype.isUnsignedInteger());
    if (dtype == DType.UINT64 && value < 0) {
      return new BigInteger(Long.toUnsignedString(value));
    }
    if (value == (int) value) {
      return (int) value;
    }
    return value;
  }

  private String string() {
    return STRINGS.get(random.nextInt(STRINGS.size()));
  }

  private boolean isEdge(Style style) {
    return style == Style.EDGES || (style == Style.SOME_EDGES && random.nextInt(10) == 0);
  }

  private long integer(Style style, boolean positive) {
    if (style == Style.ANY_BITS) {
      return random.nextLong();
    }
    long magnitude;
    if (!isEdge(style)) {
      magnitude = random.nextInt(style == Style.TIES ? 4 : 100);
    } else if (random.nextInt(3) == 0) {
      int exponent = random.nextInt(24, 64);
      magnitude = (1L << exponent) + (1L << (exponent - precision())) + random.nextInt(-1, 2);
    } else {
      magnitude =
          (1L << INTEGER_EDGES[random.nextInt(INTEGER_EDGES.length)]) + random.nextInt(-1, 2);
    }
    return positive || random.nextBoolean() ? magnitude : -magnitude;
  }

  private double floatEdge(FloatFormat format) {
    double nudge = 1 + random.nextInt(-1, 2) * format.epsilon();
    return switch (random.nextInt(10)) {
      case 0 -> format.largest() / random.nextInt(1, 3);
      case 1 ->
          format.smallestNormal()
              * (random.nextBoolean() ? nudge : format.epsilon() * random.nextInt(1, 4));
      case 2 -> Math.scalb(nudge, INTEGER_EDGES[random.nextInt(INTEGER_EDGES.length)]);
      // Next to a tie of a narrower float, where rounding twice goes wrong.
      case 3 -> Math.scalb((1 + Math.scalb(1.0, -precision())) * nudge, random.nextInt(-4, 5));
      case 4 -> Math.scalb(1 + random.nextDouble(), random.nextInt(-150, 130));
      default -> SPECIAL_FLOATS[random.nextInt(SPECIAL_FLOATS.length)];
    };
  }

  private int precision() {
    return PRECISIONS[random.nextInt(PRECISIONS.length)];
  }
}
