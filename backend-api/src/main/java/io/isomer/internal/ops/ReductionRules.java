package io.isomer.internal.ops;

import static io.isomer.internal.rules.Checks.arithmetic;

import io.isomer.DType;
import io.isomer.ReductionOps;
import io.isomer.Tensor;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Promotion;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The rules of reductions. */
interface ReductionRules extends ReductionOps, Dispatcher {
  private Tensor reduction(
      String name, Tensor x, int @Nullable [] axis, BiFunction<Value, int[], Value> rule) {
    return call(name, x, value -> rule.apply(value, Shapes.axes(axis, value.rank())));
  }

  @Override
  default Tensor sum(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "sum",
        x,
        axis,
        (value, axes) ->
            value
                .cast(Promotion.accumulated(arithmetic(value.dtype())))
                .reduce(OpCode.SUM, axes, keepdims));
  }

  @Override
  default Tensor prod(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return prod(x, axis, keepdims, null);
  }

  @Override
  default Tensor prod(Tensor x, int @Nullable [] axis, boolean keepdims, @Nullable DType dtype) {
    return reduction(
        "prod",
        x,
        axis,
        (value, axes) -> {
          DType result = arithmetic(dtype != null ? dtype : Promotion.accumulated(value.dtype()));
          arithmetic(value.dtype());
          return value.cast(result).reduce(OpCode.PROD, axes, keepdims);
        });
  }

  private static Value inexact(Value x) {
    return x.cast(Promotion.inexact(arithmetic(x.dtype())));
  }

  @Override
  default Tensor mean(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "mean", x, axis, (value, axes) -> inexact(value).reduce(OpCode.MEAN, axes, keepdims));
  }

  @Override
  default Tensor var(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "var",
        x,
        axis,
        (value, axes) ->
            MathRules.roundedOnce(
                inexact(value),
                wide -> squaredSize(centred(wide, axes)).reduce(OpCode.MEAN, axes, keepdims)));
  }

  static Value centred(Value x, int[] axes) {
    return x.minus(x.reduce(OpCode.MEAN, axes, true));
  }

  private static Value squaredSize(Value x) {
    return x.dtype().isComplex()
        ? squaredSize(ArithmeticRules.part(x, OpCode.REAL))
            .plus(squaredSize(ArithmeticRules.part(x, OpCode.IMAG)))
        : x.times(x);
  }

  @Override
  default Tensor max(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "max",
        x,
        axis,
        (value, axes) -> comparable(value, axes).reduce(OpCode.MAX, axes, keepdims));
  }

  @Override
  default Tensor min(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "min",
        x,
        axis,
        (value, axes) -> comparable(value, axes).reduce(OpCode.MIN, axes, keepdims));
  }

  /** Checks that every group along these axes has a largest and a smallest value. */
  static Value comparable(Value x, int... axes) {
    Checks.real(x.dtype());
    if (Shapes.count(x.type(), axes) == 0) {
      throw Checks.refuse(x.type() + " is empty along the axes " + Arrays.toString(axes));
    }
    return x;
  }

  @Override
  default Tensor max(Tensor x, int @Nullable [] axis, boolean keepdims, Number initial) {
    return reduction(
        "max", x, axis, (value, axes) -> extreme(value, OpCode.MAX, axes, keepdims, initial));
  }

  @Override
  default Tensor min(Tensor x, int @Nullable [] axis, boolean keepdims, Number initial) {
    return reduction(
        "min", x, axis, (value, axes) -> extreme(value, OpCode.MIN, axes, keepdims, initial));
  }

  private static Value extreme(Value x, OpCode code, int[] axes, boolean keepdims, Number initial) {
    Checks.real(x.dtype());
    Value start = x.constant(Checks.required(initial, "initial"));
    return x.size() == 0
        ? start.broadcastTo(Shapes.reduced(x.dims(), axes, keepdims))
        : x.reduce(code, axes, keepdims)
            .zip(code == OpCode.MAX ? OpCode.MAXIMUM : OpCode.MINIMUM, start);
  }

  @Override
  default Tensor all(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "all",
        x,
        axis,
        (value, axes) ->
            ComparisonRules.truth(value)
                .reduce(value.size() == 0 ? OpCode.PROD : OpCode.MIN, axes, keepdims));
  }

  @Override
  default Tensor any(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "any",
        x,
        axis,
        (value, axes) ->
            ComparisonRules.truth(value)
                .reduce(value.size() == 0 ? OpCode.SUM : OpCode.MAX, axes, keepdims));
  }

  @Override
  default Tensor logsumexp(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return reduction(
        "logsumexp",
        x,
        axis,
        (value, axes) ->
            MathRules.roundedOnce(
                MathRules.realFloat(value),
                wide -> {
                  Value largest = wide.reduce(OpCode.MAX, axes, true);
                  // Subtracting an infinite maximum would turn an infinite result into NaN.
                  Value shift =
                      largest.map(OpCode.IS_FINITE, DType.BOOL).select(largest, wide.constant(0));
                  Value total = wide.minus(shift).map(OpCode.EXP).reduce(OpCode.SUM, axes, true);
                  return total
                      .map(OpCode.LOG)
                      .plus(shift)
                      .reshape(Shapes.reduced(wide.dims(), axes, keepdims));
                }));
  }

  @Override
  default Tensor cumsum(Tensor x, @Nullable Integer axis, @Nullable DType dtype) {
    return call(
        "cumsum",
        x,
        value -> {
          DType summed = arithmetic(dtype != null ? dtype : value.dtype());
          arithmetic(value.dtype());
          Along along = Along.of(value, axis);
          Value terms = along.input().cast(summed).cast(Promotion.boolAsInt32(summed));
          return terms.shaped(
              OpCode.CUMSUM, terms.dims(), new Attributes.Axis(along.axis()), terms);
        });
  }
}
