package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;

/** Picking by index. GatherV2 takes no negative index, and on a GPU checks none. */
final class Gathers {
  private Gathers() {}

  static Node take(Node x, Node indices, Operation operation) {
    return x.builder()
        .attempt(
            () -> gather(x, indices, operation.axis()),
            () -> gather(x, checked(indices, operation), operation.axis()));
  }

  static Node gatherAlongAxis(Node x, Node indices, Operation operation) {
    KernelBuilder builder = x.builder();
    TensorType type = operation.input(0);
    int axis = operation.axis();
    long outer = type.size(0, axis);
    long inner = type.size(axis + 1, type.rank());
    Node flat = indices.convert(DType.INT64).reshape(outer, operation.result().dim(axis), inner);
    if (outer > 1) {
      flat =
          flat.apply(
              "AddV2",
              builder
                  .counting(DType.INT64, outer)
                  .apply("Mul", type.dim(axis))
                  .reshape(outer, 1, 1));
    }
    if (inner > 1) {
      flat = flat.apply("Mul", inner).apply("AddV2", builder.counting(DType.INT64, inner));
    }
    return gather(x.reshape(type.size()), flat, 0).reshape(operation.result().dims());
  }

  static Node gather(Node x, Node indices, int axis) {
    KernelBuilder builder = x.builder();
    return Moves.run(
        builder,
        "GatherV2",
        data -> builder.kernel("GatherV2", data[0], indices, builder.int32(axis)),
        x);
  }

  /** The indices as int64, each of them inside the axis even if they are invalid. */
  static Node checked(Node indices, Operation operation) {
    long length = operation.input(0).dim(operation.axis());
    int rank = operation.input(1).rank();
    Node wide = indices.convert(DType.INT64);
    Node least = wide.extreme("Min", rank);
    Node below = wide.extreme("Max", rank).test("Less", wide.integer(length));
    indices.builder().require(wide.integer(-length).test("LessEqual", least).and(below));
    return indices
        .builder()
        .shortcut(
            () -> wide.integer(0).test("LessEqual", least).and(below),
            () -> wide,
            () -> wide.apply("FloorMod", length));
  }
}
