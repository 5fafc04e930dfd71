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

  @Op
  public static Value argmax(
      Value x, @Default("null") @Nullable Integer axis, @Default("false") boolean keepdims) {
    return search(x, OpCode.ARGMAX, axis, keepdims);
  }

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

  @Op
  public static Value sort(Value x, @Default("-1") @Nullable Integer axis) {
    Along along = ordered(x, axis);
    return along.input().takeAlongAxis(order(along), along.axis());
  }

  @Op
  public static Value argsort(Value x, @Default("-1") @Nullable Integer axis) {
    return order(ordered(x, axis));
  }

  @Op
  public static Value argpartition(Value x, long kth, @Default("-1") @Nullable Integer axis) {
    long length = Along.of(x, axis).length();
    if (kth < -length || kth >= length) {
      throw invalid("kth is " + kth + ", but the axis has " + length + " values");
    }
    return argsort(x, axis);
  }

  @Op(returns = TopK.class)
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
