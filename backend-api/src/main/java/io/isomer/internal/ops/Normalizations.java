package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.prims.Normalization;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Layer, batch, RMS and Lp normalisation. */
@Ops(Family.NETWORK)
public final class Normalizations {

  private Normalizations() {}

  /**
   * Normalises over some axes to mean 0 and variance 1, then scales and shifts: {@code (x - mean) /
   * sqrt(var + epsilon) * gamma + beta}.
   *
   * <p>The variance is the biased one. A constant row gives exactly beta. 16-bit floats are
   * computed in float32 and rounded once.
   *
   * @param x a real tensor of any shape
   * @param gamma the scale, with the shape of the normalised axes in ascending order, or null for
   *     none
   * @param beta the offset, with that same shape, or null for none
   * @param axis the axis or axes to normalise over, where a negative one counts from the end; -1 by
   *     default
   * @param epsilon what is added to the variance; 1e-7 by default, where PyTorch's is 1e-5
   * @param rmsScaling whether to compute {@code x / sqrt(var + epsilon) * gamma} and ignore beta,
   *     which is not {@code rmsNormalization}; false by default
   * @return a tensor of x's shape, in x's float dtype (float64 for 64-bit integers, float32 for
   *     other integers), promoted with those of the other tensors
   * @throws IllegalArgumentException if an axis is out of range or repeated, gamma or beta has
   *     another shape, epsilon is negative or NaN, or a tensor holds complex numbers, strings or
   *     float8
   */
  @Op
  public static Value layerNormalization(
      Value x,
      @Nullable Value gamma,
      @Nullable Value beta,
      @OneOrMany @Default("{-1}") int[] axis,
      @Default("1e-7") double epsilon,
      @Default("false") boolean rmsScaling) {
    int[] axes = Shapes.axes(axis, x.rank());
    checked(epsilon);
    DType dtype = normalizedType(x, gamma, beta);
    Value scale = gamma == null ? null : Formulas.alongAxes(gamma, x, axes, "gamma");
    Value shift = beta == null || rmsScaling ? null : Formulas.alongAxes(beta, x, axes, "beta");
    if (!rmsScaling || x.size() == 0) {
      return normalized(OpCode.LAYER_NORM, x, scale, shift, axes, epsilon, dtype);
    }
    Value wide = Formulas.working(x, dtype);
    Value result =
        wide.times(Normalization.Rows.of(OpCode.LAYER_NORM, wide, axes, epsilon).factor());
    return (scale == null ? result : result.times(scale.cast(wide.dtype()))).cast(dtype);
  }

  /**
   * Normalises each channel with given statistics: {@code (x - mean) / sqrt(variance + epsilon) *
   * scale + offset}.
   *
   * <p>It neither computes nor updates the statistics; for training, get those of the batch from
   * {@code moments}. 16-bit floats are computed in float32 and rounded once.
   *
   * @param x a real tensor of rank 1 or more
   * @param mean the means, of shape {@code [channels]}
   * @param variance the variances, of shape {@code [channels]}
   * @param axis the channel axis of x, where a negative one counts from the end
   * @param offset beta, of shape {@code [channels]}; null, the default, adds nothing
   * @param scale gamma, of shape {@code [channels]}; null, the default, means 1
   * @param epsilon what is added to the variance; 1e-3 by default, where PyTorch's is 1e-5
   * @return a tensor of x's shape, in x's float dtype (float64 for 64-bit integers, float32 for
   *     other integers), promoted with those of the other tensors
   * @throws IllegalArgumentException if the axis is out of range, a vector's shape is not {@code
   *     [channels]}, epsilon is negative or NaN, or a tensor holds complex numbers, strings or
   *     float8
   */
  @Op
  public static Value batchNormalization(
      Value x,
      Value mean,
      Value variance,
      int axis,
      @Default("null") @Nullable Value offset,
      @Default("null") @Nullable Value scale,
      @Default("1e-3") double epsilon) {
    int[] axes = {Shapes.axis(axis, x.rank())};
    DType dtype = normalizedType(x, mean, variance, offset, scale);
    BiFunction<Value, String, Value> aligned =
        (weights, name) ->
            Formulas.alongAxes(weights, x, axes, name).cast(Formulas.workingType(dtype, x, mean));
    Value factor = aligned.apply(variance, "variance").plus(checked(epsilon)).unary(OpCode.RSQRT);
    factor = scale == null ? factor : factor.times(aligned.apply(scale, "scale"));
    Value result = x.cast(factor.dtype()).minus(aligned.apply(mean, "mean")).times(factor);
    return (offset == null ? result : result.plus(aligned.apply(offset, "offset"))).cast(dtype);
  }

  /**
   * Divides by the root mean square over some axes, then scales: {@code x / sqrt(mean(x * x) +
   * epsilon) * scale}.
   *
   * <p>The squares do not overflow. 16-bit floats are computed in float32 and rounded once.
   *
   * @param x a real tensor of any shape
   * @param scale weights with the shape of the normalised axes in ascending order; null, the
   *     default, means 1
   * @param axis the axes to normalise over, where a negative one counts from the end; the last by
   *     default, and null means all
   * @param epsilon what is added to the mean square; 1e-7 by default
   * @return a tensor of x's shape, in x's float dtype (float64 for 64-bit integers, float32 for
   *     other integers), promoted with those of the other tensors
   * @throws IllegalArgumentException if an axis is out of range or repeated, scale has another
   *     shape, epsilon is negative or NaN, or a tensor holds complex numbers, strings or float8
   */
  @Op
  public static Value rmsNormalization(
      Value x,
      @Default("null") @Nullable Value scale,
      @Default("{-1}") int @Nullable [] axis,
      @Default("1e-7") double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = normalizedType(x, scale);
    Value aligned = scale == null ? null : Formulas.alongAxes(scale, x, axes, "scale");
    return normalized(OpCode.RMS_NORM, x, aligned, null, axes, checked(epsilon), dtype);
  }

  /** Runs one of the two op codes, on weights that broadcast to x, for a result of some dtype. */
  private static Value normalized(
      OpCode code,
      Value x,
      @Nullable Value scale,
      @Nullable Value offset,
      int[] axes,
      double epsilon,
      DType dtype) {
    DType common = x.dtype().isFloat() ? dtype : Formulas.workingType(dtype, x);
    Value[] inputs =
        Stream.of(x, scale, offset)
            .filter(Objects::nonNull)
            .map(each -> each.cast(common))
            .toArray(Value[]::new);
    Attributes how =
        new Attributes.Normalization(IntStream.of(axes).boxed().toList(), epsilon, scale != null);
    return x.context().apply(code, how, inputs).cast(dtype);
  }

  /**
   * Scales vectors to a norm of 1, as {@code x / max(norm(x), epsilon)}.
   *
   * <p>With a positive epsilon, a vector of zeros stays zero.
   *
   * @param x a real tensor of any shape
   * @param axis the axes that the norm is taken over together, where a negative one counts from the
   *     end; the last by default, and null means all
   * @param order the p of the p-norm; 2, the Euclidean norm, by default
   * @param epsilon the least divisor; 1e-7 by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if an axis is out of range or repeated, order is below 1,
   *     epsilon is negative or NaN, or x holds complex numbers, strings or float8
   */
  @Op
  public static Value normalize(
      Value x,
      @Default("{-1}") int @Nullable [] axis,
      @Default("2") int order,
      @Default("1e-7") double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    Formulas.atLeast(1, order, "order");
    return rounded(
        x, a -> a.dividedBy(Norms.ofVectors(a, order, axes).maximum(a.constant(checked(epsilon)))));
  }

  private static double checked(double epsilon) {
    if (!(epsilon >= 0)) {
      throw invalid("epsilon is " + epsilon + ", but must be at least 0");
    }
    return epsilon;
  }

  /** The float of x, raised by those of the weights that are given. */
  static DType normalizedType(Value x, @Nullable Value... weights) {
    DType dtype = Promotion.inexact(Checks.real(x.dtype()));
    for (Value each : weights) {
      dtype = each == null ? dtype : Checks.real(Promotion.of(dtype, each.dtype()));
    }
    return dtype;
  }
}
