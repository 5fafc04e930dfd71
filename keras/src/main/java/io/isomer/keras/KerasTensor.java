package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.keras.internal.Trees;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * A value in a graph of layers: it has a dtype and a shape, but no elements. A graph starts at
 * {@link Layers#input}, grows by {@link Layer#apply} and the methods here, and ends as a {@link
 * Model}.
 */
public final class KerasTensor {
  final Backend backend;
  final Node node;
  final int index;

  /** Null if it has none, or if its graph is from a Keras 3 file, which names the masks itself. */
  @Nullable KerasTensor mask;

  private final DType dtype;
  private final Shape shape;

  KerasTensor(Backend backend, Node node, int index, DType dtype, Shape shape) {
    this.backend = backend;
    this.node = node;
    this.index = index;
    this.dtype = dtype;
    this.shape = shape;
  }

  /** The type of its elements. */
  public DType dtype() {
    return dtype;
  }

  /** Its dimensions, with the batch first. A free one is -1. */
  public Shape shape() {
    return shape;
  }

  /** The layer that it comes from. */
  public Layer layer() {
    return node.layer;
  }

  /** Applies a layer, so that a chain of them reads in order. */
  public KerasTensor then(Layer layer) {
    return layer.apply(this);
  }

  /** Adds a KerasTensor or a number. */
  public KerasTensor plus(Object other) {
    return op("add", Map.of("x2", other));
  }

  /** Subtracts a KerasTensor or a number. */
  public KerasTensor minus(Object other) {
    return op("subtract", Map.of("x2", other));
  }

  /** Multiplies by a KerasTensor or a number. */
  public KerasTensor times(Object other) {
    return op("multiply", Map.of("x2", other));
  }

  /** Divides by a KerasTensor or a number. */
  public KerasTensor div(Object other) {
    return op("divide", Map.of("x2", other));
  }

  /** Indexes with an integer or a {@link Span} for each of the first axes. */
  public KerasTensor get(Object... key) {
    Function<Object, Object> part =
        given ->
            given instanceof Span span
                ? Config.of("__slice__")
                    .with(Trees.of("start", span.start(), "stop", span.stop(), "step", span.step()))
                : given;
    return op("get_item", Map.of("key", Arrays.stream(key).map(part).toList()));
  }

  /**
   * Applies a function of {@code keras.ops}, as in {@code x.op("mean", Map.of("axis", 1))}.
   *
   * @param name one of {@link io.isomer.OpRegistry#names}
   * @param others its arguments after the first, by name
   */
  public KerasTensor op(String name, Map<String, ?> others) {
    return Layers.op(name, this, others).get(0);
  }

  /** The shape as Python writes it. */
  static String describe(Shape shape) {
    return Arrays.stream(shape.asArray())
        .mapToObj(dim -> dim < 0 ? "None" : Long.toString(dim))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  @Override
  public String toString() {
    return dtype + (shape.isUnknown() ? "" : describe(shape));
  }
}
