package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.compile.Prefixes;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of the statistics that are composed from reductions. */
public final class StatisticsRules {
  private StatisticsRules() {}

  public static Value std(Value x, int @Nullable [] axis, boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    int[] axes = Shapes.axes(axis, x.rank());
    Value centred = ReductionRules.centred(Formulas.working(x, dtype), axes);
    Value count =
        Constants.scalar(x.context(), centred.dtype().realPart(), Shapes.count(x.type(), axes));
    return Formulas.rootMeanSquare(centred, axes, count)
        .reshape(Shapes.reduced(x.dims(), axes, keepdims))
        .cast(dtype.realPart());
  }

  public static Value ptp(Value x, int @Nullable [] axis, boolean keepdims) {
    Checks.notBool(x.dtype());
    return ReductionRules.max(x, axis, keepdims).minus(ReductionRules.min(x, axis, keepdims));
  }

  public static List<Value> moments(Value x, int @Nullable [] axes, boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    Value wide = Formulas.working(x, dtype);
    return List.of(
        ReductionRules.mean(wide, axes, keepdims).cast(dtype),
        ReductionRules.var(wide, axes, keepdims).cast(dtype.realPart()));
  }

  public static Value countNonzero(Value x, int @Nullable [] axis) {
    Checks.indexable(Shapes.count(x.type(), Shapes.axes(axis, x.rank())));
    return ReductionRules.sum(ComparisonRules.truth(x), axis, false);
  }

  public static Value average(Value x, int @Nullable [] axis, @Nullable Value weights) {
    if (weights == null) {
      return ReductionRules.mean(x, axis, false);
    }
    DType dtype = Formulas.commonFloat(x, weights);
    int[] axes = Shapes.axes(axis, x.rank());
    Value shares = weights.cast(Formulas.workingType(dtype, x, weights));
    if (!weights.type().hasShapeOf(x.type())) {
      shares = LayerRules.alongAxes(shares, x, axes, "weights");
    }
    Value total = x.cast(shares.dtype()).times(shares).reduce(OpCode.SUM, axes, false);
    return total
        .dividedBy(shares.broadcastTo(x.dims()).reduce(OpCode.SUM, axes, false))
        .cast(dtype);
  }

  public static Value cumprod(Value x, @Nullable Integer axis, @Nullable DType dtype) {
    DType result = Promotion.boolAsInt32(Checks.arithmetic(dtype != null ? dtype : x.dtype()));
    Checks.arithmetic(x.dtype());
    Along along = Along.of(x, axis);
    Value factors =
        Formulas.working(along.input().cast(dtype != null ? dtype : result).cast(result));
    return Prefixes.of(List.of(factors), along.axis(), (a, b) -> List.of(a.get(0).times(b.get(0))))
        .get(0)
        .cast(result);
  }

  public static Value diff(Value a, int n, int axis) {
    long length = a.dim(Shapes.axis(axis, a.rank()));
    OpCode difference = Checks.arithmetic(a.dtype()) == DType.BOOL ? OpCode.XOR : OpCode.SUBTRACT;
    if (Formulas.atLeast(0, n, "n") >= length) {
      return a.part(axis, 0, 0);
    }
    return a.context()
        .fold(
            a,
            0,
            n,
            (x, done) ->
                x.part(axis, 1, length - done - 1)
                    .binary(difference, x.part(axis, 0, length - done - 1)));
  }

  public static Value trapezoid(Value y, @Nullable Value x, double dx, int axis) {
    int at = Shapes.axis(axis, y.rank());
    DType dtype = Formulas.commonFloat(y, x);
    Value heights = y.cast(Formulas.workingType(dtype, y, x));
    long gaps = Math.max(0, y.dim(at) - 1);
    Value widths = heights.constant(dx);
    if (x != null) {
      Value places = x.cast(heights.dtype());
      places = x.rank() == 1 ? LayerRules.alongAxes(places, y, new int[] {at}, "x") : places;
      Shapes.requireBroadcastsTo(places.type(), y.type());
      widths = diff(places.broadcastTo(y.dims()), 1, at);
    }
    return heights
        .part(at, 0, gaps)
        .plus(heights.part(at, Math.min(1, gaps), gaps))
        .times(widths)
        .sum(at)
        .times(0.5)
        .cast(dtype);
  }

  public static Value corrcoef(Value x) {
    Formulas.requireRank(x, 1, 2, "x");
    DType dtype = Checks.real(Formulas.commonFloat(x));
    int[] axes = {1};
    Value centred =
        ReductionRules.centred(
            Formulas.working(x, dtype).reshape(Shapes.withRank(x.dims(), 2)), axes);
    Value rows = centred.dividedBy(Formulas.rootMeanSquare(centred, axes, centred.constant(1)));
    Value products = ActivationRules.hardTanh(rows.matmul(rows.transposed())).cast(dtype);
    return products.size() == 1 ? products.reshape() : products;
  }
}
