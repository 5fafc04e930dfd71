package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.internal.Dims;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * One run through a model: whether it trains, its random keys, and what its layers leave behind.
 */
final class Pass {
  final Backend backend;
  final IdentityHashMap<Tensor, Tensor> masks = new IdentityHashMap<>();
  final List<Tensor> losses = new ArrayList<>();

  /** Each layer's outputs by name, if they are wanted. */
  @Nullable Map<String, Tensor> recorded;

  /** The names of the nested models that it is in. */
  String prefix = "";

  /** Whether it is inside a call that runs as in inference, whatever the rest does. */
  boolean frozen;

  /** Null in inference. */
  private final @Nullable Tensor key;

  /** What stands in for the variables; null to use them. */
  private final @Nullable Function<Weight, Tensor> values;

  /** Removes what this pass built; null unless it builds. */
  private final @Nullable Deque<Runnable> undoing;

  private long draws;

  Pass(Backend backend, @Nullable Tensor key, @Nullable Function<Weight, Tensor> values) {
    this(backend, key, values, null);
  }

  private Pass(
      Backend backend,
      @Nullable Tensor key,
      @Nullable Function<Weight, Tensor> values,
      @Nullable Deque<Runnable> undoing) {
    this.backend = backend;
    this.key = key;
    this.values = values;
    this.undoing = undoing;
  }

  /** A traced pass in which layers declare their weights. */
  static Pass building(Backend k) {
    return new Pass(
        k, null, weight -> k.zeros(weight.shape(), weight.type.dtype()), new ArrayDeque<>());
  }

  boolean training() {
    return key != null && !frozen;
  }

  /** Gets a weight or a sublayer, which only a building pass may add. */
  <T> T declare(Map<String, T> declared, String name, Supplier<T> make) {
    T found = declared.get(name);
    if (found != null) {
      return found;
    } else if (undoing == null) {
      throw new IllegalArgumentException(
          "it asks for "
              + name
              + ", which it did not when it was built; ask for every weight and sublayer at every call");
    }
    T made = make.get();
    declared.put(name, made);
    undoing.push(() -> declared.remove(name));
    return made;
  }

  void undo() {
    Objects.requireNonNull(undoing).forEach(Runnable::run);
  }

  Tensor nextKey(long seed) {
    if (key == null) {
      throw new IllegalArgumentException("it asks for a random key outside training");
    }
    Tensor next = backend.random().foldIn(key, draws++);
    return seed == 0 ? next : backend.random().foldIn(next, seed & 0xffffffffL);
  }

  Tensor read(Weight weight) {
    return values == null ? weight.value() : values.apply(weight);
  }

  void assign(Weight weight, Tensor value) {
    if (values == null) {
      weight.variable().assign(value.cast(weight.type.dtype()));
    } else if (undoing == null) {
      throw new IllegalArgumentException(
          "it updates "
              + weight.name()
              + " from each batch, which cannot be done on separate rows; freeze it, or use LayerNormalization");
    }
  }

  /** The layers' own losses and the regularizers of these weights, added up. */
  Tensor penalties(List<Weight> weights) {
    Stream<Tensor> regularized =
        weights.stream()
            .flatMap(
                weight ->
                    Stream.ofNullable(weight.regularizer)
                        .map(penalty -> penalty.apply(read(weight))));
    return Stream.concat(losses.stream().map(backend::sum).map(Dims::wide), regularized)
        .reduce(backend.zeros(Shape.scalar()), Tensor::plus);
  }
}
