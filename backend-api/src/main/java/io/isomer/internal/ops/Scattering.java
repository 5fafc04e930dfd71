package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.ScatterReduction;
import io.isomer.internal.host.Reader;
import io.isomer.internal.prims.Blocks;
import io.isomer.internal.prims.Segments;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scatters values to indices, and reduces segments. */
@Ops(Family.INDEXING)
public final class Scattering {

  private Scattering() {}

  /**
   * Values as the rows of a matrix, and for each the row of the target that it goes to.
   *
   * @param rows the values
   * @param ids their positions
   * @param length the rows of the target
   */
  private record Updates(Value rows, Value ids, long length) {
    static Updates of(TensorType target, Value indices, Value values) {
      Checks.integer(indices.dtype(), "the indices");
      if (indices.rank() == 0 || indices.dim(-1) > target.rank()) {
        throw invalid(
            "the last axis of the indices "
                + indices.type()
                + " must hold at most "
                + target.rank()
                + " coordinates of "
                + target);
      }
      int depth = (int) indices.dim(-1);
      long count = indices.type().size(0, indices.rank() - 1);
      long[] dims =
          Shapes.splice(
              indices.dims(),
              indices.rank() - 1,
              1,
              Arrays.copyOfRange(target.dims(), depth, target.rank()));
      Shapes.requireBroadcastsTo(
          values.type(), indices.context().withinLimit(TensorType.of(target.dtype(), dims)));
      Checks.castable(values.dtype(), target.dtype());
      Value coordinates = indices.reshape(count, depth);
      Value ids =
          depth == 0
              ? Constants.zeros(indices.context(), TensorType.of(DType.INT64, count, 1))
              : Gathering.resolved(coordinates.slice(1, 0, 1, 1), target, 0);
      for (int axis = 1; axis < depth; axis++) {
        ids =
            ids.times(target.dim(axis))
                .plus(Gathering.resolved(coordinates.slice(1, axis, 1, 1), target, axis));
      }
      return new Updates(
          values
              .cast(target.dtype())
              .broadcastTo(dims)
              .reshape(count, target.size(depth, target.rank())),
          ids.flatten(),
          target.size(0, depth));
    }

    /** With the target's own rows in front, so that every row is named. */
    Updates after(Value own) {
      return new Updates(
          Value.concatenate(List.of(own, rows), 0),
          Value.concatenate(List.of(Constants.iota(own.context(), 0, length), ids), 0),
          length);
    }

    Value reduce(OpCode reduction) {
      return Segments.reduce(reduction, rows, ids, length);
    }
  }

  /**
   * Adds values into a tensor of zeros at the given coordinates.
   *
   * <p>Values with the same coordinates add up; integers wrap, and bools combine by or. This is
   * TensorFlow's {@code scatter_nd}, not PyTorch's {@code scatter}.
   *
   * <pre>{@code
   * k.scatter(k.array(new int[][] {{0}, {2}, {0}}), k.array(new int[] {1, 2, 3}), 4); // [4, 0, 2, 0]
   * }</pre>
   *
   * @param indices integer coordinates of shape {@code [..., depth]}, each of which indexes the
   *     first {@code depth} axes of the result and selects the remaining axes whole; a negative one
   *     counts from the end
   * @param values a numeric tensor that broadcasts to the leading axes of indices followed by the
   *     remaining axes of the result
   * @param shape the shape of the result
   * @return a tensor of that shape, in the dtype of values
   * @throws IllegalArgumentException if an index is out of range or not an integer, indices is a
   *     scalar or has more coordinates than the result has axes, or values does not broadcast or
   *     holds strings or float8
   */
  @Op
  public static Value scatter(Value indices, Value values, @Dims(varargs = true) long[] shape) {
    TensorType target =
        values.context().withinLimit(TensorType.of(Checks.arithmetic(values.dtype()), shape));
    return Updates.of(target, indices, values).reduce(OpCode.SUM).reshape(target.dims());
  }

  /**
   * Returns a copy of a tensor with the elements at the given coordinates overwritten or combined
   * with updates.
   *
   * <pre>{@code
   * k.scatterUpdate(k.arange(4), k.array(new int[][] {{1}, {-1}}), k.array(9)); // [0, 9, 2, 9]
   * }</pre>
   *
   * @param inputs a tensor of any shape and dtype, which is not changed
   * @param indices integer coordinates of shape {@code [..., depth]}, each of which indexes the
   *     first {@code depth} axes of the result and selects the remaining axes whole; a negative one
   *     counts from the end
   * @param updates a tensor that is cast to the dtype of inputs and broadcasts to the leading axes
   *     of indices followed by the remaining axes of the result
   * @param reduction how an element is combined with all its updates: {@code ADD}, {@code MUL},
   *     {@code MAX} or {@code MIN}; null, the default, overwrites it, and the last update wins
   * @return a tensor of the shape and dtype of inputs
   * @throws IllegalArgumentException if an index is out of range or not an integer, indices is a
   *     scalar or has more coordinates than inputs has axes, updates does not broadcast or cannot
   *     be cast, or the dtype does not support the reduction
   */
  @Op
  public static Value scatterUpdate(
      Value inputs,
      Value indices,
      Value updates,
      @Default("null") @Nullable ScatterReduction reduction) {
    if (reduction == ScatterReduction.MAX || reduction == ScatterReduction.MIN) {
      Checks.real(inputs.dtype());
    } else if (reduction != null) {
      Checks.arithmetic(inputs.dtype());
    }
    Updates given = Updates.of(inputs.type(), indices, updates);
    if (given.rows().size() == 0) {
      return inputs;
    }
    if (reduction == null && given.ids().size() == 1 && inputs.context().trace() != null) {
      // One row is a block, which a variable takes in place.
      return Blocks.write(
          inputs,
          cornerOfRow(inputs, given.ids(), (int) indices.dim(-1)),
          given
              .rows()
              .reshape(
                  Shapes.withRank(
                      Arrays.copyOfRange(inputs.dims(), (int) indices.dim(-1), inputs.rank()),
                      inputs.rank())));
    }
    Updates all = given.after(inputs.reshape(given.length(), given.rows().dim(1)));
    if (reduction == null) {
      long count = all.ids().size();
      Value last =
          Segments.reduce(
              OpCode.MAX,
              Constants.iota(inputs.context(), 0, count).reshape(count, 1),
              all.ids(),
              all.length());
      return all.rows().take(last, 0).reshape(inputs.dims());
    }
    return all.reduce(
            switch (reduction) {
              case ADD -> OpCode.SUM;
              case MAX -> OpCode.MAX;
              case MIN -> OpCode.MIN;
              case MUL -> OpCode.PROD;
            })
        .reshape(inputs.dims());
  }

  /** The coordinates at which a row starts, if rows are counted over the first few axes. */
  private static Value cornerOfRow(Value x, Value id, int depth) {
    long[] strides =
        IntStream.range(0, x.rank()).mapToLong(axis -> x.type().size(axis + 1, x.rank())).toArray();
    return id.times(x.type().size(depth, x.rank()))
        .binary(OpCode.FLOOR_DIVIDE, Blocks.vector(x.context(), strides))
        .mod(Blocks.vector(x.context(), x.dims()));
  }

  /**
   * Sums the rows that have the same segment id.
   *
   * <p>An empty segment gives 0.
   *
   * <pre>{@code
   * k.segmentSum(k.array(new int[] {1, 2, 3}), k.array(new int[] {2, 0, 2}), 4); // [2, 0, 4, 0]
   * }</pre>
   *
   * @param data a numeric tensor of shape {@code [n, ...]}
   * @param segmentIds integer ids of shape {@code [n]}, in any order; a negative id drops its row
   * @param numSegments the number of segments
   * @return a tensor of data's dtype and shape {@code [numSegments, ...]}
   * @throws IllegalArgumentException if segmentIds is not an integer vector with one id for each
   *     row, numSegments is negative, an id is numSegments or more, or data holds strings or float8
   */
  @Op(keras = "sorted=false|true")
  public static Value segmentSum(
      Value data, Value segmentIds, @Default("null") @Nullable Long numSegments) {
    return segments(OpCode.SUM, data, segmentIds, numSegments, 0);
  }

  /**
   * Multiplies the rows that have the same segment id, element by element.
   *
   * <p>An empty segment gives 1. Integers wrap.
   *
   * @param data a numeric tensor of shape {@code [n, ...]}
   * @param segmentIds integer ids of shape {@code [n]}, in any order; a negative id drops its row
   * @param numSegments the number of segments; null, the default, means the largest id plus 1
   * @return a tensor of data's dtype and shape {@code [numSegments, ...]}
   * @throws IllegalArgumentException if segmentIds is not an integer vector with one id for each
   *     row, numSegments is negative, an id is numSegments or more, or data holds strings or float8
   * @throws IllegalStateException if numSegments is null and segmentIds is traced by {@code
   *     compile}
   */
  @Op(keras = "sorted=false|true")
  public static Value segmentProd(
      Value data, Value segmentIds, @Default("null") @Nullable Long numSegments) {
    return segments(OpCode.PROD, data, segmentIds, numSegments, 1);
  }

  /**
   * Computes the element-wise maximum of the rows that have the same segment id.
   *
   * <p>An empty segment gives the lowest value of the dtype, which is -inf for floats. NaN
   * propagates.
   *
   * @param data a real tensor of shape {@code [n, ...]}
   * @param segmentIds integer ids of shape {@code [n]}, in any order; a negative id drops its row
   * @param numSegments the number of segments; null, the default, means the largest id plus 1
   * @return a tensor of data's dtype and shape {@code [numSegments, ...]}
   * @throws IllegalArgumentException if segmentIds is not an integer vector with one id for each
   *     row, numSegments is negative, an id is numSegments or more, or data holds complex numbers,
   *     strings or float8
   * @throws IllegalStateException if numSegments is null and segmentIds is traced by {@code
   *     compile}
   */
  @Op(keras = "sorted=false|true")
  public static Value segmentMax(
      Value data, Value segmentIds, @Default("null") @Nullable Long numSegments) {
    return segments(
        OpCode.MAX, data, segmentIds, numSegments, Reductions.extreme(data.dtype(), false));
  }

  /**
   * Computes the element-wise minimum of the rows that have the same segment id.
   *
   * <p>An empty segment gives the highest value of the dtype, which is +inf for floats. NaN
   * propagates.
   *
   * @param data a real tensor of shape {@code [n, ...]}
   * @param segmentIds integer ids of shape {@code [n]}, in any order; a negative id drops its row
   * @param numSegments the number of segments; null, the default, means the largest id plus 1
   * @return a tensor of data's dtype and shape {@code [numSegments, ...]}
   * @throws IllegalArgumentException if segmentIds is not an integer vector with one id for each
   *     row, numSegments is negative, an id is numSegments or more, or data holds complex numbers,
   *     strings or float8
   * @throws IllegalStateException if numSegments is null and segmentIds is traced by {@code
   *     compile}
   */
  @Op(keras = "sorted=false|true")
  public static Value segmentMin(
      Value data, Value segmentIds, @Default("null") @Nullable Long numSegments) {
    return segments(
        OpCode.MIN, data, segmentIds, numSegments, Reductions.extreme(data.dtype(), true));
  }

  private static Value segments(
      OpCode reduction, Value data, Value ids, @Nullable Long numSegments, Number neutral) {
    Checks.arithmetic(data.dtype());
    Checks.integer(ids.dtype(), "segment_ids");
    if (data.rank() == 0 || ids.rank() != 1 || ids.size() != data.dim(0)) {
      throw invalid(
          "segment_ids is "
              + ids.type()
              + ", but must be a vector with one id for each row of "
              + data.type());
    }
    long length =
        numSegments != null
            ? numSegments
            : ids.size() == 0
                ? 0
                : Math.max(
                    0,
                    Shapes.sum(
                        ids.context()
                            .untraced(
                                () ->
                                    new Reader(ids.reduce(OpCode.MAX, new int[] {0}, false))
                                        .longs()[0]),
                        1));
    TensorType target =
        data.context()
            .withinLimit(TensorType.of(data.dtype(), Shapes.splice(data.dims(), 0, 1, length)));
    if (length == 0) {
      Guards.require(
          ids,
          () -> Guards.outside(ids, Long.MIN_VALUE, -1),
          Guards.indexCheck(Long.MIN_VALUE, -1, target, 0));
      return Constants.zeros(data.context(), target);
    }
    Value rows = data.reshape(ids.size(), data.type().size(1, data.rank()));
    Value counted = ids.constant(0).isAtMost(ids);
    Updates given =
        new Updates(
            counted.reshape(ids.size(), 1).select(rows, rows.constant(neutral)),
            Gathering.resolved(ids.onlyWhere(counted), target, 0),
            length);
    return (reduction == OpCode.SUM
            ? given
            : given.after(rows.constant(neutral).broadcastTo(length, rows.dim(1))))
        .reduce(reduction)
        .reshape(target.dims());
  }
}
