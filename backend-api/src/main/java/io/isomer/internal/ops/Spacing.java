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

  /**
   * Creates a vector of num evenly spaced values from start to stop.
   *
   * <p>The values are computed in float64. An integer dtype rounds them down.
   *
   * <pre>{@code
   * k.linspace(0, 1, 5); // [0, 0.25, 0.5, 0.75, 1], float32
   * }</pre>
   *
   * @param start the first value
   * @param stop the end of the range
   * @param num the number of values; 50 by default
   * @param endpoint whether the last value is stop; otherwise the values end one interval before
   *     it; true by default
   * @param dtype the dtype of the result; null, the default, means float64 if an end is a {@code
   *     double} or a {@code long}, and float32 otherwise
   * @return a vector of num elements
   * @throws IllegalArgumentException if num is negative, the distance between the ends is not
   *     finite, a value does not fit an integer dtype, or the dtype is string
   */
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

  /**
   * Creates num evenly spaced values between each pair of elements of two tensors.
   *
   * <p>The values are computed in float64. An integer dtype rounds them down.
   *
   * <pre>{@code
   * Tensor stop = k.array(new float[] {2, 4});
   * k.linspace(k.zeros(2), stop, 3, true, null, 0); // [[0, 0], [1, 2], [2, 4]]
   * }</pre>
   *
   * @param start the first values, a real tensor
   * @param stop the ends of the ranges, a real tensor that broadcasts with start
   * @param num the number of values in each range
   * @param endpoint whether the last value is stop; otherwise the values end one interval before it
   * @param dtype the dtype of the values; null takes the promoted dtype of the ends, where bools
   *     and integers give float32, or float64 if they have 64 bits
   * @param axis the index of the new axis in the result, where a negative one counts from the end
   * @return a tensor of the broadcast shape of the ends, with a new axis of length num
   * @throws IllegalArgumentException if the ends do not broadcast, num is negative, the axis is out
   *     of range, a value does not fit an integer dtype, or an end or the dtype is complex, string
   *     or float8
   */
  @Op
  public static Value linspace(
      Value start, Value stop, long num, boolean endpoint, @Nullable DType dtype, int axis) {
    return spaced(Operands.of(start, stop), num, endpoint, dtype, axis);
  }

  /**
   * Creates num evenly spaced values between two ends, and optionally returns their spacing too.
   *
   * <p>The values are computed in float64. An integer dtype rounds them down. The spacing is NaN if
   * there is no interval, as for one value with endpoint.
   *
   * <pre>{@code
   * k.linspace(Literal.of(0), Literal.of(1), 3, true, true, null, 0); // [0, 0.5, 1] and 0.5
   * }</pre>
   *
   * @param start the first values: a real tensor, or a number in {@code Literal.of}
   * @param stop the ends of the ranges, which broadcast with start
   * @param num the number of values in each range
   * @param endpoint whether the last value is stop; otherwise the values end one interval before it
   * @param retstep whether to return the spacing too
   * @param dtype the dtype of the values; null takes the promoted dtype of the ends, where bools
   *     and integers give float32, or float64 if they have 64 bits
   * @param axis the index of the new axis in the result, where a negative one counts from the end
   * @return a list of the values, in the broadcast shape of the ends with a new axis of length num,
   *     and, if retstep is true, the spacing, a float tensor of that broadcast shape
   * @throws IllegalArgumentException if the ends do not broadcast, num is negative, the axis is out
   *     of range, a value does not fit an integer dtype, or an end or the dtype is complex, string
   *     or float8
   */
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
        Constants.iota(context, 0, intervals)
            .cast(DType.FLOAT64)
            .reshape(Shapes.splice(Shapes.withRank(new long[0], dims.length), at, 0, intervals));
    Value values = start.plus(counts.times(stop.minus(start).dividedBy(start.constant(intervals))));
    values = endsAtStop ? Value.concatenate(List.of(values, stop), at) : values;
    return target.isInteger() ? fitted(values.unary(OpCode.FLOOR), target) : values.cast(target);
  }

  /**
   * Creates values that are evenly spaced on a log scale: a base raised to evenly spaced exponents.
   *
   * <p>The values are computed in float64. An integer dtype holds whole powers exactly.
   *
   * <pre>{@code
   * k.logspace(0, 3, 4); // [1, 10, 100, 1000]
   * }</pre>
   *
   * @param start the first exponent, a real literal or tensor
   * @param stop the last exponent, which broadcasts with start
   * @param num the number of values
   * @param endpoint whether stop is included; true by default
   * @param base the base; 10 by default
   * @param dtype a real dtype; float32 by default, and null means the ends' promoted dtype if that
   *     is a float, float64 for 64-bit integers and float32 for the rest
   * @param axis the position of the new axis in the result, where a negative one counts from the
   *     end; 0 by default
   * @return a tensor of the ends' broadcast shape with a new axis of length num, which is a vector
   *     for scalar ends
   * @throws IllegalArgumentException if num is negative, the ends do not broadcast, the axis is out
   *     of range, a value does not fit an integer dtype, or an end or dtype is complex, string or
   *     float8
   */
  @Op
  public static Value logspace(
      Input start,
      Input stop,
      @Keras(byDefault = "50") long num,
      @Keras(byDefault = "true") boolean endpoint,
      @Keras(byDefault = "10.0") double base,
      @Nullable DType dtype,
      @Keras(byDefault = "0") int axis) {
    Operands ends = Operands.of(start, stop);
    Value exponents = spaced(ends, num, endpoint, DType.FLOAT64, axis);
    return stored(
        exponents.constant(base).binary(OpCode.POWER, exponents), resultType(ends, dtype));
  }

  /**
   * Creates a vector of powers of 10, with exponents evenly spaced from start to stop.
   *
   * @param start the first exponent
   * @param stop the last exponent
   * @param num the number of values
   * @return a float32 vector of num elements
   * @throws IllegalArgumentException if num is negative
   */
  @Op(byName = false)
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

  /**
   * Creates a geometric progression: values with a constant ratio between two ends.
   *
   * <p>The ends must be non-zero and have the same sign. The values are computed in float64, and an
   * integer dtype holds whole powers exactly.
   *
   * <pre>{@code
   * k.geomspace(1, 8, 4); // [1, 2, 4, 8]
   * }</pre>
   *
   * @param start the first value, a real literal or tensor
   * @param stop the last value, which broadcasts with start
   * @param num the number of values
   * @param endpoint whether stop is included; true by default
   * @param dtype a real dtype; float32 by default, and null means the ends' promoted dtype if that
   *     is a float, float64 for 64-bit integers and float32 for the rest
   * @param axis the position of the new axis in the result, where a negative one counts from the
   *     end; 0 by default
   * @return a tensor of the ends' broadcast shape with a new axis of length num, which is a vector
   *     for scalar ends
   * @throws IllegalArgumentException if num is negative, the ends do not broadcast, the axis is out
   *     of range, a value does not fit an integer dtype, or an end or dtype is complex, string or
   *     float8
   */
  @Op
  public static Value geomspace(
      Input start,
      Input stop,
      @Keras(byDefault = "50") long num,
      @Keras(byDefault = "true") boolean endpoint,
      @Nullable DType dtype,
      @Keras(byDefault = "0") int axis) {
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
    Guards.throwIfAny(
        last.times(sign).isAtMost(last.constant(0)),
        "start and stop must be non-zero and have the same sign");
    Value sizes =
        first
            .abs()
            .binary(OpCode.POWER, shares.negative().plus(1))
            .times(last.times(sign).binary(OpCode.POWER, shares));
    return stored(sizes.times(sign), result);
  }

  /**
   * Creates a geometric progression from start to stop.
   *
   * @param start the first value
   * @param stop the last value
   * @param num the number of values
   * @return a float32 vector of num elements
   * @throws IllegalArgumentException if num is negative, an end is 0, or the ends have opposite
   *     signs
   */
  @Op(byName = false)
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
    Value isWhole = powers.minus(whole).abs().isAtMost(whole.abs().times(0x1p-46));
    return fitted(isWhole.select(whole, powers), dtype);
  }

  /** Casts float64 values to an integer dtype, and throws where a cast would saturate. */
  private static Value fitted(Value values, DType dtype) {
    Value whole = Rounding.trunc(values.detached());
    Value fits =
        whole
            .constant(Literals.lowest(dtype).doubleValue())
            .isAtMost(whole)
            .and(whole.isAtMost(whole.constant(Literals.highest(dtype).doubleValue())));
    Guards.throwIfAny(fits.not(), "a value is out of range for " + dtype);
    return values.cast(dtype);
  }

  private static DType resultType(Operands ends, @Nullable DType dtype) {
    DType own = Promotion.inexact(Checks.real(ends.promoted()));
    return Checks.real(dtype != null ? dtype : own);
  }
}
