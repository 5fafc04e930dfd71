package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.TopK;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts, and finds the largest and smallest values. */
@Ops(Family.SORTING)
public final class Sorting {

  private Sorting() {}

  /**
   * Finds the index of the largest element along an axis.
   *
   * <p>Ties go to the first. If there is a NaN, the index of the first NaN is returned; {@code
   * nanargmax} skips NaN.
   *
   * <pre>{@code
   * k.argmax(k.array(new int[][] {{1, 9, 9}, {7, 3, 2}}), -1); // [1, 0]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param axis the axis to search, where a negative one counts from the end; null, the default,
   *     searches the flattened tensor
   * @param keepdims whether the searched axis stays, with length 1; false by default
   * @return the int32 indices, in x's shape without the axis; with no axis, one index into the
   *     flattened tensor
   * @throws IllegalArgumentException if the axis is out of range, empty or too long for int32
   *     indices, or x holds complex numbers, strings or float8
   */
  @Op
  public static Value argmax(
      Value x, @Default("null") @Nullable Integer axis, @Default("false") boolean keepdims) {
    return search(x, OpCode.ARGMAX, axis, keepdims);
  }

  /**
   * Finds the index of the smallest element along an axis.
   *
   * <p>Ties go to the first. If there is a NaN, the index of the first NaN is returned; {@code
   * nanargmin} skips NaN.
   *
   * <pre>{@code
   * k.argmin(k.array(new int[][] {{1, 9, 9}, {7, 3, 2}}), -1); // [0, 2]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param axis the axis to search, where a negative one counts from the end; null, the default,
   *     searches the flattened tensor
   * @param keepdims whether the searched axis stays, with length 1; false by default
   * @return the int32 indices, in x's shape without the axis; with no axis, one index into the
   *     flattened tensor
   * @throws IllegalArgumentException if the axis is out of range, empty or too long for int32
   *     indices, or x holds complex numbers, strings or float8
   */
  @Op
  public static Value argmin(
      Value x, @Default("null") @Nullable Integer axis, @Default("false") boolean keepdims) {
    return search(x, OpCode.ARGMIN, axis, keepdims);
  }

  private static Value search(Value x, OpCode code, @Nullable Integer axis, boolean keepdims) {
    Along along = ordered(x, axis);
    int[] axes = Shapes.axes(axis == null ? null : new int[] {axis}, x.rank());
    Reductions.comparable(x, axes);

    TensorType result =
        TensorType.of(DType.INT32, Shapes.splice(along.type().dims(), along.axis(), 1));
    return x.context()
        .run(code, result, new Attributes.Axis(along.axis()), along.input())
        .reshape(Shapes.reduced(x.dims(), axes, keepdims));
  }

  /**
   * Sorts the elements along an axis, in ascending order.
   *
   * <p>NaN sorts last, and -0.0 equals 0. The gradient of each result flows to the element that it
   * came from.
   *
   * @param x a real tensor of any shape
   * @param axis the axis to sort along, where a negative one counts from the end; -1 by default,
   *     and null flattens x first
   * @return a tensor of x's shape and dtype, or a vector if the axis is null
   * @throws IllegalArgumentException if the axis is out of range or too long for int32 indices, or
   *     x holds complex numbers, strings or float8
   */
  @Op
  public static Value sort(Value x, @Default("-1") @Nullable Integer axis) {
    Along along = ordered(x, axis);
    return along.input().takeAlongAxis(order(along), along.axis());
  }

  /**
   * Computes the indices that sort the elements along an axis, in ascending order.
   *
   * <p>The sort is stable, so equal elements keep their order. NaN sorts last, and -0.0 equals 0.
   *
   * <pre>{@code
   * k.argsort(k.array(new float[] {30, 10, 20})); // [1, 2, 0]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param axis the axis to sort along, where a negative one counts from the end; -1 by default,
   *     and null flattens x first
   * @return an int32 tensor of x's shape, or a vector if the axis is null
   * @throws IllegalArgumentException if the axis is out of range or too long for int32 indices, or
   *     x holds complex numbers, strings or float8
   */
  @Op
  public static Value argsort(Value x, @Default("-1") @Nullable Integer axis) {
    return order(ordered(x, axis));
  }

  /**
   * Finds indices that put the kth smallest element at its sorted position, with no larger one
   * before it and no smaller one after.
   *
   * <p>It returns the indices of {@code argsort}, so it costs a full sort. NaN sorts last.
   *
   * @param x a real tensor of any shape
   * @param kth the position to partition at, from 0; a negative one counts from the end
   * @param axis the axis to partition, where a negative one counts from the end; -1 by default, and
   *     null flattens x first
   * @return int32 indices of x's shape, or a vector if axis is null
   * @throws IllegalArgumentException if kth or the axis is out of range, or x holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value argpartition(Value x, long kth, @Default("-1") @Nullable Integer axis) {
    long length = Along.of(x, axis).length();
    if (kth < -length || kth >= length) {
      throw invalid("kth is " + kth + ", but the axis has " + length + " values");
    }
    return argsort(x, axis);
  }

  /**
   * Finds the k largest elements along the last axis, and their indices.
   *
   * <p>The values come in descending order. NaN counts as the largest, and ties go to the first.
   * Only the chosen elements get a gradient.
   *
   * <pre>{@code
   * TopK top = k.topK(k.array(new float[] {1, 5, 3}), 2);
   * top.values(); // [5, 3]
   * top.indices(); // [1, 2]
   * }</pre>
   *
   * @param x a real tensor of shape (..., n)
   * @param k the number of elements to take, from 0 to n
   * @return the values, in x's dtype, and their int32 indices, both of shape (..., k)
   * @throws IllegalArgumentException if k is not from 0 to n, the last axis is too long for int32
   *     indices, or x is a scalar or holds complex numbers, strings or float8
   */
  @Op(keras = "sorted=true|false", returns = TopK.class)
  public static List<Value> topK(Value x, int k) {
    Along along = ordered(x, -1);
    if (k < 0 || k > along.length()) {
      throw Checks.invalid(
          "k is "
              + k
              + ", but the last axis of "
              + x.type()
              + " has "
              + along.length()
              + " values");
    }
    Value indices =
        x.context()
            .run(
                OpCode.TOP_K,
                TensorType.of(DType.INT32, Shapes.splice(x.dims(), along.axis(), 1, k)),
                OpContext.NONE,
                x);
    return List.of(x.takeAlongAxis(indices, along.axis()), indices);
  }

  /**
   * Tests whether each target class is among the k highest predictions.
   *
   * <p>It is true where fewer than k predictions are larger than the target's, so all ties count.
   * It is false where the target's prediction is NaN.
   *
   * @param targets integer class indices of shape {@code [...]}; a negative one counts from the end
   * @param predictions real scores of shape {@code [..., classes]}
   * @param k the number of top classes
   * @return a bool tensor of shape {@code [...]}
   * @throws IllegalArgumentException if a target is out of range or not an integer, the shapes do
   *     not match, or predictions holds complex numbers, strings or float8
   */
  @Op
  public static Value inTopK(Value targets, Value predictions, int k) {
    Checks.real(predictions.dtype());
    Value own = Gathering.takeAlongAxis(predictions, targets.withAxis(-1), -1);
    Value above = own.isLess(predictions).cast(DType.INT64).sum(-1);
    return above.isLess(k).and(own.isNaN().not().reshape(above.dims()));
  }

  private static Along ordered(Value x, @Nullable Integer axis) {
    Checks.real(x.dtype());
    Along along = Along.of(x, axis);
    Checks.indexable(along.length());
    return along;
  }

  private static Value order(Along along) {
    int last = along.type().rank() - 1;
    return along
        .input()
        .moveAxis(along.axis(), last)
        .unary(OpCode.ARGSORT)
        .moveAxis(last, along.axis());
  }
}
