package io.isomer.keras;

import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.rules.Activations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites what Keras 2 saved in Keras 3's terms. */
final class Keras2 {
  /** The key of a call's list of inputs, which is not yet split into arguments. */
  static final String INPUTS = "inputs";

  /** The classes that pass a mask on only in Keras 3. */
  static final String DROP_MASKS = "Identity|Normalization|Rescaling";

  private Keras2() {}

  /** Keras 3 writes the old layout too, but with its own meanings. */
  static Config layer(Config stored, boolean keras2) {
    String className = stored.className();
    if (className.matches("TFOpLambda|SlicingOpLambda|TensorFlowOpLayer")) {
      throw new IllegalArgumentException(
          "the TensorFlow function "
              + Objects.toString(stored.get("function"), "in it")
              + " is not supported");
    } else if (className.equals("RandomCrop") && keras2) {
      throw new IllegalArgumentException(
          "Keras 2's resizes in inference, which is not supported; use Resizing");
    }
    Config c =
        new Config(
            className.replaceFirst("^Convolution", "Conv").replace("ThresholdedReLU", "ReLU"),
            stored.module(),
            stored.options());
    for (Map.Entry<String, @Nullable Object> option : stored.options().entrySet()) {
      String name = option.getKey();
      if (option.getValue() instanceof Config inner && name.endsWith("initializer")) {
        c = c.with(name, inner.without("dtype"));
      } else if (option.getValue() instanceof Config inner && name.equals("dtype")) {
        c = c.with(name, inner.get("name"));
      } else if (keras2
          && name.endsWith("activation")
          && "hard_sigmoid".equals(option.getValue())) {
        c = c.with(name, Activations.OLD_HARD_SIGMOID);
      } else if (name.endsWith("activation") && option.getValue() instanceof String function) {
        c = c.with(name, function.replaceFirst("(?<=softmax)_v2$", ""));
      }
    }
    if (className.equals("InputLayer")) {
      return renamed(c, "batch_input_shape", "batch_shape");
    }
    c = c.without("batch_input_shape");
    return switch (className) {
      case "LeakyReLU" -> renamed(c, "alpha", "negative_slope");
      case "ThresholdedReLU" -> renamed(c, "theta", "threshold");
      case "BatchNormalization" ->
          c.list("axis").size() == 1 ? c.with("axis", c.list("axis").get(0)) : c;
      case "GRU", "GRUCell" -> c.with("reset_after", c.flag("reset_after"));
      default -> c;
    };
  }

  private static Config renamed(Config config, String old, String name) {
    return config.has(old) ? config.without(old).with(name, config.get(old)) : config;
  }

  /** A call was a list of inputs, each as its layer, call and output, and the keywords. */
  static Object call(List<?> stored) {
    List<?> inputs =
        !stored.isEmpty() && stored.get(0) instanceof String ? List.of(stored) : stored;
    Map<String, @Nullable Object> keywords = new LinkedHashMap<>();
    for (Object input : inputs) {
      List<@Nullable Object> parts = Trees.array(input);
      keywords.putAll(
          Trees.mapValues(
              parts.size() == 4 && parts.get(3) instanceof Map ? parts.get(3) : null,
              Keras2::tensors));
    }
    keywords.values().removeIf(Objects::isNull);
    return Trees.of(INPUTS, tensors(inputs), "kwargs", keywords);
  }

  private static @Nullable Object tensors(@Nullable Object json) {
    if (!(json instanceof List<?> list)) {
      return Serialized.value(json);
    } else if (list.size() < 3 || !(list.get(0) instanceof String)) {
      return list.stream().map(Keras2::tensors).toList();
    }
    return "_CONSTANT_VALUE".equals(list.get(0))
        ? list.get(2)
        : Config.of(Serialized.TENSOR).with("keras_history", list.subList(0, 3));
  }

  /** A frozen layer freezes all inside it, whatever those say. */
  record Weights(List<Weight> trainable, List<Weight> others) {
    /** As a file lists them. */
    List<Weight> inOrder() {
      return Stream.concat(trainable.stream(), others.stream()).distinct().toList();
    }
  }

  static Weights weights(Layer layer) {
    List<Weight> trainable = new ArrayList<>();
    List<Weight> others = new ArrayList<>();
    layer.ownWeights().forEach(weight -> (weight.isState ? others : trainable).add(weight));
    for (Layer inner : layer.inside().values()) {
      Weights own = weights(inner);
      trainable.addAll(own.trainable);
      others.addAll(own.others);
    }
    return layer.trainable()
        ? new Weights(trainable.stream().distinct().toList(), others)
        : new Weights(List.of(), new Weights(trainable, others).inOrder());
  }

  static Config optimizer(Config stored) {
    if (stored.get("inner_optimizer") instanceof Config inner) {
      return optimizer(inner);
    }
    Config c =
        renamed(
            new Config(Names.simple(stored.className()), "", stored.options()),
            "lr",
            "learning_rate");
    if (c.className().equals("Nadam") && c.has("decay")) {
      // The oldest Nadam has another rule, so this option stays and stops it from training.
      return new Config("Nadam", "keras.optimizers", c.options()).without("is_legacy_optimizer");
    } else if (c.has("decay") && c.number("decay") != 0) {
      c =
          c.with(
              "learning_rate",
              Config.of("InverseTimeDecay")
                  .with(
                      Trees.of(
                          "initial_learning_rate",
                          c.get("learning_rate"),
                          "decay_steps",
                          1,
                          "decay_rate",
                          c.get("decay"))));
    }
    return c.without(
        "decay", "jit_compile", "is_legacy_optimizer", c.has("epsilon") ? "" : "epsilon");
  }
}
