package io.isomer.onnx.internal.graph;

import io.isomer.onnx.internal.proto.ElementType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operator's formula, and what it takes. A signature is "INPUTS; ATTRIBUTES; OUTPUTS", of which
 * the last two may be left out.
 *
 * <ul>
 *   <li>An input is a name. It ends with ? if it is optional, or with * if it repeats. It starts
 *       with # if it is a setting, which never trains.
 *   <li>An attribute is a name, "name!" if it is required, "name=default", or "name=a|b" if those
 *       are all the values that work, the default first.
 *   <li>The outputs are their greatest number, or *. The default is 1.
 * </ul>
 *
 * A name may be both an input and an attribute, as many are in one version or another.
 */
public final class Operator {
  public final String name;
  public final List<String> inputNames;
  final Function<Call, List<? extends @Nullable Value>> formula;

  /** Whether it only passes values on, or runs a subgraph, and so is never moved to the host. */
  final boolean structural;

  private final List<String> inputs;

  private final List<String> attributes;
  private final int outputs;

  Operator(
      String name,
      String signature,
      boolean structural,
      Function<Call, List<? extends @Nullable Value>> formula) {
    this.name = name;
    this.structural = structural;
    this.formula = formula;
    String[] parts = (signature + ";;").split(";", -1);
    this.inputs = words(parts[0]);
    this.inputNames =
        inputs.stream()
            .map(input -> input.replace("#", "").replace("?", "").replace("*", ""))
            .toList();
    this.attributes = words(parts[1]);
    String count = parts[2].strip();
    this.outputs =
        count.isEmpty() ? 1 : count.equals("*") ? Integer.MAX_VALUE : Integer.parseInt(count);
  }

  private static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split(" ", -1));
  }

  /** Where an input is, or -1. */
  int position(String input) {
    return inputNames.indexOf(input);
  }

  /** Whether what an input holds is a setting, and no weight. */
  public boolean isSetting(int position) {
    return inputs.get(Math.min(position, inputs.size() - 1)).startsWith("#");
  }

  /**
   * Throws for inputs, outputs or attributes that it does not take, and returns the attributes with
   * their defaults.
   */
  public Map<String, Object> complete(
      List<? extends @Nullable Edge> given, int results, Map<String, Object> set) {
    for (int i = 0; i < Math.max(given.size(), inputs.size()); i++) {
      boolean present = i < given.size() && given.get(i) != null;
      if (i < inputs.size()
          && !present
          && !inputs.get(i).endsWith("?")
          && !inputs.get(i).endsWith("*")) {
        throw new IllegalArgumentException("the input " + inputNames.get(i) + " is missing");
      } else if (i >= inputs.size()
          && present
          && (inputs.isEmpty() || !inputs.get(inputs.size() - 1).endsWith("*"))) {
        throw new IllegalArgumentException(
            "input " + i + " is not supported; it takes " + inputNames);
      }
    }
    if (results > outputs) {
      throw new IllegalArgumentException(results + " outputs are not supported, only " + outputs);
    }
    Map<String, Object> left = new TreeMap<>(set);
    Map<String, Object> all = new HashMap<>();
    for (String attribute : attributes) {
      String[] parts = attribute.replace("!", "").split("=", -1);
      List<String> allowed = parts.length > 1 ? List.of(parts[1].split("\\|", -1)) : List.of();
      Object value = left.remove(parts[0]);
      if (value == null && attribute.endsWith("!")) {
        throw new IllegalArgumentException("the attribute " + parts[0] + " is missing");
      } else if (value != null && allowed.size() > 1 && !allowed.contains(text(value))) {
        throw new IllegalArgumentException(
            parts[0]
                + " is "
                + text(value)
                + ", but must be "
                + String.join(" or ", allowed).replaceFirst(" or $", ""));
      } else if (value instanceof long[] code
          && code.length == 1
          && code[0] != 0
          && List.of("to", "dtype", "output_dtype", "output_datatype").contains(parts[0])) {
        ElementType.dtypeOf(code[0]);
      }
      if (value != null || !allowed.isEmpty()) {
        all.put(parts[0], value != null ? value : parsed(allowed.get(0)));
      }
    }
    if (!left.isEmpty()) {
      throw new IllegalArgumentException("unknown attribute " + String.join(", ", left.keySet()));
    }
    return all;
  }

  private static String text(Object value) {
    String list =
        value instanceof long[] ints
            ? Arrays.toString(ints)
            : value instanceof double[] floats ? Arrays.toString(floats) : value.toString();
    return list.substring(1, list.length() - 1);
  }

  private static Object parsed(String text) {
    return Character.isLetter(text.charAt(0))
        ? List.of(text)
        : text.contains(".") || text.contains("e")
            ? new double[] {Double.parseDouble(text)}
            : new long[] {Long.parseLong(text)};
  }
}
