package io.isomer;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Calls operations by name, with Keras's keyword arguments. It is for code that reads its
 * operations from a file, such as a model loader. It is safe to use from any thread.
 *
 * <pre>{@code
 * Tensor total = OpRegistry.call(k, "sum", Map.of("x", x, "axis", 1, "keepdims", true)).get(0);
 * }</pre>
 *
 * <p>Names are those of {@code keras.ops}, such as {@code take_along_axis}, {@code qr} and {@code
 * image.resize}. Those of {@link RandomOps} start with {@code random.}. Methods that take
 * functions, as for gradients and control flow, are not here.
 */
public final class OpRegistry {
  private static final Map<String, Entry> ENTRIES = entries();

  /**
   * A parameter of an operation. The fields of an options object, such as {@link ConvOptions}, are
   * parameters of their own.
   *
   * @param name its name in Keras. {@code **axes_lengths} stands for integers under any other
   *     names.
   * @param types the Java types that it takes, with an array type for a list
   * @param required whether a call must give it
   * @param defaultValue its value when it is left out, or null if that is none or depends on other
   *     arguments
   * @param takesNull whether null has a meaning of its own, such as "all axes". Otherwise null
   *     stands for the default.
   * @param allowed the only values that it takes, for an option of Keras that Isomer lacks or does
   *     not need, such as {@code sparse}. It is empty for other parameters.
   */
  public record Parameter(
      String name,
      List<Class<?>> types,
      boolean required,
      @Nullable Object defaultValue,
      boolean takesNull,
      List<Object> allowed) {}

  /** One definition of an operation, at this index of {@code OpTable}. */
  record Overload(int index, String name, boolean returnsList, List<Parameter> parameters) {}

  private record Entry(List<Overload> overloads, List<Parameter> parameters) {}

  private OpRegistry() {}

  /**
   * Lists the operations.
   *
   * @return their names, in alphabetical order
   */
  public static List<String> names() {
    return List.copyOf(ENTRIES.keySet());
  }

  /**
   * Describes an operation's parameters.
   *
   * @param name the operation
   * @return its parameters, in the order of its Java method, then those that only Keras has
   * @throws IllegalArgumentException if no operation has this name
   */
  public static List<Parameter> parameters(String name) {
    return entry(name).parameters();
  }

  /**
   * Tells whether an operation can give several tensors, as {@code split} and {@code qr} do.
   *
   * @param name the operation
   * @return false if every call gives exactly one tensor
   * @throws IllegalArgumentException if no operation has this name
   */
  public static boolean returnsList(String name) {
    return entry(name).overloads().stream().anyMatch(Overload::returnsList);
  }

  /**
   * Calls an operation, as its Java method does: tapes record it, and compiled functions trace it.
   *
   * <p>Arguments are plain values, as a JSON parser gives them:
   *
   * <ul>
   *   <li>for a tensor, a {@link Tensor} or what {@link Backend#array(Object)} takes;
   *   <li>for an integer, an {@code Integer}, {@code Long} or {@code BigInteger} that fits, and
   *       never a floating-point number;
   *   <li>for a dtype or a mode, its name, such as {@code "float16"} or {@code "same"}, or its enum
   *       constant;
   *   <li>for axes, a shape or several tensors, a {@code List}, or one item alone.
   * </ul>
   *
   * @param backend where it runs
   * @param name the operation
   * @param arguments the arguments by name. Those that are left out take their defaults.
   * @return its results, which the caller or the current scope owns. Most operations give one.
   * @throws IllegalArgumentException if the operation or an argument is unknown, a required
   *     argument is missing, a value is of the wrong kind, or the operation itself rejects the call
   */
  public static List<Tensor> call(
      Backend backend, String name, Map<String, ? extends @Nullable Object> arguments) {
    Entry entry = entry(name);
    return OpArguments.call(backend, entry.overloads(), entry.parameters(), arguments);
  }

  private static Entry entry(String name) {
    Entry entry = ENTRIES.get(name);
    if (entry == null) {
      throw new IllegalArgumentException(
          "unknown operation \"" + name + "\"; OpRegistry.names() lists the operations");
    }
    return entry;
  }

  private static Map<String, Entry> entries() {
    Map<String, List<Overload>> byName = new LinkedHashMap<>();
    for (Overload overload : OpTable.overloads()) {
      byName.computeIfAbsent(overload.name(), unused -> new ArrayList<>()).add(overload);
    }
    Map<String, Entry> entries = new TreeMap<>();
    byName.forEach((name, overloads) -> entries.put(name, new Entry(overloads, merge(overloads))));
    return entries;
  }

  /** The parameters of all overloads. One is required only if each overload requires it. */
  private static List<Parameter> merge(List<Overload> overloads) {
    Map<String, List<Parameter>> byName = new LinkedHashMap<>();
    overloads.stream()
        .sorted(Comparator.comparing(overload -> -overload.parameters().size()))
        .flatMap(overload -> overload.parameters().stream())
        .forEach(each -> byName.computeIfAbsent(each.name(), key -> new ArrayList<>()).add(each));
    List<Parameter> merged = new ArrayList<>();
    byName.forEach(
        (name, same) -> {
          Object defaultValue =
              same.stream()
                  .map(Parameter::defaultValue)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElse(null);
          merged.add(
              new Parameter(
                  name,
                  same.stream().flatMap(each -> each.types().stream()).distinct().toList(),
                  same.stream().filter(Parameter::required).count() == overloads.size(),
                  defaultValue,
                  defaultValue != null && same.stream().anyMatch(Parameter::takesNull),
                  same.stream().allMatch(each -> !each.allowed().isEmpty())
                      ? same.get(0).allowed()
                      : List.of()));
        });
    return List.copyOf(merged);
  }
}
