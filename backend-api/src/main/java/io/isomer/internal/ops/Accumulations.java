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

  /**
   * Computes the cumulative sum of the elements along an axis.
   *
   * <p>Unlike in NumPy, narrow integers are not widened, and they wrap on overflow: pass a wider
   * dtype if they may. 16-bit floats are added in float32.
   *
   * <pre>{@code
   * k.cumsum(k.array(new int[] {1, 2, 3})); // [1, 3, 6]
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis to run along, where a negative one counts from the end; null, the default,
   *     flattens x first
   * @param dtype the dtype that x is cast to first; null, the default, keeps x's
   * @return a tensor of x's shape, or a vector if there is no axis, in the given dtype or else x's;
   *     bool gives int32
   * @throws IllegalArgumentException if the axis is out of range, or x or the dtype is string or
   *     float8
   */
  @Op
  public static Value cumsum(
      Value x, @Default("null") @Nullable Integer axis, @Default("null") @Nullable DType dtype) {
    DType summed = arithmetic(dtype != null ? dtype : x.dtype());
    arithmetic(x.dtype());
    Along along = Along.of(x, axis);
    Value terms = along.input().cast(summed).cast(Promotion.boolAsInt32(summed));
    return terms.shaped(OpCode.CUMSUM, terms.dims(), new Attributes.Axis(along.axis()), terms);
  }

  /**
   * Computes the cumulative product of the elements along an axis.
   *
   * <p>Unlike in NumPy, narrow integers are not widened, and they wrap on overflow: pass a wider
   * dtype if they may.
   *
   * <pre>{@code
   * k.cumprod(k.array(new int[] {2, 3, 4})); // [2, 6, 24]
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis to run along, where a negative one counts from the end; null, the default,
   *     flattens x first
   * @param dtype the dtype that x is cast to first; null, the default, keeps x's
   * @return a tensor of x's shape, or a vector if there is no axis, in the given dtype or else x's;
   *     bool gives int32
   * @throws IllegalArgumentException if the axis is out of range, or x or the dtype is string or
   *     float8
   */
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

  /**
   * Computes the differences between neighbouring elements along an axis, n times over.
   *
   * <p>One pass gives {@code a[i + 1] - a[i]}. Integers wrap, unsigned ones too, and bools give
   * whether the neighbours differ.
   *
   * <pre>{@code
   * k.diff(k.array(new int[] {1, 4, 9, 16})); // [3, 5, 7]
   * }</pre>
   *
   * @param a a numeric tensor with at least one axis
   * @param n the number of passes, where 0 keeps the values; 1 by default
   * @param axis the axis to run along, where a negative one counts from the end; -1 by default
   * @return a tensor of a's dtype and shape, with the axis shorter by n, or empty if it had no more
   *     than n elements
   * @throws IllegalArgumentException if n is negative, the axis is out of range, or a holds strings
   *     or float8
   */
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

  /**
   * Integrates sampled values along an axis by the trapezoidal rule.
   *
   * <p>Fewer than two samples give 0.
   *
   * <pre>{@code
   * k.trapezoid(k.array(new float[] {1, 2, 3})); // 4
   * }</pre>
   *
   * @param y the sampled values, a numeric tensor with at least one axis
   * @param x the coordinates of the samples: a vector as long as the axis, or a tensor of higher
   *     rank that broadcasts to y's shape; null, the default, spaces them by dx
   * @param dx the spacing of the samples, used only if x is null; 1 by default
   * @param axis the axis to integrate along, where a negative one counts from the end; -1 by
   *     default
   * @return a tensor of y's shape without the axis, in the promoted dtype of y and x; bools and
   *     integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the axis is out of range, x does not match y's shape, or a
   *     tensor holds strings or float8
   */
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
