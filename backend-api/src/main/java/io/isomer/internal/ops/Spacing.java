package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evenly spaced numbers, on a linear or a logarithmic scale. */
@Ops(Family.CREATION)
public final class Spacing {

  private Spacing() {}

  @Op
  public static Value linspace(
      OpContext context,
      Number start,
      Number stop,
      @Default("50") long num,
      @Default("true") boolean endpoint,
      @Default("null") @Nullable DType dtype) {
    DType implied =
        Promotion.of(
            Promotion.inexact(Literals.javaType(start)),
            Promotion.inexact(Literals.javaType(stop)));
    DType target = Checks.numeric(dtype != null ? dtype : implied);
    if (num < 0) {
      throw invalid("num is " + num + ", but must not be negative");
    }
    context.withinLimit(TensorType.of(target, num));
    double first = start.doubleValue();
    double last = stop.doubleValue();
    if (!Double.isFinite(last - first)) {
      throw invalid("the distance from " + start + " to " + stop + " is not finite");
    }
    boolean endsAtStop = endpoint && num > 1;
    long intervals = endsAtStop ? num - 1 : num;
    double step = (last - first) / (double) Math.max(1, intervals);
    if (target.isInteger() && num > 0) {
      Literals.bits(Math.floor(first), target);
      Literals.bits(Math.floor(endsAtStop ? last : first + (double) (num - 1) * step), target);
    }
    Value values =
        context.run(
            OpCode.RANGE,
            TensorType.of(DType.FLOAT64, intervals),
            new Attributes.FloatRange(first, step));
    if (endsAtStop) {
      values =
          Value.concatenate(
              List.of(values, Constants.full(context, TensorType.of(DType.FLOAT64, 1), last)), 0);
    }
    return (target.isInteger() ? values.unary(OpCode.FLOOR) : values).cast(target);
  }

  @Op
  public static Value linspace(
      Value start, Value stop, long num, boolean endpoint, @Nullable DType dtype, int axis) {
    return spaced(Operands.of(start, stop), num, endpoint, dtype, axis);
  }

  @Op
  public static List<Value> linspace(
      Input start,
      Input stop,
      long num,
      boolean endpoint,
      boolean retstep,
      @Nullable DType dtype,
      int axis) {
    Operands ends = Operands.of(start, stop);
    Value values = spaced(ends, num, endpoint, dtype, axis);
    if (!retstep) {
      return List.of(values);
    }
    Value[] both = ends.as(DType.FLOAT64);
    long intervals = endpoint ? num - 1 : num;
    Value step = both[1].minus(both[0]).dividedBy(intervals > 0 ? (double) intervals : Double.NaN);
    return List.of(values, step.cast(Promotion.inexact(values.dtype())));
  }

  static Value spaced(Operands ends, long num, boolean endpoint, @Nullable DType dtype, int axis) {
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

  @Op
  public static Value logspace(
      Input start,
      Input stop,
      long num,
      boolean endpoint,
      double base,
      @Nullable DType dtype,
      int axis) {
    Operands ends = Operands.of(start, stop);
    Value exponents = spaced(ends, num, endpoint, DType.FLOAT64, axis);
    return stored(
        exponents.constant(base).binary(OpCode.POWER, exponents), resultType(ends, dtype));
  }

  @Op
  public static Value logspace(OpContext context, Number start, Number stop, long num) {
    return logspace(
        new Input.Literal(context, start),
        new Input.Literal(context, stop),
        num,
        true,
        10,
        DType.FLOAT32,
        0);
  }

  @Op
  public static Value geomspace(
      Input start, Input stop, long num, boolean endpoint, @Nullable DType dtype, int axis) {
    // Powers of the ends, so that the first and the last are exact.
    Operands ends = Operands.of(start, stop);
    DType result = resultType(ends, dtype);
    Value[] both = ends.as(DType.FLOAT64);
    Value first = both[0].broadcastTo(ends.shape().dims()).withAxis(axis);
    Value last = both[1].broadcastTo(ends.shape().dims()).withAxis(axis);
    Value shares =
        spaced(Operands.of(first.constant(0), first.constant(1)), num, endpoint, DType.FLOAT64, 0)
            .reshape(
                Shapes.splice(
                    Shapes.withRank(new long[0], first.rank()),
                    Shapes.axis(axis, first.rank()),
                    1,
                    num));
    Value sign = first.unary(OpCode.SIGN);
    Value sizes =
        first
            .abs()
            .binary(OpCode.POWER, shares.negative().plus(1))
            .times(last.times(sign).binary(OpCode.POWER, shares));
    return stored(sizes.times(sign), result);
  }

  @Op
  public static Value geomspace(OpContext context, Number start, Number stop, long num) {
    return geomspace(
        new Input.Literal(context, start),
        new Input.Literal(context, stop),
        num,
        true,
        DType.FLOAT32,
        0);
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

  private static DType resultType(Operands ends, @Nullable DType dtype) {
    DType own = Promotion.inexact(Checks.real(ends.promoted()));
    return Checks.real(dtype != null ? dtype : own);
  }
}
