package io.isomer.onnx.internal.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One call of an operator. Nodes compare by identity. */
public final class Node {
  public final String name;
  public final Operator operator;

  /** The version of the operator's domain that the model imports. */
  public final int opset;

  /** A long[], a double[], a List of strings, a Constant or a Graph for each, with the defaults. */
  public final Map<String, Object> attributes;

  /** Null stands for one that is left out. */
  public final List<@Nullable Edge> inputs;

  public final List<@Nullable Edge> outputs;

  /** Its inputs, and what its subgraphs capture. */
  public final List<Edge> reads;

  public Node(
      String name,
      Operator operator,
      int opset,
      Map<String, Object> attributes,
      List<@Nullable Edge> inputs,
      List<@Nullable Edge> outputs) {
    this.name = name;
    this.operator = operator;
    this.opset = opset;
    this.attributes = attributes;
    this.inputs = inputs;
    this.outputs = outputs;
    Set<Edge> read = new LinkedHashSet<>(given(inputs));
    subgraphs().forEach(graph -> read.addAll(graph.captures));
    this.reads = List.copyOf(read);
  }

  private static List<Edge> given(List<@Nullable Edge> edges) {
    List<Edge> given = new ArrayList<>(edges.size());
    for (Edge edge : edges) {
      if (edge != null) {
        given.add(edge);
      }
    }
    return given;
  }

  public List<Edge> writes() {
    return given(outputs);
  }

  public List<Graph> subgraphs() {
    return attributes.values().stream()
        .filter(Graph.class::isInstance)
        .map(Graph.class::cast)
        .toList();
  }

  public Node withSubgraphs(UnaryOperator<Graph> change) {
    Map<String, Object> changed = new HashMap<>(attributes);
    changed.replaceAll((key, value) -> value instanceof Graph graph ? change.apply(graph) : value);
    return subgraphs().isEmpty() ? this : new Node(name, operator, opset, changed, inputs, outputs);
  }

  public @Nullable Edge input(int position) {
    return position >= 0 && position < inputs.size() ? inputs.get(position) : null;
  }

  /**
   * The numbers of an attribute, or of an input with that name that the file gives. Null if there
   * are none.
   */
  public long @Nullable [] fixedInts(String argument) {
    Edge edge = input(operator.position(argument));
    Value fixed = edge == null ? null : edge.fixed();
    Known known = fixed == null ? null : fixed.known();
    return known != null
        ? known.longs()
        : edge == null && attributes.get(argument) instanceof long[] values ? values : null;
  }

  @Override
  public String toString() {
    return operator.name + " \"" + name + '"';
  }
}
