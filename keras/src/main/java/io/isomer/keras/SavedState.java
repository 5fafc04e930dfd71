package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Hdf5;
import io.isomer.keras.internal.Stored;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.rules.Updates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An optimizer's state in a file. It is two thirds of most files, and is not read unless the model
 * trains or is saved.
 *
 * @param weights those that it is for, in the file's order
 * @param grouped whether it has all weights' first slots before their second, as up to Keras 2.10
 */
record SavedState(
    Hdf5 file, List<Stored> values, List<Weight> weights, boolean keras2, boolean grouped) {
  /** Where a LossScaleOptimizer has the state of the optimizer that it wraps. */
  static final String INNER = "optimizer/inner_optimizer/vars/";

  /** Keras wraps the optimizer under a global mixed_float16 policy, but its config hides that. */
  static boolean isScaled(Hdf5 file) {
    return file.datasets().containsKey(INNER + 0);
  }

  private static boolean scales(Model model) {
    return model.isCompiled() && model.optimizer().config().className().equals(Updates.LOSS_SCALE);
  }

  static SavedState of(Model model, Archive archive) {
    Hdf5 file = archive.weights();
    String group = isScaled(file) && !scales(model) ? INNER : "optimizer/vars/";
    Stream<String> paths =
        WeightFiles.oldRoot(file) == null
            ? IntStream.iterate(0, i -> file.datasets().containsKey(group + i), i -> i + 1)
                .mapToObj(i -> group + i)
            : file.strings("optimizer_weights/", "weight_names").stream()
                .map(name -> "optimizer_weights/" + name);
    Object compile = Trees.at(archive.config(), "compile_config");
    List<Object> optimizers =
        Stream.of("optimizer_config", "optimizer")
            .map(key -> Trees.at(compile, key))
            .filter(Objects::nonNull)
            .toList();
    boolean grouped =
        optimizers.stream().anyMatch(each -> Trees.at(each, "config", "decay") != null);
    // Some versions save the state but not which optimizer it is of.
    boolean nameless = compile != null && optimizers.isEmpty();
    return new SavedState(
        file,
        nameless ? List.of() : paths.map(file.datasets()::get).filter(Objects::nonNull).toList(),
        model.trainableWeights(),
        archive.keras2(),
        grouped);
  }

  /** Throws before it reads any, unless the values fit the slots. */
  void read(Backend k, List<Updates.Slot> all, BiConsumer<String, Tensor> restore) {
    List<Updates.Slot> slots = new ArrayList<>(all);
    List<Stored> left = new ArrayList<>(values);
    if (keras2) {
      boolean counted = left.get(0).dims().length == 0 || left.get(0).path().contains("iterations");
      slots.removeIf(
          slot ->
              slot.key().equals(Updates.RATE)
                  || slot.key().equals(Updates.PRODUCT)
                  || (!counted && slot.key().equals(Updates.ITERATION)));
      List<String> kinds = slots.stream().map(SavedState::kind).distinct().toList();
      slots.sort(Comparator.comparing(slot -> grouped ? kinds.indexOf(kind(slot)) : 0));
      // It also kept a momentum that SGD does not use, and placeholders for what AMSGrad would.
      if (left.size() == slots.size() + weights.size()
          && (kinds.size() <= 1 || Dims.product(left.get(left.size() - 1).dims()) == 1)) {
        left.subList(slots.size(), left.size()).clear();
      }
    }
    // State from a run without loss scaling leaves the scale as it starts.
    if (!isScaled(file)) {
      slots.removeIf(slot -> slot.key().startsWith(Updates.SCALING));
    }
    // An optimizer that never took a step has no slots for the weights.
    if (left.size() <= slots.stream().takeWhile(slot -> !slot.key().contains("/")).count()) {
      slots.subList(left.size(), slots.size()).clear();
    }
    if (left.size() != slots.size()
        || IntStream.range(0, left.size())
            .anyMatch(i -> !Arrays.equals(left.get(i).dims(), slots.get(i).type().dims()))) {
      throw new IllegalArgumentException(
          "the optimizer's state in its file does not fit its trainable weights, as when a layer was frozen after compile"
              + (keras2 ? ", or Keras 2 kept it in a form of its own" : ""));
    }
    for (int i = 0; i < slots.size(); i++) {
      restore.accept(slots.get(i).key(), left.get(i).read(k).cast(slots.get(i).type().dtype()));
    }
  }

  private static String kind(Updates.Slot slot) {
    return slot.key().replaceFirst("/.*", "");
  }

  void close() {
    file.close();
  }
}
