package io.isomer.keras;

import io.isomer.keras.internal.Trees;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts masks into a graph that is built in Java, as the operations that Keras would add. Those
 * count in the order of the layers, and that order decides whose weights are whose in a file.
 */
final class MaskNodes {
  private static final List<String> TAKE_MASKS = List.of("query", "value", "key");

  private MaskNodes() {}

  /** Adds the masks of the inputs to the keywords of a call, if its layer takes them. */
  static void pass(
      Layer layer, List<@Nullable Object> arguments, Map<String, @Nullable Object> keywords) {
    List<String> parameters = layer.parameters();
    boolean hasState = !Trees.leaves(keywords.get("initial_state"), KerasTensor.class).isEmpty();
    for (int i = 0; i < Math.min(arguments.size(), parameters.size()); i++) {
      String name =
          TAKE_MASKS.contains(parameters.get(i))
              ? parameters.get(i) + "_mask"
              : i == 0 && (!hasState || layer.isFromKeras2()) ? "mask" : "";
      Object masks =
          Trees.map(arguments.get(i), leaf -> leaf instanceof KerasTensor x ? x.mask : null);
      if (parameters.contains(name) && !Trees.leaves(masks, KerasTensor.class).isEmpty()) {
        keywords.putIfAbsent(name, masks);
      }
    }
  }

  /** Whether Keras 2 and Keras 3 part ways at a call, by the masks of its inputs. */
  static boolean differs(Node node) {
    Layer layer = node.layer;
    if (layer.is("TimeDistributed") && layer.config().get("layer") instanceof Layer inner) {
      KerasTensor mask = node.inputs.get(0).mask;
      return inner.is("Masking")
          || inner.config().flag("mask_zero")
          || (mask != null && mask.shape().numDimensions() > 2 && !inner.keepsMask());
    } else if (node.inputs.stream().allMatch(x -> x.mask == null)) {
      return false;
    }
    boolean byFeatures =
        layer.is("Concatenate")
            && (layer.config().integer("axis") + 1) % node.inputs.get(0).shape().numDimensions()
                == 0;
    return layer.is("Multiply|Maximum|Minimum|" + Keras2.DROP_MASKS)
        || ((layer.is("Add|Average|Subtract") || byFeatures)
            && node.inputs.stream().map(x -> x.mask).distinct().count() > 1);
  }

  /** The mask of a call's first output. */
  static @Nullable KerasTensor after(Node node) {
    Layer layer = node.layer;
    Config config = layer.config();
    List<KerasTensor> inputs = Trees.leaves(node.arguments.get(0), KerasTensor.class);
    KerasTensor x = inputs.get(0);
    List<KerasTensor> masks =
        inputs.stream().map(input -> input.mask).filter(Objects::nonNull).toList();
    if (layer.isFromKeras2() && differs(node)) {
      return null;
    } else if (layer.is("Embedding") && config.flag("mask_zero")) {
      return x.op("not_equal", Map.of("x2", 0));
    } else if (layer.is("Masking")) {
      return x.op("not_equal", Trees.of("x2", config.get("mask_value")))
          .op("any", Map.of("axis", -1));
    } else if (layer.is("Add|Average|Subtract|Multiply|Maximum|Minimum")
        && masks.size() == inputs.size()) {
      return masks.stream().reduce(MaskNodes::either).orElseThrow();
    } else if (layer.is("Concatenate") && !masks.isEmpty()) {
      List<KerasTensor> full = inputs.stream().map(MaskNodes::ofEachElement).toList();
      return Layers.op("concatenate", full, Map.of("axis", config.integer("axis")))
          .get(0)
          .op("any", Map.of("axis", -1));
    }
    Config recurrent =
        layer.is("Bidirectional") && config.get("layer") instanceof Layer inner
            ? inner.config()
            : config;
    if (!layer.keepsMask() && !recurrent.flag("return_sequences")) {
      return null;
    }
    return node.keywords.get("mask") instanceof KerasTensor given ? given : x.mask;
  }

  private static KerasTensor either(KerasTensor a, KerasTensor b) {
    return a.op("logical_or", Map.of("x2", b));
  }

  private static KerasTensor ofEachElement(KerasTensor x) {
    Map<String, String> bools = Map.of("dtype", "bool");
    return x.mask == null
        ? x.op("ones_like", bools)
        : either(x.mask.op("expand_dims", Map.of("axis", -1)), x.op("zeros_like", bools));
  }
}
