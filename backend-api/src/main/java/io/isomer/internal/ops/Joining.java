package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Concatenates and stacks tensors. */
@Ops(Family.MANIPULATION)
public final class Joining {

  private Joining() {}

  /**
   * Joins tensors along an existing axis.
   *
   * @param xs one or more tensors of the same rank, at least 1, whose shapes differ only along the
   *     axis
   * @param axis the axis to join along, where a negative one counts from the end; 0 by default
   * @return a tensor of the promoted dtype, whose length along the axis is the sum of theirs
   * @throws IllegalArgumentException if xs is empty, the axis is out of range, the shapes differ
   *     along another axis, or the dtypes do not promote, as when strings or float8 meet another
   *     dtype
   */
  @Op
  public static Value concatenate(List<Value> xs, @Default("0") int axis) {
    requireSome(xs);
    Value first = xs.get(0);
    int at = Shapes.axis(axis, first.rank());
    long length = 0;
    for (Value part : xs) {
      if (part.rank() != first.rank()
          || !Arrays.equals(
              Shapes.splice(part.dims(), at, 1), Shapes.splice(first.dims(), at, 1))) {
        throw invalid(first.type() + " and " + part.type() + " differ outside axis " + at);
      }
      length = Shapes.sum(length, part.dim(at));
    }
    DType dtype = joinedType(xs, Shapes.splice(first.dims(), at, 1, length));
    return Value.concatenate(xs.stream().map(part -> part.cast(dtype)).toList(), at);
  }

  /**
   * Joins tensors of one shape along a new axis.
   *
   * @param x one or more tensors of the same shape
   * @param axis the position of the new axis in the result, where a negative one counts from the
   *     end; 0 by default
   * @return a tensor of the promoted dtype, with a new axis of length {@code x.size()}
   * @throws IllegalArgumentException if x is empty, the shapes differ, the axis is out of range, or
   *     the dtypes do not promote, as when strings or float8 meet another dtype
   */
  @Op
  public static Value stack(List<Value> x, @Default("0") int axis) {
    requireSome(x);
    Value first = x.get(0);
    int at = Shapes.axis(axis, first.rank() + 1);
    for (Value part : x) {
      if (!part.type().hasShapeOf(first.type())) {
        throw invalid(first.type() + " and " + part.type() + " differ in shape");
      }
    }
    DType dtype = joinedType(x, Shapes.splice(first.dims(), at, 0, x.size()));
    long[] dims = Shapes.splice(first.dims(), at, 0, 1);
    return Value.concatenate(x.stream().map(part -> part.cast(dtype).reshape(dims)).toList(), at);
  }

  /**
   * Joins one tensor to the end of another.
   *
   * @param x1 a tensor of any shape and dtype
   * @param x2 the tensor to append; with an axis, it has x1's shape along the other axes
   * @param axis the axis to join along, where a negative one counts from the end; null, the
   *     default, flattens both first
   * @return a tensor of the promoted dtype, which is a vector if axis is null
   * @throws IllegalArgumentException if the axis is out of range, the shapes differ along another
   *     axis, or the dtypes do not promote, as when strings or float8 meet another dtype
   */
  @Op
  public static Value append(Value x1, Value x2, @Default("null") @Nullable Integer axis) {
    return axis == null
        ? concatenate(List.of(x1.flatten(), x2.flatten()), 0)
        : concatenate(List.of(x1, x2), axis);
  }

  /**
   * Joins tensors horizontally: along axis 1, or along axis 0 if they are vectors.
   *
   * @param xs one or more tensors whose shapes differ only along that axis; a scalar counts as a
   *     vector of length 1
   * @return the joined tensor, in the promoted dtype
   * @throws IllegalArgumentException if xs is empty, the shapes differ along another axis, or the
   *     dtypes do not promote, as when strings or float8 meet another dtype
   */
  @Op
  public static Value hstack(List<Value> xs) {
    return concatenate(withRank(xs, 1), xs.isEmpty() || xs.get(0).rank() < 2 ? 0 : 1);
  }

  /**
   * Joins tensors vertically, along axis 0.
   *
   * @param xs one or more tensors whose shapes differ only along axis 0; a vector {@code [n]}
   *     counts as a row {@code [1, n]}
   * @return a tensor of rank 2 or more, in the promoted dtype
   * @throws IllegalArgumentException if xs is empty, the shapes differ along another axis, or the
   *     dtypes do not promote, as when strings or float8 meet another dtype
   */
  @Op
  public static Value vstack(List<Value> xs) {
    return concatenate(withRank(xs, 2), 0);
  }

  /**
   * Joins tensors depthwise, along axis 2.
   *
   * @param xs one or more tensors whose shapes differ only along axis 2; a matrix {@code [m, n]}
   *     counts as {@code [m, n, 1]}, and a vector {@code [n]} as {@code [1, n, 1]}
   * @return a tensor of rank 3 or more, in the promoted dtype
   * @throws IllegalArgumentException if xs is empty, the shapes differ along another axis, or the
   *     dtypes do not promote, as when strings or float8 meet another dtype
   */
  @Op
  public static Value dstack(List<Value> xs) {
    return concatenate(
        withRank(xs, 2).stream().map(x -> x.rank() == 2 ? x.withAxis(2) : x).toList(), 2);
  }

  private static List<Value> withRank(List<Value> xs, int rank) {
    return xs.stream().map(x -> x.reshape(Shapes.withRank(x.dims(), rank))).toList();
  }

  static void requireSome(List<Value> parts) {
    if (parts.isEmpty()) {
      throw invalid("needs at least one tensor");
    }
  }

  private static DType joinedType(List<Value> parts, long[] dims) {
    // Floats come first: uint64 and int8 need float64 only where there is no other float.
    DType dtype =
        parts.stream()
            .map(Value::dtype)
            .sorted(Comparator.comparing(DType::isInteger))
            .reduce(Promotion::of)
            .orElseThrow();
    return parts.get(0).context().withinLimit(TensorType.of(dtype, dims)).dtype();
  }
}
