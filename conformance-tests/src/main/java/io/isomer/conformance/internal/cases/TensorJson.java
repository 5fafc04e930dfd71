package io.isomer.conformance.internal.cases;

import io.isomer.DType;
import io.isomer.conformance.internal.data.DTypeNames;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.spi.TensorType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The JSON form of a tensor: dtype, shape, and hex or values. */
final class TensorJson {
  static final List<String> KEYS = List.of("dtype", "shape", "hex", "values");

  private static final Pattern HEX_DECORATION = Pattern.compile("^0[xX]|\\s+");

  private TensorJson() {}

  static Map<String, Object> write(HostTensor tensor) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("dtype", tensor.dtype().toString());
    json.put("shape", Arrays.stream(tensor.type().dims()).boxed().toList());
    if (tensor.dtype() == DType.STRING) {
      json.put("values", IntStream.range(0, tensor.size()).mapToObj(tensor::string).toList());
    } else {
      json.put("hex", tensor.hex());
    }
    return json;
  }

  static HostTensor read(JsonObject json) {
    json.only(KEYS);
    TensorType type = TensorType.of(DTypeNames.parse(json.text("dtype")), json.counts("shape"));
    if (json.has("hex") == json.has("values")) {
      throw new IllegalArgumentException(
          json.what()
              + " needs either \"hex\" or \"values\""
              + (json.has("hex") ? ", not both" : ""));
    }
    return json.has("hex")
        ? fromHex(type, json.text("hex"))
        : fromValues(type, json.list("values"));
  }

  private static HostTensor fromHex(TensorType type, String text) {
    if (type.dtype() == DType.STRING) {
      throw new IllegalArgumentException("a string tensor takes \"values\", not \"hex\"");
    }
    String digits =
        text.length() == 2 * type.byteSize() ? text : HEX_DECORATION.matcher(text).replaceAll("");
    if (digits.length() % 2 != 0 || digits.length() / 2 != type.byteSize()) {
      throw new IllegalArgumentException(
          type
              + " has "
              + type.byteSize()
              + " bytes, two hex digits each, but \"hex\" has "
              + digits.length()
              + " digits");
    }
    try {
      return HostTensor.ofBytes(type, HexFormat.of().parseHex(digits));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("\"hex\" of " + type + ": " + e.getMessage(), e);
    }
  }

  private static HostTensor fromValues(TensorType type, List<?> values) {
    DType dtype = type.dtype();
    if (values.size() != type.size()) {
      throw new IllegalArgumentException(
          type
              + " has "
              + type.size()
              + " elements, but \"values\", a flat list, has "
              + values.size());
    }
    if (dtype == DType.STRING) {
      String[] strings = new String[values.size()];
      Arrays.setAll(
          strings,
          i -> {
            if (values.get(i) instanceof String text
                && StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
              return text;
            }
            throw misfit(dtype, values, i);
          });
      return HostTensor.ofStrings(type, strings);
    }
    int parts = dtype.isComplex() ? 2 : 1;
    return HostTensor.ofParts(
        type,
        part -> {
          Object value = values.get(part / parts);
          if (parts == 2) {
            value =
                value instanceof List<?> pair && pair.size() == 2
                    ? pair.get(part % 2)
                    : part % 2 == 0 ? value : Integer.valueOf(0);
          }
          return bits(dtype, value).orElseThrow(() -> misfit(dtype, values, part / parts));
        });
  }

  /** The bits of one part, or nothing if the dtype cannot hold the value. */
  private static Optional<Long> bits(DType dtype, @Nullable Object value) {
    BigInteger whole;
    if (value instanceof Double real) {
      if (FloatFormat.covers(dtype)) {
        return Optional.of(FloatFormat.of(dtype).encode(real));
      }
      if (real.isInfinite() || real != Math.rint(real)) {
        return Optional.empty();
      }
      whole = new BigDecimal(real).toBigInteger();
    } else if (value instanceof Boolean flag) {
      whole = flag ? BigInteger.ONE : BigInteger.ZERO;
    } else if (value instanceof Number) {
      whole = new BigInteger(value.toString());
    } else {
      return Optional.empty();
    }
    if (FloatFormat.covers(dtype)) {
      return Optional.of(FloatFormat.of(dtype).encode(whole));
    }
    int width = dtype == DType.BOOL ? 1 : 8 * dtype.itemSize();
    boolean fits =
        dtype.isSignedInteger()
            ? whole.bitLength() < width
            : whole.signum() >= 0 && whole.bitLength() <= width;
    return fits ? Optional.of(whole.longValue()) : Optional.empty();
  }

  private static IllegalArgumentException misfit(DType dtype, List<?> values, int index) {
    return new IllegalArgumentException(
        "\"values\"["
            + index
            + "] is "
            + Text.of(values.get(index))
            + ", which "
            + dtype
            + " cannot hold");
  }
}
