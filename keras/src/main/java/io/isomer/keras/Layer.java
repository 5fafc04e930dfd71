package io.isomer.keras;

import io.isomer.Tensor;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Policy;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.layers.Catalog;
import io.isomer.keras.internal.layers.Operations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A configuration, a formula and the weights that the formula asks for. {@link Layers} makes them.
 * Applied twice, a layer shares its weights between the calls.
 */
public sealed class Layer permits Model {
  /** It bounds the work that a small file can ask for, by models that call models. */
  private static final long MAX_CALLS = 100_000;

  final Map<String, Weight> weights = new LinkedHashMap<>();

  /** By where a file has their weights. */
  final Map<String, Layer> sublayers = new LinkedHashMap<>();

  /** The calls of layers in one call of this. */
  final long calls;

  private final Table.Entry<Kind> entry;
  private final Table.Bound<Kind> bound;
  private final Policy policy;
  private String name;
  private boolean namedByUser;
  private volatile boolean trainable;
  private @Nullable Node firstCall;

  Layer(Table.Entry<Kind> entry, Config config, List<Layer> called) {
    this.entry = entry;
    this.bound = entry.bind(entry.value().prepare().apply(config));
    this.policy = Policy.of(isOperation() || is("InputLayer") ? null : config.get("dtype"));
    this.namedByUser = config.has("name");
    this.name = namedByUser ? config.text("name") : Names.snakeCase(className());
    this.trainable = !config.has("trainable") || config.flag("trainable");
    this.calls =
        1 + Stream.concat(called.stream(), held().stream()).mapToLong(layer -> layer.calls).sum();
    if (calls > MAX_CALLS) {
      throw new IllegalArgumentException("it calls layers more than " + MAX_CALLS + " times");
    }
  }

  /** Its class in Keras, such as "Dense". */
  public String className() {
    return bound.config().className();
  }

  /** Its name. One that was not given is its class, with a number that sets it apart in a model. */
  public String name() {
    return name;
  }

  /** Gives it a name, and returns it. */
  public Layer named(String newName) {
    name = Objects.requireNonNull(newName, "the name is null");
    namedByUser = true;
    return this;
  }

  /** Its options, with their defaults. */
  public Config config() {
    return bound.config();
  }

  /**
   * A new layer with one option changed, and no weights yet.
   *
   * @param option an argument of the class in Keras, such as "padding" or "kernel_regularizer"
   * @throws IllegalArgumentException if the class has no such option
   */
  public Layer with(String option, @Nullable Object value) {
    Config changed = given().with("name", namedByUser ? name : null);
    for (String cells : List.of("cell", "cells")) {
      if (changed.has(cells)) {
        changed =
            changed.with(
                cells,
                Trees.map(changed.get(cells), cell -> ((Layer) cell).with("trainable", trainable)));
      }
    }
    return Layers.of(changed.with(option, value));
  }

  /** Whether it is not frozen. */
  public boolean trainable() {
    return trainable;
  }

  /**
   * Freezes it and the layers inside, or thaws them. Frozen batch normalization runs as in
   * inference.
   */
  public void setTrainable(boolean newValue) {
    trainable = newValue;
    Stream.concat(inside().values().stream(), held().stream())
        .distinct()
        .forEach(layer -> layer.setTrainable(newValue));
  }

  /**
   * Its weights and those of the layers inside, in Keras's order. It has none until it is applied.
   */
  public List<Weight> weights() {
    return paths().keySet().stream().flatMap(layer -> layer.ownWeights().stream()).toList();
  }

  /** The weights, and what stateful layers remember. */
  List<Weight> variables() {
    return paths().keySet().stream().flatMap(layer -> layer.weights.values().stream()).toList();
  }

  /** The {@link #weights} that an optimizer changes. */
  public List<Weight> trainableWeights() {
    if (isFromKeras2()) {
      return Keras2.weights(this).trainable();
    }
    return trainable ? weights().stream().filter(Weight::trainable).toList() : List.of();
  }

  /** The number of elements in its {@link #weights}. */
  public long countParams() {
    return weights().stream().mapToLong(weight -> weight.type.size()).sum();
  }

  /** The output of its first call in a graph, from which a new model can branch off. */
  public KerasTensor output() {
    if (firstCall == null) {
      throw new IllegalStateException(this + " has not been applied yet");
    }
    return firstCall.outputs.get(0);
  }

  /**
   * Calls it in a graph: attention takes the query, the value and the key, and an RNN its input and
   * first states.
   */
  public KerasTensor apply(KerasTensor... inputs) {
    List<KerasTensor> outputs = apply(List.of(inputs), Map.of());
    if (outputs.size() != 1) {
      throw new IllegalArgumentException(
          this + " has " + outputs.size() + " outputs; call apply(List, Map) to get them");
    }
    return outputs.get(0);
  }

  /**
   * Calls it in a graph, and returns all its outputs.
   *
   * @param keywords more arguments of its call in Keras, such as use_causal_mask
   */
  public List<KerasTensor> apply(List<KerasTensor> inputs, Map<String, ?> keywords) {
    if (inputs.isEmpty()) {
      throw new IllegalArgumentException(this + " needs an input");
    }
    Map<String, @Nullable Object> named = Trees.object(Config.plain(keywords));
    List<@Nullable Object> arguments = arguments(inputs, named);
    MaskNodes.pass(this, arguments, named);
    Node node = new Node(this, arguments, named).connect();
    node.outputs.get(0).mask = MaskNodes.after(node);
    return List.copyOf(node.outputs);
  }

  /** The positional arguments that a list of inputs stands for. It may add keywords. */
  List<@Nullable Object> arguments(
      List<KerasTensor> inputs, Map<String, @Nullable Object> keywords) {
    List<String> parameters = parameters();
    if (parameters.contains("initial_state") && inputs.size() > 1) {
      keywords.put("initial_state", inputs.subList(1, inputs.size()));
      return List.of(inputs.get(0));
    }
    return parameters.contains("query") ? Trees.array(inputs) : List.of(Trees.single(inputs));
  }

  List<Tensor> run(
      Pass pass, List<@Nullable Object> positional, Map<String, @Nullable Object> keywords) {
    Kind kind = bound.value();
    boolean frozen = pass.frozen;
    try {
      pass.frozen |= isFromKeras2() && Boolean.FALSE.equals(keywords.get("training"));
      Map<String, @Nullable Object> arguments = bind(positional, keywords);
      if (kind.autocasts()) {
        arguments.replaceAll((key, value) -> Trees.map(value, leaf -> cast(pass, leaf)));
      }
      Call call = new Call(this, pass, arguments, arguments.get(parameter(0)));
      List<Tensor> outputs = new ArrayList<>(List.of(kind.formula().apply(call)));
      outputs.addAll(call.moreOutputs);
      if (keepsMask() && call.maskOf(outputs.get(0)) == null) {
        call.withMask(outputs.get(0), call.mask());
      }
      Object regularizer = config().get("activity_regularizer");
      for (Tensor output : regularizer == null ? List.<Tensor>of() : outputs) {
        call.addActivityLoss(
            regularizer instanceof Config given ? given : Config.of(String.valueOf(regularizer)),
            output);
      }
      return outputs;
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException(this + ": " + e.getMessage(), e);
    } finally {
      pass.frozen = frozen;
    }
  }

  List<String> parameters() {
    return bound.value().parameters();
  }

  private String parameter(int position) {
    List<String> parameters = parameters();
    return position < parameters.size() ? parameters.get(position) : Integer.toString(position);
  }

  private Map<String, @Nullable Object> bind(
      List<@Nullable Object> positional, Map<String, @Nullable Object> keywords) {
    Map<String, @Nullable Object> arguments = new LinkedHashMap<>();
    for (Object argument : positional) {
      arguments.put(parameter(arguments.size()), argument);
    }
    arguments.putAll(keywords);
    // In Keras 3, fit and predict decide this, whatever a call says.
    arguments.remove("training");
    List<String> parameters = parameters();
    arguments.forEach(
        (argument, value) -> {
          if (!parameters.isEmpty()
              && !parameters.contains(argument)
              && !Trees.leaves(value, Object.class).isEmpty()) {
            throw new IllegalArgumentException(
                "unknown argument \"" + argument + "\"; it takes " + String.join(", ", parameters));
          }
        });
    return arguments;
  }

  private Object cast(Pass pass, Object value) {
    if (!(value instanceof Tensor x) || !x.dtype().isFloat() || x.dtype() == policy.compute()) {
      return value;
    }
    Tensor cast = x.cast(policy.compute());
    pass.masks.computeIfAbsent(cast, unused -> pass.masks.get(x));
    return cast;
  }

  /** The options to save. */
  Config given() {
    Config named = bound.given().with("name", name).without("trainable");
    return trainable || isOperation() || is("InputLayer") ? named : named.with("trainable", false);
  }

  boolean keepsMask() {
    return bound.value().keepsMask() && !(isFromKeras2() && is(Keras2.DROP_MASKS));
  }

  final boolean isFromKeras2() {
    return config().flag(Catalog.KERAS_2);
  }

  Policy policy() {
    return policy;
  }

  /** Whether it is a layer of Keras's, of a class that matches a pattern. */
  final boolean is(String classes) {
    return entry.module().equals("keras.layers") && entry.className().matches(classes);
  }

  final boolean isOperation() {
    return Operations.isOne(bound.config());
  }

  void calledIn(Node node) {
    firstCall = firstCall == null ? node : firstCall;
  }

  private List<Layer> held() {
    return Trees.leaves(config().options(), Layer.class);
  }

  Map<String, Layer> inside() {
    return sublayers;
  }

  List<Weight> ownWeights() {
    return weights.values().stream()
        .filter(weight -> !weight.isMemory())
        .sorted(Comparator.comparing(weight -> weight.isState))
        .toList();
  }

  /** Where a layer is in a weights file, and by the names of the layers on the way to it. */
  record Place(String group, String names) {}

  /** This layer and all inside it. One that is shared has the first place at which it is met. */
  Map<Layer, Place> paths() {
    Map<Layer, Place> places = new LinkedHashMap<>();
    visit(places, new Place("", ""));
    return places;
  }

  private void visit(Map<Layer, Place> places, Place place) {
    if (places.putIfAbsent(this, place) == null) {
      inside()
          .forEach(
              (key, layer) ->
                  layer.visit(
                      places, new Place(place.group + key + "/", place.names + layer.name + "/")));
    }
  }

  /** Numbers those whose names were not given, and throws if two were given the same. */
  static void nameApart(List<Layer> layers) {
    Set<String> taken = new HashSet<>();
    List<Layer> distinct = layers.stream().distinct().toList();
    for (Layer layer : distinct) {
      if (layer.namedByUser && !taken.add(layer.name)) {
        throw new IllegalArgumentException("two layers are named \"" + layer.name + '"');
      }
    }
    Names names = new Names();
    for (Layer layer : distinct) {
      while (!layer.namedByUser && !taken.add(layer.name)) {
        layer.name = names.next(Names.snakeCase(layer.className()));
      }
    }
  }

  @Override
  public String toString() {
    return Names.printable(name + " (" + className() + ")");
  }
}
