package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.prims.Segments;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;

/** One-hot and multi-hot encodings of labels. */
@Ops(Family.CREATION)
public final class Encodings {

  private Encodings() {}

  /**
   * Encodes integer labels as one-hot vectors along a new axis.
   *
   * <p>A label that is negative, or numClasses or more, gives a vector of zeros.
   *
   * <pre>{@code
   * k.oneHot(k.array(new int[] {2, 0, -1}), 3); // [[0, 0, 1], [1, 0, 0], [0, 0, 0]]
   * }</pre>
   *
   * @param x the labels, an integer tensor of any shape
   * @param numClasses the number of classes
   * @param axis the index of the new axis in the result, where a negative one counts from the end;
   *     -1 by default
   * @param dtype the dtype of the result; null, the default, means float32
   * @return a tensor of x's shape with a new axis of length numClasses, float32 unless another
   *     dtype is given
   * @throws IllegalArgumentException if x does not hold integers, numClasses is negative, the axis
   *     is out of range, or the dtype is string
   */
  @Op(keras = "sparse=false")
  public static Value oneHot(
      Value x, long numClasses, @Default("-1") int axis, @Default("null") @Nullable DType dtype) {
    OpContext context = x.context();
    Checks.integer(x.dtype(), "the labels");
    int at = Shapes.axis(axis, x.rank() + 1);
    TensorType type =
        context.withinLimit(
            TensorType.of(
                Checks.numeric(Creation.orFloat32(dtype)),
                Shapes.splice(x.dims(), at, 0, numClasses)));
    if (type.size() == 0) {
      return Constants.zeros(context, type);
    }
    Value rows = x.cast(DType.INT64).reshape(x.type().size(0, at), 1, x.type().size(at, x.rank()));
    return rows.isEqual(Constants.iota(context, 0, numClasses).reshape(numClasses, 1))
        .cast(type.dtype())
        .reshape(type.dims());
  }

  /**
   * Encodes sets of integer labels as vectors with a 1 for each class that occurs.
   *
   * <p>It is the maximum of {@code oneHot(inputs, numClasses, axis)} over axis 1, or over axis 0
   * for a vector. A label that is negative or not below numClasses is skipped.
   *
   * <pre>{@code
   * k.multiHot(k.array(new int[][] {{0, 2}, {1, -1}}), 3); // [[1, 0, 1], [0, 1, 0]]
   * }</pre>
   *
   * @param inputs integer labels, usually of shape {@code [labels]} or {@code [batch, labels]}
   * @param numClasses the number of classes
   * @param axis the position of the class axis in the one-hot encoding; -1, the last, by default
   * @param dtype any dtype but string; null, the default, means float32
   * @return zeros and ones, of shape {@code [numClasses]} or {@code [batch, numClasses]} for those
   *     inputs and the default axis
   * @throws IllegalArgumentException if inputs is a scalar or not of integers, numClasses is
   *     negative, the axis is out of range, or dtype is string
   */
  @Op(keras = "sparse=false")
  public static Value multiHot(
      Value inputs,
      long numClasses,
      @Default("-1") int axis,
      @Default("null") @Nullable DType dtype) {
    // By a scatter, since one-hot rows for every label would be far larger than the result.
    Formulas.requireRank(inputs, 1, TensorType.MAX_RANK - 1, "inputs");
    Checks.integer(inputs.dtype(), "the labels");
    int merged = inputs.rank() > 1 ? 1 : 0;
    int at = Shapes.axis(axis, inputs.rank() + 1);
    if (at <= merged) {
      return Reductions.any(oneHot(inputs, numClasses, axis, DType.BOOL), new int[] {merged}, false)
          .cast(Checks.numeric(Creation.orFloat32(dtype)));
    }
    OpContext context = inputs.context();
    long[] rows = Shapes.splice(inputs.dims(), merged, 1);
    TensorType result =
        context.withinLimit(
            TensorType.of(
                Checks.numeric(Creation.orFloat32(dtype)),
                Shapes.splice(rows, rows.length, 0, numClasses)));
    if (result.size() == 0) {
      return Constants.zeros(context, result).moveAxis(rows.length, at - 1);
    }
    Value labels =
        inputs
            .asIndices()
            .moveAxis(merged, rows.length)
            .reshape(result.size() / numClasses, inputs.dim(merged));
    Value outside = Guards.outside(labels, 0, numClasses - 1);
    Value ids =
        labels
            .unless(outside, 0)
            .plus(Constants.iota(context, 0, labels.dim(0)).times(numClasses).withAxis(1));
    Value counts =
        Segments.reduce(
            OpCode.SUM,
            outside.not().cast(DType.INT32).reshape(labels.size(), 1),
            ids.flatten(),
            result.size());
    return counts
        .isGreater(0)
        .cast(result.dtype())
        .reshape(result.dims())
        .moveAxis(rows.length, at - 1);
  }
}
