package io.isomer.conformance.internal.data;

import io.isomer.DType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a dtype as people spell it. */
public final class DTypeNames {
  private static final Pattern LIBRARY = Pattern.compile("^(np|numpy|jnp|tf|torch|ml_dtypes)\\.");
  private static final Map<String, DType> NAMES = new LinkedHashMap<>();
  private static final List<String> KERAS_NAMES =
      Arrays.stream(DType.values()).map(DType::toString).toList();

  static {
    for (DType dtype : DType.values()) {
      alias(dtype, dtype.toString());
    }
    alias(DType.BOOL, "boolean", "bool_");
    alias(DType.FLOAT16, "half", "fp16", "f16");
    alias(DType.BFLOAT16, "bf16");
    alias(DType.FLOAT32, "single", "fp32", "f32");
    alias(DType.FLOAT64, "double", "fp64", "f64");
    alias(DType.STRING, "str");
  }

  private DTypeNames() {}

  /** The dtype of this name, in any case, or of a common alias that has only one meaning. */
  public static DType parse(String name) {
    String plain = LIBRARY.matcher(name.strip().toLowerCase(Locale.ROOT)).replaceFirst("");
    DType dtype = NAMES.get(plain);
    if (dtype != null) {
      return dtype;
    }
    if (plain.equals("float") || plain.equals("int")) {
      throw new IllegalArgumentException(
          "dtype "
              + Text.quoted(name)
              + " is "
              + plain
              + "32 in Keras and "
              + plain
              + "64 in NumPy; write one of those");
    }
    throw new IllegalArgumentException(Text.unknown("dtype", name, KERAS_NAMES));
  }

  private static void alias(DType dtype, String... names) {
    for (String name : names) {
      NAMES.put(name, dtype);
    }
  }
}
