package io.isomer.conformance.internal.ops;

import io.isomer.OpRegistry;
import io.isomer.ScatterReduction;
import io.isomer.conformance.internal.data.DTypeNames;
import io.isomer.conformance.internal.data.Text;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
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

  /** What a case file may write for a parameter follows from the Java types that it takes. */
  static Parameter of(OpRegistry.Parameter parameter) {
    Kind kind =
        parameter.allowed().equals(List.of(false))
            ? Kind.OFF
            : parameter.types().stream()
                .map(Parameter::kindOf)
                .reduce(Parameter::either)
                .orElseThrow();
    return new Parameter(
        parameter.name(),
        kind,
        parameter.required(),
        parameter.defaultValue(),
        parameter.takesNull());
  }

  private static Kind kindOf(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "Tensor", "Operand", "Operand[]", "Object", "Object[]" -> Kind.DATA;
      case "Tensor[]" -> Kind.TENSORS;
      case "Number", "double" -> Kind.NUMBER;
      case "double[]" -> Kind.NUMBERS;
      case "String" -> Kind.TEXT;
      case "int", "long", "Map" -> Kind.INT;
      case "int[]", "long[]", "Shape" -> Kind.INTS;
      case "int[][]", "long[][]" -> Kind.WIDTHS;
      case "boolean" -> Kind.FLAG;
      case "DType" -> Kind.DTYPE;
      case "ScatterReduction" -> Kind.REDUCTION;
      default -> {
        if (!type.isEnum()) {
          throw new IllegalStateException("a case file cannot spell a " + type.getName());
        }
        yield Kind.CHOICE;
      }
    };
  }

  /** The kind that takes the values of two overloads. */
  private static Kind either(Kind first, Kind second) {
    Set<Kind> both = EnumSet.of(first, second);
    if (both.equals(EnumSet.of(Kind.NUMBER, Kind.TEXT))) {
      return Kind.OTHER;
    }
    return Stream.of(Kind.DATA, Kind.WIDTHS, Kind.INTS, Kind.NUMBERS, Kind.NUMBER)
        .filter(both::contains)
        .findFirst()
        .orElse(first);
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
