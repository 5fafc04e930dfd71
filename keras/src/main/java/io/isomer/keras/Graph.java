package io.isomer.keras;

import io.isomer.Tensor;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls between some inputs and outputs. */
final class Graph {
  /** As they were given: a KerasTensor, or lists and maps of them. */
  final Object inputTree;

  final Object outputTree;
  final List<KerasTensor> inputs;
  final List<KerasTensor> outputs;

  /** In the order in which they run. */
  final List<Node> nodes;

  /** With the inputs and the operations, in Keras's order, which numbers them in a weights file. */
  final List<Layer> layers;

  Graph(Object inputTree, Object outputTree) {
    this.inputTree = inputTree;
    this.outputTree = outputTree;
    this.inputs = Trees.leaves(inputTree, KerasTensor.class);
    this.outputs = Trees.leaves(outputTree, KerasTensor.class);
    if (inputs.isEmpty() || outputs.isEmpty() || Set.copyOf(inputs).size() < inputs.size()) {
      throw new IllegalArgumentException("a model needs inputs, each of them once, and outputs");
    }
    Map<Layer, Integer> met = new HashMap<>();
    List<Node> finished = search(met);
    // A depth is the longest way to an output. A shared layer has that of its deepest call.
    Map<Node, Integer> depths = new LinkedHashMap<>();
    Map<Layer, Integer> layerDepths = new HashMap<>();
    for (int i = finished.size() - 1; i >= 0; i--) {
      Node node = finished.get(i);
      int depth = layerDepths.merge(node.layer, depths.getOrDefault(node, 0), Math::max);
      depths.put(node, depth);
      node.inputs.forEach(input -> depths.merge(input.node, depth + 1, Math::max));
    }
    for (KerasTensor input : inputs) {
      if (!input.node.isInput()) {
        throw new IllegalArgumentException(
            "an input of a model must come from Layers.input, not from " + input.layer());
      }
      depths.putIfAbsent(input.node, 0);
      layerDepths.putIfAbsent(input.layer(), 0);
    }
    this.nodes =
        depths.keySet().stream()
            .sorted(Comparator.comparing(node -> -depths.getOrDefault(node, 0)))
            .toList();
    this.layers =
        nodes.stream()
            .map(node -> node.layer)
            .distinct()
            .sorted(
                Comparator.<Layer>comparingInt(layer -> -layerDepths.getOrDefault(layer, 0))
                    .thenComparing(layer -> met.getOrDefault(layer, -1)))
            .toList();
    Layer.nameApart(layers);
  }

  /**
   * Depth first from the outputs. Numbers the layers as it meets them, and lists each node after
   * its inputs.
   */
  private List<Node> search(Map<Layer, Integer> met) {
    record Visit(@Nullable Node node, Iterator<KerasTensor> left) {}
    List<Node> finished = new ArrayList<>();
    Set<Node> seen = new HashSet<>();
    Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(null, outputs.iterator())));
    while (!path.isEmpty()) {
      Visit visit = path.element();
      if (!visit.left.hasNext()) {
        Optional.ofNullable(path.pop().node).ifPresent(finished::add);
        continue;
      }
      KerasTensor x = visit.left.next();
      if (x.node.isInput() && !inputs.contains(x)) {
        throw new IllegalArgumentException(
            "an output depends on the input " + x + ", which is not among the model's");
      } else if (seen.add(x.node)) {
        met.putIfAbsent(x.layer(), met.size());
        path.push(new Visit(x.node, x.node.inputs.iterator()));
      }
    }
    return finished;
  }

  /** The keys of a dictionary of tensors, or else the names of their layers. */
  static List<String> names(Object tree) {
    List<KerasTensor> tensors = Trees.leaves(tree, KerasTensor.class);
    if (tree instanceof Map<?, ?> map && map.size() == tensors.size()) {
      return Trees.object(map).keySet().stream().sorted().toList();
    }
    Map<Layer, Integer> counts = new HashMap<>();
    return tensors.stream()
        .map(x -> x.layer().name() + suffix(":", counts.merge(x.layer(), 1, Integer::sum) - 1))
        .toList();
  }

  private static String suffix(String mark, int number) {
    return number == 0 ? "" : mark + number;
  }

  /** The formula of a model. */
  Tensor run(Call call) {
    Pass pass = call.pass;
    List<Tensor> given = call.inputs(inputs.size(), inputs.size());
    Map<KerasTensor, Tensor> values = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      Tensor mask = call.mask(i);
      values.put(
          inputs.get(i),
          call.withMask(
              conformed(inputs.get(i), given.get(i)),
              mask != null ? mask : call.maskOf(given.get(i))));
    }
    Function<KerasTensor, Tensor> value = x -> Objects.requireNonNull(values.get(x));
    String prefix = pass.prefix;
    Map<Layer, Integer> calls = new HashMap<>();
    for (Node node : nodes) {
      if (!node.isInput()) {
        String name =
            prefix + node.layer.name() + suffix("@", calls.merge(node.layer, 1, Integer::sum) - 1);
        pass.prefix = name + "/";
        List<Tensor> results = node.run(pass, value);
        for (int i = 0; i < node.outputs.size(); i++) {
          values.put(node.outputs.get(i), results.get(i));
          if (pass.recorded != null) {
            pass.recorded.put(name + suffix(":", i), results.get(i));
          }
        }
      }
    }
    pass.prefix = prefix;
    call.alsoReturn(outputs.stream().skip(1).map(value).toList());
    return value.apply(outputs.get(0));
  }

  /**
   * As in Keras, an input is cast, may gain or lose a last axis of length 1, and has any batch
   * size.
   */
  private static Tensor conformed(KerasTensor declared, Tensor given) {
    long[] dims = declared.shape().asArray();
    Tensor x = given;
    if (x.rank() == dims.length + 1 && Dims.dim(x, -1) == 1) {
      x = x.reshape(Dims.between(x, 0, -1));
    } else if (x.rank() == dims.length - 1 && dims[x.rank()] == 1) {
      x = Dims.extended(x, dims.length);
    }
    long[] found = Dims.of(x);
    if (found.length != dims.length
        || IntStream.range(1, dims.length).anyMatch(i -> dims[i] >= 0 && dims[i] != found[i])) {
      throw new IllegalArgumentException(
          "the input \""
              + Names.printable(declared.layer().name())
              + "\" must have the shape "
              + KerasTensor.describe(declared.shape())
              + ", but has "
              + KerasTensor.describe(given.shape()));
    }
    return Dims.as(x, declared.dtype());
  }
}
