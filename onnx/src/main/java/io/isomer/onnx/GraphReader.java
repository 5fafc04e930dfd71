package io.isomer.onnx;

import io.isomer.onnx.internal.graph.Constant;
import io.isomer.onnx.internal.graph.Edge;
import io.isomer.onnx.internal.graph.Graph;
import io.isomer.onnx.internal.graph.Known;
import io.isomer.onnx.internal.graph.Node;
import io.isomer.onnx.internal.graph.Operator;
import io.isomer.onnx.internal.ops.Catalog;
import io.isomer.onnx.internal.proto.DataFiles;
import io.isomer.onnx.internal.proto.Message;
import io.isomer.onnx.internal.proto.StoredTensor;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a graph of a model's messages. It inlines functions, and collects all that is wrong. */
final class GraphReader {
  private static final int FIRST_OPSET = 1;
  private static final int LAST_OPSET = 26;

  /** They bound the work that a small file can ask for, by functions that call functions. */
  private static final int MAX_NODES = 1_000_000;

  private static final int MAX_DEPTH = 64;

  /** For each problem, what has it. */
  final Map<String, List<String>> problems = new LinkedHashMap<>();

  final Map<Message, Constant> constants = new LinkedHashMap<>();

  /** The edges that constants give, and whether each is an initializer. */
  final Map<Edge, Boolean> constantEdges = new LinkedHashMap<>();

  private final Message model;
  private final Map<String, Message> functions = new HashMap<>();

  private int nodes;

  /**
   * Where names are looked up.
   *
   * @param arguments the attributes of the function that is being inlined
   */
  private record Context(
      @Nullable Context outer,
      Map<String, @Nullable Edge> edges,
      Map<String, Integer> opsets,
      Map<String, Object> arguments,
      int depth) {
    @Nullable Edge find(String name) {
      if (name.isEmpty() || edges.containsKey(name)) {
        return edges.get(name);
      } else if (outer == null) {
        throw new IllegalArgumentException("nothing gives the value \"" + name + '"');
      }
      return outer.find(name);
    }

    Edge declare(String name) {
      Edge edge = new Edge(name);
      if (edges.put(name, edge) != null) {
        throw new IllegalArgumentException("two values are named \"" + name + '"');
      }
      return edge;
    }
  }

  /** Unlike other problems, it ends the reading. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooLarge() {
      super(
          "it has more than "
              + MAX_NODES
              + " nodes, or its graphs and functions call themselves or nest more than "
              + MAX_DEPTH
              + " deep");
    }
  }

  GraphReader(Message model, Path file) {
    this.model = model;
    model
        .messages(25)
        .forEach(
            function ->
                functions.put(
                    qualified(function.text(10), function.text(1)) + ":" + function.text(13),
                    function));
    DataFiles files = new DataFiles(file);
    for (Message tensor : model.tensors()) {
      try {
        constants.put(tensor, new Constant(new StoredTensor(tensor, files)));
      } catch (IllegalArgumentException | IOException e) {
        report(String.valueOf(e.getMessage()), "tensor \"" + tensor.text(8) + '"');
      }
    }
  }

  void report(String problem, String subject) {
    problems.computeIfAbsent(problem, unused -> new ArrayList<>()).add(subject);
  }

  private static String domain(String domain) {
    return domain.equals("ai.onnx") ? "" : domain;
  }

  private static String qualified(String domain, String name) {
    return domain(domain).isEmpty() ? name : domain + "." + name;
  }

  private static Map<String, Integer> opsets(
      List<Message> imports, Map<String, Integer> inherited) {
    Map<String, Integer> opsets = new HashMap<>(inherited);
    imports.forEach(each -> opsets.put(domain(each.text(1)), Math.toIntExact(each.integer(2))));
    int version = opsets.getOrDefault("", FIRST_OPSET);
    if (version < FIRST_OPSET || version > LAST_OPSET) {
      throw new IllegalArgumentException(
          "it has opset "
              + version
              + ", and only "
              + FIRST_OPSET
              + " to "
              + LAST_OPSET
              + " are supported; convert it with onnx.version_converter");
    }
    return opsets;
  }

  Graph read() {
    Graph graph =
        graph(
            model.message(7),
            new Context(null, Map.of(), opsets(model.messages(8), Map.of()), Map.of(), 0));
    if (problems.isEmpty()) {
      graph.captures.forEach(
          edge -> report("a constant has no tensor", "value \"" + edge.name + '"'));
    }
    return graph;
  }

  private Graph graph(Message graph, Context outer) {
    Context context =
        new Context(outer, new HashMap<>(), outer.opsets, outer.arguments, outer.depth + 1);
    if (graph.has(15)) {
      report("sparse initializers are not supported", "graph \"" + graph.text(2) + '"');
    }
    graph
        .messages(5)
        .forEach(tensor -> give(context.declare(tensor.text(8)), constants.get(tensor), true));
    Set<String> weights = Set.copyOf(context.edges.keySet());
    List<Edge> inputs =
        graph.messages(11).stream()
            .map(input -> input.text(1))
            .filter(name -> !weights.contains(name))
            .map(context::declare)
            .toList();
    List<Node> all = new ArrayList<>();
    addNodes(graph.messages(1), context, all);
    List<Edge> outputs = new ArrayList<>();
    List<@Nullable TensorType> declared = new ArrayList<>();
    for (Message output : graph.messages(12)) {
      TensorInfo info = TensorInfo.of(output);
      outputs.add(
          Optional.ofNullable(context.find(info.name()))
              .orElseThrow(() -> new IllegalArgumentException("an output has no name")));
      long[] dims = info.dims() == null ? new long[0] : info.shape().asArray();
      declared.add(
          info.dtype() == null
              ? null
              : TensorType.of(
                  info.dtype(), Arrays.stream(dims).map(dim -> Math.max(0, dim)).toArray()));
    }
    return new Graph(inputs, all, outputs, declared);
  }

  private void give(Edge edge, @Nullable Constant constant, boolean isInitializer) {
    if (constant != null) {
      edge.constant = constant;
      constantEdges.put(edge, isInitializer);
    }
  }

  /** Constants are found first, since a node may come before those that it reads. */
  private void addNodes(List<Message> messages, Context context, List<Node> all) {
    nodes += messages.size() + 1;
    if (nodes > MAX_NODES || context.depth > MAX_DEPTH) {
      throw new TooLarge();
    }
    messages.forEach(
        node -> node.texts(2).stream().filter(name -> !name.isEmpty()).forEach(context::declare));
    for (boolean constant : List.of(true, false)) {
      for (Message node : messages) {
        String type = qualified(node.text(7), node.text(4));
        if (type.equals("Constant") == constant) {
          String name = node.text(3).isEmpty() ? String.join(",", node.texts(2)) : node.text(3);
          try {
            addNode(node, type, name, context, all);
          } catch (IllegalArgumentException e) {
            report(type + ": " + e.getMessage(), "node \"" + name + '"');
          }
        }
      }
    }
  }

  private void addNode(Message node, String type, String name, Context context, List<Node> all) {
    List<@Nullable Edge> inputs = edges(node.texts(1), context);
    List<@Nullable Edge> outputs = edges(node.texts(2), context);
    while (!type.equals("Split") && !outputs.isEmpty() && outputs.get(outputs.size() - 1) == null) {
      outputs.remove(outputs.size() - 1);
    }
    Map<String, Object> attributes = attributes(node.messages(5), context);
    int opset = context.opsets.getOrDefault(domain(node.text(7)), 1);
    Message function = functions.get(type + ":" + node.text(8));
    Operator operator = Catalog.TABLE.find(type, opset);
    if (type.equals("Constant")) {
      constant(attributes, outputs);
    } else if (function != null) {
      inline(function, name, inputs, outputs, attributes, context, all);
    } else if (operator == null) {
      throw new IllegalArgumentException("the operator is not supported");
    } else if (domain(node.text(7)).isEmpty() && !context.opsets.containsKey("")) {
      throw new IllegalArgumentException("the model imports no opset for it");
    } else {
      all.add(
          new Node(
              name,
              operator,
              opset,
              operator.complete(inputs, outputs.size(), attributes),
              inputs,
              outputs));
    }
  }

  private static List<@Nullable Edge> edges(List<String> names, Context context) {
    List<@Nullable Edge> edges = new ArrayList<>();
    names.forEach(name -> edges.add(context.find(name)));
    return edges;
  }

  private Map<String, Object> attributes(List<Message> messages, Context context) {
    Map<String, Object> attributes = new HashMap<>();
    for (Message attribute : messages) {
      Object value =
          attribute.has(21)
              ? context.arguments.get(attribute.text(21))
              : switch ((int) attribute.integer(20)) {
                case 1 -> new double[] {Float.intBitsToFloat((int) attribute.integer(2))};
                case 2 -> new long[] {attribute.integer(3)};
                case 3 -> List.of(attribute.text(4));
                case 4 ->
                    constants.containsKey(attribute.message(5))
                        ? constants.get(attribute.message(5))
                        : List.of();
                case 5 -> graph(attribute.message(6), context);
                case 6 -> attribute.floats(7);
                case 7 -> attribute.integers(8);
                case 8 -> attribute.texts(9);
                case 13 -> List.of("a type");
                default ->
                    throw new IllegalArgumentException(
                        "the type of the attribute " + attribute.text(1) + " is not supported");
              };
      if (value != null) {
        attributes.put(attribute.text(1), value);
      }
    }
    return attributes;
  }

  private void constant(Map<String, Object> attributes, List<@Nullable Edge> outputs) {
    Edge edge = outputs.size() == 1 ? outputs.get(0) : null;
    if (edge == null || attributes.size() != 1) {
      throw new IllegalArgumentException("it needs one value and one output");
    }
    Map.Entry<String, Object> only = attributes.entrySet().iterator().next();
    Object value = only.getValue();
    if (only.getKey().equals("value")) {
      give(edge, value instanceof Constant constant ? constant : null, false);
    } else if (only.getKey().matches("value_(int|float)s?")
        && (value instanceof long[] || value instanceof double[])) {
      Known known = value instanceof long[] ints ? Known.of(ints) : Known.of((double[]) value);
      edge.literal = only.getKey().endsWith("s") ? known : known.asScalar();
    } else {
      throw new IllegalArgumentException("the attribute " + only.getKey() + " is not supported");
    }
  }

  private void inline(
      Message function,
      String name,
      List<@Nullable Edge> inputs,
      List<@Nullable Edge> outputs,
      Map<String, Object> attributes,
      Context caller,
      List<Node> all) {
    Map<String, Object> arguments = attributes(function.messages(11), caller);
    for (String attribute : attributes.keySet()) {
      if (!arguments.containsKey(attribute) && !function.texts(6).contains(attribute)) {
        throw new IllegalArgumentException("unknown attribute " + attribute);
      }
    }
    arguments.putAll(attributes);
    List<String> parameters = function.texts(4);
    List<String> results = function.texts(5);
    if (inputs.size() > parameters.size() || outputs.size() > results.size()) {
      throw new IllegalArgumentException("it has more inputs or outputs than its function");
    }
    Context context =
        new Context(
            null,
            new HashMap<>(),
            opsets(function.messages(9), caller.opsets),
            arguments,
            caller.depth + 1);
    for (int i = 0; i < parameters.size(); i++) {
      context.edges.put(parameters.get(i), i < inputs.size() ? inputs.get(i) : null);
    }
    addNodes(function.messages(7), context, all);
    Operator identity = Objects.requireNonNull(Catalog.TABLE.find("Identity", LAST_OPSET));
    for (int i = 0; i < outputs.size(); i++) {
      all.add(
          new Node(
              name,
              identity,
              LAST_OPSET,
              Map.of(),
              edges(results.subList(i, i + 1), context),
              outputs.subList(i, i + 1)));
    }
  }
}
