package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of searching and sorting. */
public final class OrderRules {
  private OrderRules() {}

  private static Along ordered(Value x, @Nullable Integer axis) {
    Checks.real(x.dtype());
    Along along = Along.of(x, axis);
    Checks.indexable(along.length());
    return along;
  }

  public static Value argmax(Value x, @Nullable Integer axis, boolean keepdims) {
    return search(x, OpCode.ARGMAX, axis, keepdims);
  }

  public static Value argmin(Value x, @Nullable Integer axis, boolean keepdims) {
    return search(x, OpCode.ARGMIN, axis, keepdims);
  }

  private static Value search(Value x, OpCode code, @Nullable Integer axis, boolean keepdims) {
    Along along = ordered(x, axis);
    int[] axes = Shapes.axes(axis == null ? null : new int[] {axis}, x.rank());
    ReductionRules.comparable(x, axes);
    TensorType result =
        TensorType.of(DType.INT32, Shapes.splice(along.type().dims(), along.axis(), 1));
    return x.context()
        .run(code, result, new Attributes.Axis(along.axis()), along.input())
        .reshape(Shapes.reduced(x.dims(), axes, keepdims));
  }

  public static Value sort(Value x, @Nullable Integer axis) {
    Along along = ordered(x, axis);
    return along.input().takeAlongAxis(order(along), along.axis());
  }

  public static Value argsort(Value x, @Nullable Integer axis) {
    return order(ordered(x, axis));
  }

  private static Value order(Along along) {
    int last = along.type().rank() - 1;
    return along
        .input()
        .moveAxis(along.axis(), last)
        .unary(OpCode.ARGSORT)
        .moveAxis(last, along.axis());
  }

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
}
