package io.isomer.keras;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.internal.Trees;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/**
 * Finds the shapes of a call's outputs by tracing its layer, so that no layer needs a rule for
 * them. Free dimensions are given two sizes in turn, and what then differs is free too.
 */
final class Probes {
  /** The sizes for a free first axis, and for other free axes. */
  private record Sizes(long batch, long other) {}

  /** Later ones are for layers that need large inputs, or a length that much divides. */
  private static final List<Sizes> TRIALS =
      List.of(new Sizes(2, 48), new Sizes(48, 48), new Sizes(1, 256), new Sizes(1, 5040));

  private Probes() {}

  static List<KerasTensor> outputs(Node node) {
    if (node.layer instanceof Model model && shapes(model.inputs()).equals(shapes(node.inputs))) {
      List<KerasTensor> own = model.outputs();
      return tensors(node, own.size(), i -> own.get(i).dtype(), i -> own.get(i).shape());
    }
    boolean free = node.inputs.stream().anyMatch(x -> x.shape().hasUnknownDimension());
    List<List<Sizes>> pairs = new ArrayList<>();
    for (Sizes sizes : TRIALS) {
      pairs.add(List.of(sizes, new Sizes(2 * sizes.batch, 2 * sizes.other)));
    }
    if (node.inputs.size() > 1) {
      // A free dimension may have to match a fixed one of another input.
      shapes(node.inputs).stream()
          .flatMap(List::stream)
          .filter(dim -> dim > 0)
          .distinct()
          .forEach(
              dim ->
                  pairs.addAll(
                      List.of(
                          List.of(new Sizes(2, dim), new Sizes(4, dim)),
                          List.of(new Sizes(dim, 48), new Sizes(dim, 96)))));
    }
    IllegalArgumentException first = null;
    for (List<Sizes> pair : free ? pairs : pairs.subList(0, 1)) {
      Pass pass = Pass.building(node.inputs.get(0).backend);
      try {
        List<TensorType> small = trace(node, pass, pair.get(0));
        List<TensorType> large = free ? trace(node, pass, pair.get(1)) : small;
        return tensors(
            node, small.size(), i -> small.get(i).dtype(), i -> common(small.get(i), large.get(i)));
      } catch (IllegalArgumentException e) {
        pass.undo();
        first = first == null ? e : first;
      }
    }
    throw new IllegalArgumentException(
        Objects.requireNonNull(first).getMessage() + ". Its input is " + Trees.single(node.inputs),
        first);
  }

  private static List<List<Long>> shapes(List<KerasTensor> tensors) {
    return tensors.stream().map(x -> Arrays.stream(x.shape().asArray()).boxed().toList()).toList();
  }

  private static List<KerasTensor> tensors(
      Node node, int count, IntFunction<DType> dtype, IntFunction<Shape> shape) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new KerasTensor(
                    node.inputs.get(0).backend, node, i, dtype.apply(i), shape.apply(i)))
        .toList();
  }

  private static List<TensorType> trace(Node node, Pass pass, Sizes sizes) {
    Function<KerasTensor, Tensor> example =
        x -> {
          long[] dims = x.shape().asArray();
          Arrays.setAll(dims, i -> dims[i] >= 0 ? dims[i] : i == 0 ? sizes.batch : sizes.other);
          return pass.backend.zeros(Shape.of(dims), x.dtype());
        };
    return pass.backend.evalShape(() -> node.run(pass, example));
  }

  private static Shape common(TensorType small, TensorType large) {
    if (small.rank() != large.rank()) {
      throw new IllegalArgumentException("the rank of its output depends on a free dimension");
    }
    return Shape.of(
        IntStream.range(0, small.rank())
            .mapToLong(i -> small.dim(i) == large.dim(i) ? small.dim(i) : -1)
            .toArray());
  }
}
