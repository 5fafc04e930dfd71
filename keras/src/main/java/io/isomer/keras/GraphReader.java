package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Signature;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.layers.Catalog;
import io.isomer.keras.internal.layers.Operations;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Builds layers and models from their JSON. It notes each problem and goes on, so that one message
 * can name them all.
 */
final class GraphReader {
  /** The options that may hold layers. */
  private static final Pattern HOLDERS =
      Pattern.compile("(backward_)?layer|layers|cells?|(recurrent_)?activation");

  final List<String> problems = new ArrayList<>();

  /** The layers whose weights are not known. */
  final Set<Layer> broken = new HashSet<>();

  /** Each has its layers in the file's order. */
  final List<Model> models = new ArrayList<>();

  private final Backend k;
  private final boolean keras2;
  private final Map<Object, Layer> shared = new HashMap<>();

  GraphReader(Backend k, boolean keras2) {
    this.k = k;
    this.keras2 = keras2;
  }

  Model root(@Nullable Object json) {
    if (!(layer(json) instanceof Model model)) {
      ModelReader.requireNone(problems);
      throw new IllegalArgumentException(
          Serialized.config(json).className().equals("Sequential")
              ? "its Sequential was never built, so it has no input shape; start it with keras.Input"
              : "it holds a layer, not a model");
    }
    return model;
  }

  private Layer layer(@Nullable Object json) {
    Object id = Trees.at(json, "shared_object_id");
    Layer layer = id == null ? null : shared.get(id);
    if (layer == null) {
      layer = newLayer(json);
      if (id != null) {
        shared.put(id, layer);
      }
    }
    return layer;
  }

  private Layer newLayer(@Nullable Object json) {
    Config head = Serialized.head(json);
    Object options = Trees.at(json, "config");
    boolean keras = head.module().isEmpty() || head.module().matches("(tf_)?keras(\\..*)?");
    if (Trees.at(options, "input_layers") != null && Trees.at(options, "layers") != null && keras) {
      return model(
          new Wiring(Trees.array(Trees.at(options, "layers"))).graph(options), false, json);
    } else if (head.className().equals("Sequential") && keras) {
      // Before Keras 2.2.3, the config was the list of layers.
      List<@Nullable Object> layers =
          Trees.array(options instanceof List ? options : Trees.at(options, "layers"));
      Layer input = sequentialInput(json, layers);
      if (input != null) {
        return model(chain(input, layers), true, json);
      }
    }
    Config config = head;
    for (Map.Entry<String, @Nullable Object> option : Trees.object(options).entrySet()) {
      config =
          config.with(
              option.getKey(),
              HOLDERS.matcher(option.getKey()).matches()
                  ? layers(option.getValue())
                  : Serialized.value(option.getValue()));
    }
    return plainLayer(Operations.isOne(config) ? config : dated(config, json));
  }

  /** Isomer marks a layer from Keras 2 beside its options, where Keras does not look. */
  private Config dated(Config config, @Nullable Object json) {
    return keras2 || Boolean.TRUE.equals(Trees.at(json, Catalog.KERAS_2))
        ? config.with(Catalog.KERAS_2, true)
        : config;
  }

  private @Nullable Object layers(@Nullable Object json) {
    if (json instanceof List<?> list) {
      return list.stream().map(this::layers).toList();
    }
    return json instanceof Map && Serialized.value(json) instanceof Config
        ? layer(json)
        : Serialized.value(json);
  }

  private Layer plainLayer(Config stored) {
    String label = stored.get("name") + " (" + stored.className() + "): ";
    try {
      Config config = keras2 || stored.module().isEmpty() ? Keras2.layer(stored, keras2) : stored;
      if (config.className().equals("Lambda") && !config.module().equals(Table.USERS)) {
        throw new IllegalArgumentException(
            "it holds Python code, which is never run; write it as a layer or with keras.ops");
      }
      Table.Entry<Kind> entry =
          Operations.isOne(config) ? Operations.entry(config) : Catalog.LAYERS.entry(config);
      List<String> own = entry.signature().get().problems(config);
      own.forEach(problem -> problems.add(label + problem));
      Layer layer = new Layer(entry, config, List.of());
      if (!own.isEmpty()
          || Trees.leaves(config.options(), Layer.class).stream().anyMatch(broken::contains)) {
        broken.add(layer);
      }
      return layer;
    } catch (IllegalArgumentException e) {
      problems.add(
          label
              + e.getMessage()
              + (String.valueOf(e.getMessage()).startsWith("unknown layer")
                  ? "; Layers.register adds one"
                      + (!keras2 && stored.module().isEmpty()
                          ? ". A model with keras.ops must be saved as .keras, not as .h5"
                          : "")
                  : ""));
      Signature any = new Signature("*", Map.of());
      Layer standIn =
          new Layer(
              new Table.Entry<>(
                  stored.className(), Table.USERS, () -> any, Kind.dropsMask(Call::input)),
              Config.of("").with("name", Objects.toString(stored.get("name"), null)),
              List.of());
      broken.add(standIn);
      return standIn;
    }
  }

  private record Ordered(Graph graph, List<Layer> layers) {}

  private Model model(Ordered ordered, boolean sequential, @Nullable Object json) {
    Config options =
        Config.of("")
            .with("name", Trees.at(json, "config", "name"))
            .with("trainable", !Boolean.FALSE.equals(Trees.at(json, "config", "trainable")));
    Model model = new Model(ordered.graph, sequential, dated(options, json));
    model.order(ordered.layers);
    models.add(model);
    if (ordered.layers.stream().anyMatch(broken::contains)) {
      broken.add(model);
    }
    return model;
  }

  /**
   * Takes the input off the list, or else makes one from the shape that the model was built for.
   */
  private @Nullable Layer sequentialInput(@Nullable Object json, List<@Nullable Object> layers) {
    Object first = layers.isEmpty() ? null : layers.get(0);
    if ("InputLayer".equals(Trees.at(first, "class_name"))) {
      return layer(layers.remove(0));
    }
    Object shape =
        Stream.of(
                Trees.at(first, "config", "batch_input_shape"),
                Trees.at(json, "config", "build_input_shape"),
                Trees.at(json, "build_config", "input_shape"))
            .map(Serialized::value)
            .filter(List.class::isInstance)
            .findFirst()
            .orElse(null);
    return shape == null ? null : Layers.of("InputLayer", Map.of("batch_shape", shape));
  }

  private Ordered chain(Layer input, List<@Nullable Object> jsons) {
    KerasTensor start = Node.input(k, input);
    List<Layer> layers = new ArrayList<>(List.of(input));
    Node last = start.node;
    for (Object json : jsons) {
      layers.add(layer(json));
      KerasTensor x = output(last, 0, null, Trees.at(json, "build_config", "input_shape"));
      last = connected(new Node(layers.get(layers.size() - 1), List.of(x), Map.of()));
    }
    return new Ordered(
        new Graph(start, last.outputs.size() > 1 ? last.outputs : output(last, 0, null, null)),
        layers);
  }

  /** A call that fails has no outputs. */
  private Node connected(Node node) {
    if (broken.contains(node.layer) || node.inputs.stream().anyMatch(x -> x.shape().isUnknown())) {
      broken.add(node.layer);
      return node;
    }
    try {
      node.connect();
      if (keras2 && !node.layer.isOperation()) {
        node.needsKeras2 = MaskNodes.differs(node);
        node.outputs.get(0).mask = MaskNodes.after(node);
      }
      return node;
    } catch (IllegalArgumentException e) {
      problems.add(String.valueOf(e.getMessage()));
      broken.add(node.layer);
      return node;
    }
  }

  /** After a call that failed, the shape that the file recorded lets later layers be checked. */
  private KerasTensor output(
      Node node, long index, @Nullable Object dtype, @Nullable Object shape) {
    if (!node.outputs.isEmpty()) {
      if (index < 0 || index >= node.outputs.size()) {
        throw new IllegalArgumentException(
            "its graph is damaged: " + node.layer + " has no output " + index);
      }
      return node.outputs.get((int) index);
    }
    Shape known =
        shape instanceof List<?> dims && dims.stream().noneMatch(List.class::isInstance)
            ? Shape.of(dims.stream().mapToLong(dim -> dim instanceof Long n ? n : -1).toArray())
            : Shape.unknown();
    return new KerasTensor(
        k, node, 0, dtype instanceof String name ? DType.of(name) : DType.FLOAT32, known);
  }

  /** Connects the calls of a functional model, each as soon as those that it needs are. */
  private final class Wiring {
    private record Pending(List<Object> key, Layer layer, Object call) {}

    private final Map<String, Layer> byName = new LinkedHashMap<>();
    private final Map<List<Object>, Node> done = new HashMap<>();
    private final Deque<Pending> ready = new ArrayDeque<>();

    Wiring(List<@Nullable Object> jsons) {
      for (Object stored : jsons) {
        Object json = keras2 ? TensorFlowFunctions.asOperation(stored) : stored;
        Layer layer = layer(json);
        String name =
            String.valueOf(Objects.requireNonNullElse(Trees.at(json, "name"), layer.name()));
        byName.put(name, layer);
        if (layer.is("InputLayer")) {
          done.put(List.of(name, 0L), Node.input(k, layer).node);
        }
        List<@Nullable Object> calls = Trees.array(Trees.at(json, "inbound_nodes"));
        for (int i = 0; i < calls.size(); i++) {
          Object call =
              calls.get(i) instanceof List<?> old
                  ? Keras2.call(old)
                  : Serialized.value(calls.get(i));
          ready.add(new Pending(List.of(name, (long) i), layer, Trees.object(call)));
        }
      }
    }

    Ordered graph(@Nullable Object options) {
      Map<List<Object>, List<Pending>> waiting = new HashMap<>();
      for (Pending next = ready.poll(); next != null; next = ready.poll()) {
        Optional<List<Object>> missing =
            Trees.leaves(next.call, Config.class).stream()
                .filter(Serialized::isTensor)
                .map(tensor -> key(tensor.list("keras_history"), false))
                .filter(key -> !done.containsKey(key))
                .findFirst();
        if (missing.isPresent()) {
          waiting.computeIfAbsent(missing.get(), key -> new ArrayList<>()).add(next);
        } else {
          done.put(next.key, connected(node(next)));
          ready.addAll(waiting.getOrDefault(next.key, List.of()));
        }
      }
      Graph graph =
          new Graph(
              ends(Trees.at(options, "input_layers")), ends(Trees.at(options, "output_layers")));
      return new Ordered(graph, List.copyOf(byName.values()));
    }

    private Node node(Pending pending) {
      Object call =
          Trees.map(
              pending.call,
              leaf ->
                  leaf instanceof Config x && Serialized.isTensor(x)
                      ? tensor(x.list("keras_history"), false, x)
                      : leaf);
      Map<String, @Nullable Object> keywords = Trees.object(Trees.at(call, "kwargs"));
      Object inputs = Trees.at(call, Keras2.INPUTS);
      List<@Nullable Object> arguments =
          inputs == null
              ? Trees.array(Trees.at(call, "args"))
              : pending.layer.arguments(Trees.leaves(inputs, KerasTensor.class), keywords);
      if (keras2 && !pending.layer.isOperation()) {
        MaskNodes.pass(pending.layer, arguments, keywords);
        if (Boolean.TRUE.equals(keywords.get("training"))) {
          problems.add(
              pending.layer
                  + ": it is called with training=True, which Keras 2 obeys in predict too; save the model without that");
        }
      }
      return new Node(pending.layer, arguments, keywords);
    }

    /**
     * A nested model counts its own graph as its call 0: in Keras 2 always, and in Keras 3 among
     * the outputs.
     */
    private List<Object> key(List<? extends @Nullable Object> history, boolean isEnd) {
      if (history.size() < 3
          || !(history.get(0) instanceof String name)
          || !(history.get(1) instanceof Long call)) {
        throw new IllegalArgumentException("its graph is damaged: " + history + " names no tensor");
      }
      boolean fromOne =
          byName.get(name) instanceof Model model
              && (keras2 || (isEnd && model.className().equals("Functional")));
      return List.of(name, fromOne ? Math.max(0, call - 1) : call);
    }

    private KerasTensor tensor(
        List<? extends @Nullable Object> history, boolean isEnd, Config recorded) {
      Node node = done.get(key(history, isEnd));
      if (node == null || !(history.get(2) instanceof Long index)) {
        throw new IllegalArgumentException(
            "its graph is damaged: nothing computes " + history + ", or it has a loop");
      }
      return output(node, index, recorded.get("dtype"), recorded.get("shape"));
    }

    private Object ends(@Nullable Object json) {
      if (json instanceof Map) {
        return Trees.mapValues(json, this::ends);
      }
      List<@Nullable Object> list = Trees.array(json);
      return !list.isEmpty() && list.get(0) instanceof String
          ? tensor(list, true, Config.of(""))
          : list.stream().map(this::ends).toList();
    }
  }
}
