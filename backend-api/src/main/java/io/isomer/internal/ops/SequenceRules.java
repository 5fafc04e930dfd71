package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.prims.Segments;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The rules of the tensors that follow a formula in their index. */
public final class SequenceRules {
  private SequenceRules() {}

  public static Value identity(OpContext context, long n, @Nullable DType dtype) {
    return CreationRules.eye(context, n, n, 0, dtype);
  }

  public static Value tri(
      OpContext context, long n, @Nullable Long m, long k, @Nullable DType dtype) {
    return LayoutRules.tril(CreationRules.ones(context, Shape.of(n, m == null ? n : m), dtype), k);
  }

  public static Value bartlett(OpContext context, long x) {
    return window(context, x, t -> t.abs().negative().plus(1));
  }

  public static Value blackman(OpContext context, long x) {
    return window(
        context,
        x,
        t -> raisedCosine(t, 0.5).plus(t.times(2 * Math.PI).cos().plus(-1).times(0.08)));
  }

  public static Value hamming(OpContext context, long x) {
    return window(context, x, t -> raisedCosine(t, 0.46));
  }

  public static Value hanning(OpContext context, long x) {
    return window(context, x, t -> raisedCosine(t, 0.5));
  }

  static Value raisedCosine(Value t, double weight) {
    return t.times(Math.PI).cos().times(weight).plus(1 - weight);
  }

  public static Value kaiser(OpContext context, long x, double beta) {
    return window(
        context,
        x,
        t ->
            SpecialRules.i0(t.plus(1).times(t.negative().plus(1)).sqrt().times(beta))
                .dividedBy(SpecialRules.i0(t.constant(beta))));
  }

  /** A function of places from -1 to 1. */
  private static Value window(OpContext context, long length, UnaryOperator<Value> shape) {
    Value places =
        Formulas.counting(context, Math.max(0, length), DType.FLOAT64)
            .times(2)
            .plus(1 - (double) length)
            .dividedBy(Math.max(1, length - 1));
    return shape.apply(places).cast(DType.FLOAT32);
  }

  public static List<Value> linspace(
      Operands ends, long num, boolean endpoint, boolean retstep, @Nullable DType dtype, int axis) {
    Value values = CreationRules.linspace(ends, num, endpoint, dtype, axis);
    if (!retstep) {
      return List.of(values);
    }
    Value[] both = ends.as(DType.FLOAT64);
    long intervals = endpoint ? num - 1 : num;
    Value step = both[1].minus(both[0]).dividedBy(intervals > 0 ? (double) intervals : Double.NaN);
    return List.of(values, step.cast(Promotion.inexact(values.dtype())));
  }

  public static Value logspace(
      Operands ends, long num, boolean endpoint, double base, @Nullable DType dtype, int axis) {
    Value exponents = CreationRules.linspace(ends, num, endpoint, DType.FLOAT64, axis);
    return stored(exponents.constant(base).binary(OpCode.POWER, exponents), spaced(ends, dtype));
  }

  /** Powers of the ends, so that the first and the last are exact. */
  public static Value geomspace(
      Operands ends, long num, boolean endpoint, @Nullable DType dtype, int axis) {
    DType result = spaced(ends, dtype);
    Value[] both = ends.as(DType.FLOAT64);
    Value start = both[0].broadcastTo(ends.shape().dims()).withAxis(axis);
    Value stop = both[1].broadcastTo(ends.shape().dims()).withAxis(axis);
    Value shares =
        CreationRules.linspace(Operands.of(start.constant(0), 1), num, endpoint, DType.FLOAT64, 0)
            .reshape(
                Shapes.splice(
                    Shapes.withRank(new long[0], start.rank()),
                    Shapes.axis(axis, start.rank()),
                    1,
                    num));
    Value sign = start.unary(OpCode.SIGN);
    Value sizes =
        start
            .abs()
            .binary(OpCode.POWER, shares.negative().plus(1))
            .times(stop.times(sign).binary(OpCode.POWER, shares));
    return stored(sizes.times(sign), result);
  }

  /** A power that only rounding keeps from being whole must not be cut to the integer below. */
  private static Value stored(Value powers, DType dtype) {
    if (!dtype.isInteger()) {
      return powers.cast(dtype);
    }
    Value whole = powers.unary(OpCode.ROUND);
    return powers
        .minus(whole)
        .abs()
        .isAtMost(whole.abs().times(0x1p-46))
        .select(whole, powers)
        .cast(dtype);
  }

  private static DType spaced(Operands ends, @Nullable DType dtype) {
    DType own = Promotion.inexact(Checks.real(ends.promoted()));
    return Checks.real(dtype != null ? dtype : own);
  }

  public static Value vander(Value x, @Nullable Long n, boolean increasing) {
    Formulas.requireRank(x, 1, 1, "x");
    long columns = Formulas.atLeast(0, n == null ? x.size() : n, "N");
    Value base = x.cast(Promotion.boolAsInt32(Checks.arithmetic(x.dtype())));
    Value factors =
        base.withAxis(1)
            .broadcastTo(x.size(), Math.max(0, columns - 1))
            .pad(new long[] {0, 1}, new long[] {x.size(), columns}, base.constant(1));
    Value powers = StatisticsRules.cumprod(factors, 1, null);
    return increasing ? powers : powers.flip(1);
  }

  /** By a scatter, since one-hot rows for every label would be far larger than the result. */
  public static Value multiHot(Value inputs, long numClasses, int axis, @Nullable DType dtype) {
    Formulas.requireRank(inputs, 1, TensorType.MAX_RANK - 1, "inputs");
    Checks.integer(inputs.dtype(), "the labels");
    int merged = inputs.rank() > 1 ? 1 : 0;
    int at = Shapes.axis(axis, inputs.rank() + 1);
    if (at <= merged) {
      return ReductionRules.any(
              CreationRules.oneHot(inputs, numClasses, axis, DType.BOOL), new int[] {merged}, false)
          .cast(orFloat32(dtype));
    }
    OpContext context = inputs.context();
    long[] rows = Shapes.splice(inputs.dims(), merged, 1);
    TensorType result =
        context.withinLimit(
            TensorType.of(orFloat32(dtype), Shapes.splice(rows, rows.length, 0, numClasses)));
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
            .plus(Constants.counting(context, 0, labels.dim(0)).times(numClasses).withAxis(1));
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

  private static DType orFloat32(@Nullable DType dtype) {
    return Checks.numeric(dtype != null ? dtype : DType.FLOAT32);
  }
}
