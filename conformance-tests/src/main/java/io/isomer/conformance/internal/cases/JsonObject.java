package io.isomer.conformance.internal.cases;

import io.isomer.conformance.internal.data.Text;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object of a case file, whose accessors say what is missing, misspelt or mistyped. */
record JsonObject(String what, Map<String, @Nullable Object> fields) {
  static JsonObject of(String what, @Nullable Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      throw new IllegalArgumentException(what + " must be a JSON object, {...}");
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    map.forEach((key, item) -> fields.put(String.valueOf(key), item));
    return new JsonObject(what, fields);
  }

  /** Refuses any key but these. */
  JsonObject only(List<String> keys) {
    for (String key : fields.keySet()) {
      if (!keys.contains(key)) {
        throw new IllegalArgumentException(Text.unknown("key", key, keys) + " (in " + what + ")");
      }
    }
    return this;
  }

  boolean has(String key) {
    return fields.get(key) != null;
  }

  Object get(String key) {
    Object value = fields.get(key);
    if (value == null) {
      throw new IllegalArgumentException(what + " has no \"" + key + "\"");
    }
    return value;
  }

  String text(String key) {
    return typed(key, String.class, "a string");
  }

  List<?> list(String key) {
    return typed(key, List.class, "a list");
  }

  <T> T typed(String key, Class<T> type, String description) {
    Object value = get(key);
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException("\"" + key + "\" of " + what + " must be " + description);
    }
    return type.cast(value);
  }

  /** A list of integers from 0 up. */
  long[] counts(String key) {
    return list(key).stream()
        .mapToLong(
            item -> {
              if (!(item instanceof Number number)
                  || !(number.doubleValue() >= 0 && number.doubleValue() <= 0x1p63)
                  || number.doubleValue() % 1 != 0
                  || number instanceof BigInteger) {
                throw new IllegalArgumentException(
                    "\""
                        + key
                        + "\" of "
                        + what
                        + " must hold integers from 0 up, not "
                        + Text.of(item));
              }
              return number.longValue();
            })
        .toArray();
  }
}
