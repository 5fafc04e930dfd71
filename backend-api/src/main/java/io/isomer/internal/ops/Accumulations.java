package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.arithmetic;

import io.isomer.DType;
import io.isomer.internal.compile.Prefixes;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Running sums and products, differences and integrals along an axis. */
@Ops(Family.STATISTICS)
public final class Accumulations {

  private Accumulations() {}

  @Op
  public static Value cumsum(
      Value x, @Default("null") @Nullable Integer axis, @Default("null") @Nullable DType dtype) {
    DType summed = arithmetic(dtype != null ? dtype : x.dtype());
    arithmetic(x.dtype());
    Along along = Along.of(x, axis);
    Value terms = along.input().cast(summed).cast(Promotion.boolAsInt32(summed));
    return terms.shaped(OpCode.CUMSUM, terms.dims(), new Attributes.Axis(along.axis()), terms);
  }

  @Op
  public static Value cumprod(
      Value x, @Default("null") @Nullable Integer axis, @Default("null") @Nullable DType dtype) {
    DType result = Promotion.boolAsInt32(Checks.arithmetic(dtype != null ? dtype : x.dtype()));
    Checks.arithmetic(x.dtype());
    Along along = Along.of(x, axis);
    Value factors =
        Formulas.working(along.input().cast(dtype != null ? dtype : result).cast(result));
    return Prefixes.of(List.of(factors), along.axis(), (a, b) -> List.of(a.get(0).times(b.get(0))))
        .get(0)
        .cast(result);
  }

  @Op
  public static Value diff(Value a, @Default("1") int n, @Default("-1") int axis) {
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

  @Op
  public static Value trapezoid(
      Value y,
      @Default("null") @Nullable Value x,
      @Default("1.0") double dx,
      @Default("-1") int axis) {
    int at = Shapes.axis(axis, y.rank());
    DType dtype = Formulas.commonFloat(y, x);
    Value heights = y.cast(Formulas.workingType(dtype, y, x));
    long gaps = Math.max(0, y.dim(at) - 1);
    Value widths = heights.constant(dx);
    if (x != null) {
      Value positions = x.cast(heights.dtype());
      positions = x.rank() == 1 ? Formulas.alongAxes(positions, y, new int[] {at}, "x") : positions;
      Shapes.requireBroadcastsTo(positions.type(), y.type());
      widths = diff(positions.broadcastTo(y.dims()), 1, at);
    }
    return heights
        .part(at, 0, gaps)
        .plus(heights.part(at, Math.min(1, gaps), gaps))
        .times(widths)
        .sum(at)
        .times(0.5)
        .cast(dtype);
  }
}
