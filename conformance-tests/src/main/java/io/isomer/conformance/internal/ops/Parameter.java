package io.isomer.conformance.internal.ops;

import io.isomer.DataFormat;
import io.isomer.PadMode;
import io.isomer.Padding;
import io.isomer.conformance.internal.data.DTypeNames;
import io.isomer.conformance.internal.data.Text;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One argument of an operation.
 *
 * @param name its name in {@code keras.ops}
 * @param kind what it takes
 * @param required whether a call must give it
 * @param fallback its value when left out
 * @param takesNull whether null means something of its own, rather than the fallback
 */
public record Parameter(
    String name, Kind kind, boolean required, @Nullable Object fallback, boolean takesNull) {
  /** What an argument may be. */
  public enum Kind {
    DATA("a tensor, a literal or a list"),
    TENSORS("a list of tensors"),
    NUMBER("a number"),
    INT("an integer"),
    INTS("an integer or a list of integers"),
    WIDTHS("an integer, a pair or a list of pairs"),
    FLAG("true or false"),
    OFF("false, as Isomer lacks this option"),
    DTYPE("the name of a dtype"),
    PADDING("\"valid\" or \"same\""),
    FORMAT("\"channels_last\" or \"channels_first\""),
    MODE("\"constant\", \"reflect\" or \"symmetric\"");

    private final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  /** Reads {@code name[:kind[?]][=default]}. The kind is data unless given; "?" takes null. */
  static Parameter parse(String text) {
    String[] sides = text.split("=", -1);
    String[] head = sides[0].replace("?", "").split(":", -1);
    Kind kind = head.length == 1 ? Kind.DATA : Kind.valueOf(head[1].toUpperCase(Locale.ROOT));
    Object fallback = null;
    if (sides.length == 2 && !sides[1].equals("null")) {
      fallback =
          switch (kind) {
            case INT, INTS -> Integer.valueOf(sides[1]);
            case NUMBER -> Double.valueOf(sides[1]);
            case FLAG, OFF -> Boolean.valueOf(sides[1]);
            default -> convert(kind, sides[1]);
          };
    }
    return new Parameter(head[0], kind, sides.length == 1, fallback, sides[0].endsWith("?"));
  }

  /** Whether it carries elements, rather than an option. */
  public boolean isData() {
    return kind == Kind.DATA || kind == Kind.TENSORS;
  }

  /** Checks a value from a case file, and turns names into their constants. */
  public @Nullable Object read(@Nullable Object value) {
    if (value == null && !required) {
      return null;
    }
    Object converted = value == null ? null : convert(kind, value);
    if (converted == null) {
      throw new IllegalArgumentException("argument \"" + name + "\" must be " + kind.description);
    }
    return converted;
  }

  private static @Nullable Object convert(Kind kind, Object value) {
    return switch (kind) {
      case DATA -> value;
      case TENSORS ->
          value instanceof List<?> list && list.stream().allMatch(Objects::nonNull) ? value : null;
      case NUMBER -> value instanceof Number ? value : null;
      case INT -> holdsIntegers(value, 0) ? value : null;
      case INTS -> holdsIntegers(value, 1) ? value : null;
      case WIDTHS -> holdsIntegers(value, 2) ? value : null;
      case FLAG -> value instanceof Boolean ? value : null;
      case OFF -> value.equals(false) ? value : null;
      case DTYPE -> value instanceof String name ? DTypeNames.parse(name) : null;
      case PADDING -> constant("padding", Padding.values(), value);
      case FORMAT -> constant("data format", DataFormat.values(), value);
      case MODE -> constant("mode", PadMode.values(), value);
    };
  }

  private static boolean holdsIntegers(@Nullable Object value, int depth) {
    if (value instanceof List<?> list) {
      return depth > 0 && list.stream().allMatch(item -> holdsIntegers(item, depth - 1));
    }
    return value instanceof Integer || value instanceof Long || value instanceof BigInteger;
  }

  private static @Nullable Object constant(String what, Enum<?>[] constants, Object value) {
    if (!(value instanceof String name)) {
      return null;
    }
    List<String> names =
        Arrays.stream(constants).map(constant -> constant.name().toLowerCase(Locale.ROOT)).toList();
    int index = names.indexOf(name.strip().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(Text.unknown(what, name, names));
    }
    return constants[index];
  }

  @Override
  public String toString() {
    return required ? name : name + "=" + String.valueOf(fallback).toLowerCase(Locale.ROOT);
  }
}
