package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** One call of a layer in a graph. Its arguments are {@link Trees} with KerasTensors in them. */
final class Node {
  final Layer layer;
  final List<@Nullable Object> arguments;
  final Map<String, @Nullable Object> keywords;
  final List<KerasTensor> inputs;
  final List<KerasTensor> outputs = new ArrayList<>();

  /** Whether it is from Keras 2, and Keras 3 would treat its masks in another way. */
  boolean needsKeras2;

  Node(Layer layer, List<@Nullable Object> arguments, Map<String, @Nullable Object> keywords) {
    this.layer = layer;
    this.arguments = arguments;
    this.keywords = keywords;
    this.inputs = Trees.leaves(List.of(arguments, keywords), KerasTensor.class);
  }

  static KerasTensor input(Backend k, Layer layer) {
    Config config = layer.config();
    long[] dims =
        config.list("batch_shape").stream()
            .mapToLong(dim -> dim instanceof Long n ? n : -1)
            .toArray();
    Node node = new Node(layer, List.of(), Map.of());
    DType dtype = config.has("dtype") ? DType.of(config.text("dtype")) : DType.FLOAT32;
    node.outputs.add(new KerasTensor(k, node, 0, dtype, Shape.of(dims)));
    layer.calledIn(node);
    return node.outputs.get(0);
  }

  boolean isInput() {
    return layer.is("InputLayer");
  }

  /** Finds the outputs' types, and builds the layer if this is its first call. */
  Node connect() {
    if (inputs.isEmpty() || inputs.stream().anyMatch(x -> x.backend != inputs.get(0).backend)) {
      throw new IllegalArgumentException(layer + ": it needs inputs, all of one backend");
    }
    outputs.addAll(Probes.outputs(this));
    layer.calledIn(this);
    return this;
  }

  List<Tensor> run(Pass pass, Function<KerasTensor, Tensor> values) {
    Function<Object, @Nullable Object> fill =
        leaf ->
            leaf instanceof KerasTensor x
                ? values.apply(x)
                : Literals.isArray(leaf) ? Literals.tensor(pass.backend, (Config) leaf) : leaf;
    return layer.run(
        pass, Trees.array(Trees.map(arguments, fill)), Trees.object(Trees.map(keywords, fill)));
  }
}
