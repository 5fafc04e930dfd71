package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The rules of the operations that make a tensor from a description. */
public final class CreationRules {
  private CreationRules() {}

  private static DType orFloat32(@Nullable DType dtype) {
    return dtype != null ? dtype : DType.FLOAT32;
  }

  public static Value zeros(OpContext context, Shape shape, @Nullable DType dtype) {
    return Constants.zeros(context, TensorType.of(orFloat32(dtype), Shapes.dims(shape)));
  }

  public static Value ones(OpContext context, Shape shape, @Nullable DType dtype) {
    return Constants.full(context, TensorType.of(orFloat32(dtype), Shapes.dims(shape)), 1);
  }

  public static Value full(
      OpContext context, Shape shape, Object fillValue, @Nullable DType dtype) {
    return CoreRules.filled(context, Shapes.dims(shape), fillValue, dtype);
  }

  public static Value onesLike(Value x, @Nullable DType dtype) {
    return Constants.full(x.context(), CoreRules.typeLike(x, dtype), 1);
  }

  public static Value eye(OpContext context, long n, long m, long k, @Nullable DType dtype) {
    TensorType type = context.withinLimit(TensorType.of(Checks.numeric(orFloat32(dtype)), n, m));
    return type.size() == 0
        ? Constants.zeros(context, type)
        : diagonalMask(context, n, m, k, OpCode.EQUAL).cast(type.dtype());
  }

  /** Compares each column with its row plus k, in a matrix that is not empty. */
  static Value diagonalMask(OpContext context, long rows, long columns, long k, OpCode comparison) {
    Value diagonal =
        Constants.counting(context, Math.max(-rows, Math.min(k, columns)), rows).reshape(rows, 1);
    return Constants.counting(context, 0, columns).binary(comparison, diagonal);
  }

  public static Value linspace(
      OpContext context,
      Number start,
      Number stop,
      long num,
      boolean endpoint,
      @Nullable DType dtype) {
    return Ranges.linspace(
        context, required(start, "start"), required(stop, "stop"), num, endpoint, dtype);
  }

  public static Value linspace(
      Operands ends, long num, boolean endpoint, @Nullable DType dtype, int axis) {
    DType target = Checks.real(dtype != null ? dtype : Promotion.inexact(ends.promoted()));
    Checks.real(ends.promoted());
    int at = Shapes.axis(axis, ends.shape().rank() + 1);
    long[] dims = ends.shape().dims();
    OpContext context = ends.context();
    if (context.withinLimit(TensorType.of(target, Shapes.splice(dims, at, 0, num))).size() == 0) {
      return Constants.zeros(context, TensorType.of(target, Shapes.splice(dims, at, 0, num)));
    }
    Value[] both = ends.as(DType.FLOAT64);
    Value start = both[0].broadcastTo(dims).reshape(Shapes.splice(dims, at, 0, 1));
    Value stop = both[1].broadcastTo(dims).reshape(start.dims());
    boolean endsAtStop = endpoint && num > 1;
    long intervals = endsAtStop ? num - 1 : num;
    Value counts =
        Constants.counting(context, 0, intervals)
            .cast(DType.FLOAT64)
            .reshape(Shapes.splice(Shapes.withRank(new long[0], dims.length), at, 0, intervals));
    Value values = start.plus(counts.times(stop.minus(start).dividedBy(start.constant(intervals))));
    values = endsAtStop ? Value.concatenate(List.of(values, stop), at) : values;
    return (target.isInteger() ? values.unary(OpCode.FLOOR) : values).cast(target);
  }

  public static Value oneHot(Value labels, long numClasses, int axis, @Nullable DType dtype) {
    OpContext context = labels.context();
    Checks.integer(labels.dtype(), "the labels");
    int at = Shapes.axis(axis, labels.rank() + 1);
    TensorType type =
        context.withinLimit(
            TensorType.of(
                Checks.numeric(orFloat32(dtype)), Shapes.splice(labels.dims(), at, 0, numClasses)));
    if (type.size() == 0) {
      return Constants.zeros(context, type);
    }
    Value rows =
        labels
            .cast(DType.INT64)
            .reshape(labels.type().size(0, at), 1, labels.type().size(at, labels.rank()));
    return rows.isEqual(Constants.counting(context, 0, numClasses).reshape(numClasses, 1))
        .cast(type.dtype())
        .reshape(type.dims());
  }
}
