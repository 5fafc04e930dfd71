package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.OrderOps;
import io.isomer.Tensor;
import io.isomer.TopK;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of searching and sorting. */
interface OrderRules extends OrderOps, Dispatcher {
  private static Along ordered(Value x, @Nullable Integer axis) {
    Checks.real(x.dtype());
    Along along = Along.of(x, axis);
    Checks.indexable(along.length());
    return along;
  }

  @Override
  default Tensor argmax(Tensor x, @Nullable Integer axis, boolean keepdims) {
    return call("argmax", x, value -> search(value, OpCode.ARGMAX, axis, keepdims));
  }

  @Override
  default Tensor argmin(Tensor x, @Nullable Integer axis, boolean keepdims) {
    return call("argmin", x, value -> search(value, OpCode.ARGMIN, axis, keepdims));
  }

  private static Value search(Value x, OpCode code, @Nullable Integer axis, boolean keepdims) {
    Along along = ordered(x, axis);
    int[] axes = Shapes.axes(axis == null ? null : new int[] {axis}, x.rank());
    ReductionRules.comparable(x, axes);
    TensorType result =
        TensorType.of(DType.INT32, Shapes.splice(along.type().dims(), along.axis(), 1));
    return x.frame()
        .run(code, result, new Attributes.Axis(along.axis()), along.input())
        .reshape(Shapes.reduced(x.dims(), axes, keepdims));
  }

  @Override
  default Tensor sort(Tensor x, @Nullable Integer axis) {
    return call(
        "sort",
        x,
        value -> {
          Along along = ordered(value, axis);
          return along.input().takeAlongAxis(order(along), along.axis());
        });
  }

  @Override
  default Tensor argsort(Tensor x, @Nullable Integer axis) {
    return call("argsort", x, value -> order(ordered(value, axis)));
  }

  private static Value order(Along along) {
    int last = along.type().rank() - 1;
    return along
        .input()
        .moveAxis(along.axis(), last)
        .map(OpCode.ARGSORT, DType.INT32)
        .moveAxis(last, along.axis());
  }

  @Override
  default TopK topK(Tensor x, int k) {
    return inFrame(
        "top_k",
        frame -> {
          Value value = frame.use(x, "x");
          Along along = ordered(value, -1);
          if (k < 0 || k > along.length()) {
            throw Checks.refuse(
                "k is "
                    + k
                    + ", but the last axis of "
                    + value.type()
                    + " has "
                    + along.length()
                    + " values");
          }
          Value indices =
              frame.run(
                  OpCode.TOP_K,
                  TensorType.of(DType.INT32, Shapes.splice(value.dims(), along.axis(), 1, k)),
                  Frame.NONE,
                  value);
          List<Tensor> both =
              frame.results(List.of(value.takeAlongAxis(indices, along.axis()), indices));
          return new TopK(both.get(0), both.get(1));
        });
  }
}
