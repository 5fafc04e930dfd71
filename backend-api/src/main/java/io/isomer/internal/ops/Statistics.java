package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.arithmetic;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Means, variances and correlations. */
@Ops(Family.STATISTICS)
public final class Statistics {

  private Statistics() {}

  @Op
  public static Value mean(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return x.cast(Promotion.inexact(arithmetic(x.dtype()))).reduce(OpCode.MEAN, axes, keepdims);
  }

  @Op
  public static Value var(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = Formulas.commonFloat(x);
    return squaredSize(centred(Formulas.working(x, dtype), axes))
        .reduce(OpCode.MEAN, axes, keepdims)
        .cast(dtype.realPart());
  }

  @Op
  public static Value std(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    int[] axes = Shapes.axes(axis, x.rank());
    Value centred = centred(Formulas.working(x, dtype), axes);
    Value count =
        Constants.scalar(x.context(), centred.dtype().realPart(), Shapes.count(x.type(), axes));
    return Formulas.rootMeanSquare(centred, axes, count)
        .reshape(Shapes.reduced(x.dims(), axes, keepdims))
        .cast(dtype.realPart());
  }

  @Op
  public static List<Value> moments(
      Value x, int @Nullable [] axes, @Default("false") boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    Value wide = Formulas.working(x, dtype);
    return List.of(
        mean(wide, axes, keepdims).cast(dtype), var(wide, axes, keepdims).cast(dtype.realPart()));
  }

  @Op
  public static Value average(
      Value x, @Default("null") int @Nullable [] axis, @Default("null") @Nullable Value weights) {
    if (weights == null) {
      return mean(x, axis, false);
    }
    DType dtype = Formulas.commonFloat(x, weights);
    int[] axes = Shapes.axes(axis, x.rank());
    Value shares = weights.cast(Formulas.workingType(dtype, x, weights));
    if (!weights.type().hasShapeOf(x.type())) {
      shares = Formulas.alongAxes(shares, x, axes, "weights");
    }
    Value total = x.cast(shares.dtype()).times(shares).reduce(OpCode.SUM, axes, false);
    return total
        .dividedBy(shares.broadcastTo(x.dims()).reduce(OpCode.SUM, axes, false))
        .cast(dtype);
  }

  @Op
  public static Value corrcoef(Value x) {
    Formulas.requireRank(x, 1, 2, "x");
    DType dtype = Checks.real(Formulas.commonFloat(x));
    int[] axes = {1};
    Value centred = centred(Formulas.working(x, dtype).reshape(Shapes.withRank(x.dims(), 2)), axes);
    Value rows = centred.dividedBy(Formulas.rootMeanSquare(centred, axes, centred.constant(1)));
    Value products = PiecewiseActivations.hardTanh(rows.matmul(rows.transposed())).cast(dtype);
    return products.size() == 1 ? products.reshape() : products;
  }

  private static Value centred(Value x, int[] axes) {
    return x.minus(x.reduce(OpCode.MEAN, axes, true));
  }

  static Value squaredSize(Value x) {
    return x.dtype().isComplex()
        ? squaredSize(x.unary(OpCode.REAL)).plus(squaredSize(x.unary(OpCode.IMAG)))
        : x.times(x);
  }
}
