package io.isomer.onnx.internal.graph;

import io.isomer.Tensor;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Operators by name and version. Outside the default domain a name is "DOMAIN.NAME", and "NAME@11"
 * is the form that it has from that version on. {@link Operator} explains the signatures.
 */
public final class Table {
  private final Map<String, NavigableMap<Integer, Operator>> operators = new TreeMap<>();

  public @Nullable Operator find(String name, int opset) {
    Map.Entry<Integer, Operator> entry =
        operators.getOrDefault(name, Collections.emptyNavigableMap()).floorEntry(opset);
    return entry == null ? null : entry.getValue();
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(operators.keySet());
  }

  /** One that gives a tensor. */
  public void add(String names, String signature, Function<Call, Tensor> formula) {
    addLaidOut(names, signature, c -> Value.of(formula.apply(c)));
  }

  /** One that gives a tensor in a layout of its choice. */
  public void addLaidOut(String names, String signature, Function<Call, Value> formula) {
    addSeveral(names, signature, c -> List.of(formula.apply(c)));
  }

  /** One that works element by element, and so in whatever layout its largest input has. */
  public void addElementwise(String names, String signature, Function<Call, Tensor> formula) {
    addLaidOut(names, signature, c -> c.elementwise(formula));
  }

  /** One with several outputs. It may give null, or nothing, for those that are not wanted. */
  public void addSeveral(
      String names, String signature, Function<Call, List<? extends @Nullable Value>> formula) {
    put(names, signature, false, formula);
  }

  /** One that passes values on, reads only their types, or runs a subgraph. */
  public void addStructural(
      String names, String signature, Function<Call, List<? extends @Nullable Value>> formula) {
    put(names, signature, true, formula);
  }

  private void put(
      String names,
      String signature,
      boolean structural,
      Function<Call, List<? extends @Nullable Value>> formula) {
    for (String name : names.split(" ", -1)) {
      String[] parts = name.split("@", -1);
      operators
          .computeIfAbsent(parts[0], unused -> new TreeMap<>())
          .put(
              parts.length > 1 ? Integer.parseInt(parts[1]) : 0,
              new Operator(parts[0], signature, structural, formula));
    }
  }
}
