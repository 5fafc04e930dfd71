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

  @Op
  public static Value append(Value x1, Value x2, @Default("null") @Nullable Integer axis) {
    return axis == null
        ? concatenate(List.of(x1.flatten(), x2.flatten()), 0)
        : concatenate(List.of(x1, x2), axis);
  }

  @Op
  public static Value hstack(List<Value> xs) {
    return concatenate(withRank(xs, 1), xs.isEmpty() || xs.get(0).rank() < 2 ? 0 : 1);
  }

  @Op
  public static Value vstack(List<Value> xs) {
    return concatenate(withRank(xs, 2), 0);
  }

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
