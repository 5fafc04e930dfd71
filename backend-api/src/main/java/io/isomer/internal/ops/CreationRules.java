package io.isomer.internal.ops;

import static io.isomer.internal.rules.Checks.required;

import io.isomer.CreationOps;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The rules of the operations that make a tensor from a description. */
interface CreationRules extends CreationOps, Dispatcher {
  private static DType orFloat32(@Nullable DType dtype) {
    return dtype != null ? dtype : DType.FLOAT32;
  }

  @Override
  default Tensor zeros(Shape shape, @Nullable DType dtype) {
    return call("zeros", frame -> frame.zeros(TensorType.of(orFloat32(dtype), Shapes.dims(shape))));
  }

  @Override
  default Tensor ones(Shape shape, @Nullable DType dtype) {
    return call(
        "ones", frame -> frame.full(TensorType.of(orFloat32(dtype), Shapes.dims(shape)), 1));
  }

  @Override
  default Tensor full(Shape shape, Object fillValue, @Nullable DType dtype) {
    return call("full", frame -> CoreRules.filled(frame, Shapes.dims(shape), fillValue, dtype));
  }

  @Override
  default Tensor onesLike(Tensor x, @Nullable DType dtype) {
    return call("ones_like", x, value -> value.frame().full(CoreRules.typeLike(value, dtype), 1));
  }

  @Override
  default Tensor eye(long n, long m, long k, @Nullable DType dtype) {
    return call(
        "eye",
        frame -> {
          TensorType type =
              frame.withinLimit(TensorType.of(Checks.numeric(orFloat32(dtype)), n, m));
          return type.size() == 0
              ? frame.zeros(type)
              : diagonalMask(frame, n, m, k, OpCode.EQUAL).cast(type.dtype());
        });
  }

  /** Compares each column with its row plus k, in a matrix that is not empty. */
  static Value diagonalMask(Frame frame, long rows, long columns, long k, OpCode comparison) {
    Value diagonal = frame.counting(Math.max(-rows, Math.min(k, columns)), rows).reshape(rows, 1);
    return frame.counting(0, columns).zip(comparison, diagonal, DType.BOOL);
  }

  @Override
  default Tensor linspace(
      Number start, Number stop, long num, boolean endpoint, @Nullable DType dtype) {
    return call(
        "linspace",
        frame ->
            Ranges.linspace(
                frame, required(start, "start"), required(stop, "stop"), num, endpoint, dtype));
  }

  @Override
  default Tensor oneHot(Tensor x, long numClasses, int axis, @Nullable DType dtype) {
    return call(
        "one_hot",
        x,
        labels -> {
          Frame frame = labels.frame();
          Checks.integer(labels.dtype(), "the labels");
          int at = Shapes.axis(axis, labels.rank() + 1);
          TensorType type =
              frame.withinLimit(
                  TensorType.of(
                      Checks.numeric(orFloat32(dtype)),
                      Shapes.splice(labels.dims(), at, 0, numClasses)));
          if (type.size() == 0) {
            return frame.zeros(type);
          }
          Value rows =
              labels
                  .cast(DType.INT64)
                  .reshape(labels.type().size(0, at), 1, labels.type().size(at, labels.rank()));
          return rows.isEqual(frame.counting(0, numClasses).reshape(numClasses, 1))
              .cast(type.dtype())
              .reshape(type.dims());
        });
  }
}
