package io.isomer.internal.host;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Formats elements as NumPy does, padded to one width. */
final class ElementText {
  private static final int MAX_DECIMALS = 8;

  private ElementText() {}

  /** The text of the elements at these flat positions. */
  static List<String> of(Value value, long[] positions) {
    DType dtype = value.dtype();
    if (dtype == DType.STRING) {
      Value shown = value.flatten().take(JavaData.of(value.context(), positions, null).make(), 0);
      return Arrays.stream(shown.downloadStrings()).map(ElementText::quoted).toList();
    }
    List<ByteBuffer> elements =
        Arrays.stream(positions)
            .mapToObj(
                position ->
                    RawBytes.copy(
                        value,
                        position * dtype.itemSize(),
                        ByteBuffer.allocate(dtype.itemSize()).order(ByteOrder.LITTLE_ENDIAN)))
            .toList();
    if (dtype == DType.BOOL) {
      return elements.stream().map(bytes -> bytes.get(0) != 0 ? " True" : "False").toList();
    }
    if (dtype.isInteger()) {
      return rightAligned(
          elements.stream()
              .map(bytes -> Elements.big(Elements.integer(bytes, 0, dtype), dtype).toString())
              .toList());
    }
    if (value.rank() == 0 && !dtype.isComplex()) {
      return List.of(scalar(Elements.real(elements.get(0), 0, dtype), dtype));
    }
    List<String> reals =
        floats(
            elements.stream().mapToDouble(bytes -> Elements.real(bytes, 0, dtype)).toArray(),
            dtype.realPart(),
            "");
    if (!dtype.isComplex()) {
      return reals;
    }
    List<String> imaginaries =
        floats(
            elements.stream().mapToDouble(bytes -> Elements.imaginary(bytes, 0, dtype)).toArray(),
            dtype.realPart(),
            "+");
    return IntStream.range(0, reals.size())
        .mapToObj(i -> reals.get(i) + imaginaries.get(i).replaceFirst(" *$", "j$0"))
        .toList();
  }

  /** Control characters are escaped, so that a string cannot drive a terminal. */
  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("'");
    text.codePoints()
        .forEach(
            point ->
                quoted.append(
                    switch (point) {
                      case '\n' -> "\\n";
                      case '\r' -> "\\r";
                      case '\t' -> "\\t";
                      case '\\', '\'' -> "\\" + (char) point;
                      default ->
                          Character.isISOControl(point)
                                  || Character.getType(point) == Character.FORMAT
                              ? String.format(
                                  Locale.ROOT,
                                  point < 0x100
                                      ? "\\x%02x"
                                      : point < 0x10000 ? "\\u%04x" : "\\U%08x",
                                  point)
                              : Character.toString(point);
                    }));
    return quoted.append('\'').toString();
  }

  /** A single float has all its digits, as Python prints it. */
  private static String scalar(double value, DType dtype) {
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : sign + "inf";
    }
    boolean scientific =
        value != 0
            && (Math.abs(value) < Elements.nearest(1e-4, dtype)
                || Math.abs(value) >= (dtype == DType.FLOAT64 ? 1e16 : largestPlain(dtype)));
    Digits digits = Digits.of(value, dtype, scientific, Integer.MAX_VALUE);
    String fraction =
        digits.fraction().isEmpty() ? (scientific ? "" : ".0") : "." + digits.fraction();
    return sign
        + digits.whole()
        + fraction
        + (scientific ? String.format(Locale.ROOT, "e%+03d", digits.exponent()) : "");
  }

  private static double largestPlain(DType dtype) {
    return dtype == DType.FLOAT64 ? 1e8 : dtype == DType.FLOAT32 ? 1e6 : 1e3;
  }

  private static List<String> floats(double[] values, DType dtype, String plus) {
    double[] sizes =
        Arrays.stream(values)
            .filter(Double::isFinite)
            .map(Math::abs)
            .filter(size -> size != 0)
            .sorted()
            .toArray();
    boolean scientific =
        sizes.length > 0
            && (sizes[sizes.length - 1] >= largestPlain(dtype)
                || sizes[0] < Elements.nearest(1e-4, dtype)
                || sizes[sizes.length - 1] / sizes[0] > 1000);
    List<Digits> digits =
        Arrays.stream(values)
            .filter(Double::isFinite)
            .mapToObj(value -> Digits.of(value, dtype, scientific, MAX_DECIMALS))
            .toList();
    int decimals = digits.stream().mapToInt(each -> each.fraction().length()).max().orElse(0);
    int exponentWidth = digits.stream().anyMatch(each -> Math.abs(each.exponent()) >= 100) ? 4 : 3;
    Iterator<Digits> finite = digits.iterator();
    List<String> words = new ArrayList<>();
    for (double value : values) {
      String sign = Math.copySign(1, value) < 0 && !Double.isNaN(value) ? "-" : plus;
      if (!Double.isFinite(value)) {
        words.add(sign + (Double.isNaN(value) ? "nan" : "inf"));
        continue;
      }
      Digits next = finite.next();
      String padding = (scientific ? "0" : " ").repeat(decimals - next.fraction().length());
      words.add(
          sign
              + next.whole()
              + "."
              + next.fraction()
              + padding
              + (scientific
                  ? String.format(Locale.ROOT, "e%+0" + exponentWidth + "d", next.exponent())
                  : ""));
    }
    return rightAligned(words);
  }

  private static List<String> rightAligned(List<String> words) {
    int width = words.stream().mapToInt(String::length).max().orElse(0);
    return words.stream().map(word -> " ".repeat(width - word.length()) + word).toList();
  }

  /** The fewest digits that tell a float from its neighbours, up to a limit. */
  private record Digits(String whole, String fraction, int exponent) {
    static Digits of(double value, DType dtype, boolean scientific, int mostDecimals) {
      double size = Math.abs(value);
      BigDecimal exact = new BigDecimal(size);
      BigDecimal rounded = exact;
      for (int extra = 0; extra <= mostDecimals; extra++) {
        rounded =
            scientific
                ? exact.round(new MathContext(extra + 1, RoundingMode.HALF_EVEN))
                : exact.setScale(extra, RoundingMode.HALF_EVEN);
        if (Elements.nearest(rounded, dtype) == size) {
          break;
        }
      }
      int exponent = scientific && size != 0 ? rounded.precision() - rounded.scale() - 1 : 0;
      String plain = rounded.scaleByPowerOfTen(-exponent).stripTrailingZeros().toPlainString();
      int point = plain.indexOf('.');
      return point < 0
          ? new Digits(plain, "", exponent)
          : new Digits(plain.substring(0, point), plain.substring(point + 1), exponent);
    }
  }
}
