package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Span;
import io.isomer.Tensor;
import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/**
 * Rows of data, along the first axis of each tensor.
 *
 * @param inputs one for each of the model's
 * @param targets one for each output that has a loss or a metric
 * @param sampleWeights none, one for all outputs, or one for each. They have a number for each row,
 *     or for each step of each.
 */
public record Batch(List<Tensor> inputs, List<Tensor> targets, List<Tensor> sampleWeights) {
  /** Throws unless all tensors have the same number of rows. */
  public Batch {
    inputs = List.copyOf(inputs);
    targets = List.copyOf(targets);
    sampleWeights = List.copyOf(sampleWeights);
    List<Shape> shapes =
        Stream.of(inputs, targets, sampleWeights).flatMap(List::stream).map(Tensor::shape).toList();
    if (inputs.isEmpty()
        || shapes.stream()
            .anyMatch(shape -> shape.isScalar() || shape.get(0) != shapes.get(0).get(0))) {
      throw new IllegalArgumentException(
          "a batch needs inputs, and the same number of rows in each tensor, but has the shapes "
              + shapes);
    }
  }

  /** Without sample weights. */
  public Batch(List<Tensor> inputs, List<Tensor> targets) {
    this(inputs, targets, List.of());
  }

  /** For a model with one input and one output. */
  public static Batch of(Tensor input, Tensor target) {
    return new Batch(List.of(input), List.of(target));
  }

  /** The same rows, with a weight for each. */
  public Batch withSampleWeights(Tensor weights) {
    return new Batch(inputs, targets, List.of(weights));
  }

  /** The number of rows. */
  public long rows() {
    return inputs.get(0).shape().get(0);
  }

  /** The rows in order, this many at a time. */
  public Iterable<Batch> split(int size) {
    return parts(size, (start, stop) -> get(Span.of(start, stop)));
  }

  /** Each part is made when it is asked for, in the scope that is open then. */
  List<Batch> parts(int size, BiFunction<Long, Long, Batch> part) {
    if (size < 1) {
      throw new IllegalArgumentException("the batch size must be 1 or more, but is " + size);
    }
    return new AbstractList<>() {
      @Override
      public Batch get(int index) {
        return part.apply((long) index * size, Math.min(rows(), (index + 1L) * size));
      }

      @Override
      public int size() {
        return Math.toIntExact((rows() + size - 1) / size);
      }
    };
  }

  Batch get(Object rows) {
    UnaryOperator<List<Tensor>> picked =
        tensors ->
            tensors.stream()
                .map(
                    x ->
                        rows instanceof Tensor indices
                            ? x.backend().take(x, indices, 0)
                            : x.get(rows))
                .toList();
    return new Batch(picked.apply(inputs), picked.apply(targets), picked.apply(sampleWeights));
  }

  /** Takes each batch in a scope of its own. */
  static void forEach(
      Backend k,
      Iterable<Batch> batches,
      BooleanSupplier stopped,
      BiConsumer<Batch, Scope> action) {
    Iterator<Batch> iterator = batches.iterator();
    if (!iterator.hasNext()) {
      throw new IllegalArgumentException(
          "there are no batches; an Iterable must start anew for each pass");
    }
    while (!stopped.getAsBoolean()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the thread was interrupted");
      }
      try (Scope scope = k.scope()) {
        if (!iterator.hasNext()) {
          return;
        }
        action.accept(iterator.next(), scope);
      }
    }
  }
}
