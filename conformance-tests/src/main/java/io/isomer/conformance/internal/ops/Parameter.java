package io.isomer.conformance.internal.ops;

import io.isomer.ScatterReduction;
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
    NUMBERS("a number or a list of numbers"),
    TEXT("a string"),
    OTHER("a number or a string"),
    INT("an integer"),
    INTS("an integer or a list of integers"),
    WIDTHS("an integer, a pair or a list of pairs"),
    FLAG("true or false"),
    OFF("false, as Isomer lacks this option"),
    DTYPE("the name of a dtype"),
    CHOICE("the name of one of its options"),
    REDUCTION("\"add\", \"max\", \"min\" or \"mul\"");

    private final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  /** Stands for further integers under any names. */
  static final Parameter LENGTHS = integer("**axes_lengths").optional();

  static Parameter numbers(String name) {
    return new Parameter(name, Kind.NUMBERS, true, null, false);
  }

  static Parameter text(String name) {
    return new Parameter(name, Kind.TEXT, true, null, false);
  }

  static Parameter other(String name) {
    return new Parameter(name, Kind.OTHER, true, null, false);
  }

  static Parameter data(String name) {
    return new Parameter(name, Kind.DATA, true, null, false);
  }

  static Parameter tensors(String name) {
    return new Parameter(name, Kind.TENSORS, true, null, false);
  }

  static Parameter number(String name) {
    return new Parameter(name, Kind.NUMBER, true, null, false);
  }

  static Parameter integer(String name) {
    return new Parameter(name, Kind.INT, true, null, false);
  }

  static Parameter integers(String name) {
    return new Parameter(name, Kind.INTS, true, null, false);
  }

  static Parameter widths(String name) {
    return new Parameter(name, Kind.WIDTHS, true, null, false);
  }

  static Parameter flag(String name) {
    return new Parameter(name, Kind.FLAG, true, null, false);
  }

  static Parameter dtype(String name) {
    return new Parameter(name, Kind.DTYPE, true, null, false);
  }

  /** An option of Keras's that Isomer lacks, and that must stay false. */
  static Parameter absent(String name) {
    return new Parameter(name, Kind.OFF, false, false, false);
  }

  /** One of an enum's constants, by its name in lower case. */
  static Parameter choice(String name, Enum<?> fallback) {
    return new Parameter(name, Kind.CHOICE, false, fallback, false);
  }

  Parameter optional() {
    return new Parameter(name, kind, false, null, false);
  }

  Parameter or(Object value) {
    return new Parameter(name, kind, false, value, false);
  }

  Parameter orNull() {
    return new Parameter(name, kind, required, fallback, true);
  }

  /** Whether it carries elements, rather than an option. */
  public boolean isData() {
    return kind == Kind.DATA || kind == Kind.TENSORS;
  }

  /** Whether it is the name of an option. */
  public boolean isChoice() {
    return kind == Kind.CHOICE || kind == Kind.REDUCTION;
  }

  /** Checks a value from a case file, and turns names into their constants. */
  public @Nullable Object read(@Nullable Object value) {
    if (value == null && !required) {
      return null;
    }
    Object converted = value == null ? null : convert(value);
    if (converted == null) {
      throw new IllegalArgumentException("argument \"" + name + "\" must be " + kind.description);
    }
    return converted;
  }

  private @Nullable Object convert(Object value) {
    return switch (kind) {
      case DATA -> value;
      case TENSORS ->
          value instanceof List<?> list && list.stream().allMatch(Objects::nonNull) ? value : null;
      case NUMBER -> value instanceof Number ? value : null;
      case NUMBERS ->
          (value instanceof List<?> list ? list : List.of(value))
                  .stream().allMatch(Number.class::isInstance)
              ? value
              : null;
      case TEXT -> value instanceof String ? value : null;
      case OTHER -> value instanceof String || value instanceof Number ? value : null;
      case INT -> holdsIntegers(value, 0) ? value : null;
      case INTS -> holdsIntegers(value, 1) ? value : null;
      case WIDTHS -> holdsIntegers(value, 2) ? value : null;
      case FLAG -> value instanceof Boolean ? value : null;
      case OFF -> value.equals(false) ? value : null;
      case DTYPE -> value instanceof String name ? DTypeNames.parse(name) : null;
      case REDUCTION ->
          value instanceof String text ? constant(name, ScatterReduction.class, text) : null;
      case CHOICE ->
          value instanceof String text
              ? constant(
                  name, ((Enum<?>) Objects.requireNonNull(fallback)).getDeclaringClass(), text)
              : null;
    };
  }

  private static boolean holdsIntegers(@Nullable Object value, int depth) {
    if (value instanceof List<?> list) {
      return depth > 0 && list.stream().allMatch(item -> holdsIntegers(item, depth - 1));
    }
    return value instanceof Integer || value instanceof Long || value instanceof BigInteger;
  }

  static <E> E constant(String what, Class<E> type, String name) {
    List<String> names =
        Arrays.stream(type.getEnumConstants())
            .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
            .toList();
    int index = names.indexOf(name.strip().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(Text.unknown(what.replace('_', ' '), name, names));
    }
    return type.getEnumConstants()[index];
  }

  @Override
  public String toString() {
    return required ? name : name + "=" + String.valueOf(fallback).toLowerCase(Locale.ROOT);
  }
}
