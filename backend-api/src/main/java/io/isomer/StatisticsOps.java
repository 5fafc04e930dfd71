package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.QuantileRules;
import io.isomer.internal.ops.ReductionRules;
import io.isomer.internal.ops.StatisticsRules;
import io.isomer.internal.runtime.Constants;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Statistics over axes. Part of {@link Backend}.
 *
 * <p>A null {@code axis} means every axis, and with {@code keepdims} the reduced ones stay, as 1.
 * Where the result must be a float, integers give float32, or float64 from 64 bits.
 */
public interface StatisticsOps {
  /** {@link #amax(Tensor, int[], boolean)} over every axis. */
  default Tensor amax(Tensor x) {
    return amax(x, null, false);
  }

  /** {@link #amax(Tensor, int[], boolean)} over one axis. */
  default Tensor amax(Tensor x, int axis) {
    return amax(x, new int[] {axis}, false);
  }

  /** Another name for {@link ReductionOps#max(Tensor, int[], boolean)}. */
  default Tensor amax(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "amax", x, value -> ReductionRules.max(value, axis, keepdims));
  }

  /** {@link #amin(Tensor, int[], boolean)} over every axis. */
  default Tensor amin(Tensor x) {
    return amin(x, null, false);
  }

  /** {@link #amin(Tensor, int[], boolean)} over one axis. */
  default Tensor amin(Tensor x, int axis) {
    return amin(x, new int[] {axis}, false);
  }

  /** Another name for {@link ReductionOps#min(Tensor, int[], boolean)}. */
  default Tensor amin(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "amin", x, value -> ReductionRules.min(value, axis, keepdims));
  }

  /** {@link #ptp(Tensor, int[], boolean)} over every axis. */
  default Tensor ptp(Tensor x) {
    return ptp(x, null, false);
  }

  /** {@link #ptp(Tensor, int[], boolean)} over one axis. */
  default Tensor ptp(Tensor x, int axis) {
    return ptp(x, new int[] {axis}, false);
  }

  /** The largest less the smallest. */
  default Tensor ptp(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "ptp", x, value -> StatisticsRules.ptp(value, axis, keepdims));
  }

  /** {@link #std(Tensor, int[], boolean)} over every axis. */
  default Tensor std(Tensor x) {
    return std(x, null, false);
  }

  /** {@link #std(Tensor, int[], boolean)} over one axis. */
  default Tensor std(Tensor x, int axis) {
    return std(x, new int[] {axis}, false);
  }

  /** The root of the variance. Its gradient is 0 where it is 0. */
  default Tensor std(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "std", x, value -> StatisticsRules.std(value, axis, keepdims));
  }

  /** {@link #median(Tensor, int[], boolean)} over every axis. */
  default Tensor median(Tensor x) {
    return median(x, null, false);
  }

  /** {@link #median(Tensor, int[], boolean)} over one axis. */
  default Tensor median(Tensor x, int axis) {
    return median(x, new int[] {axis}, false);
  }

  /** The middle value, or the mean of the middle two. A NaN among them gives NaN. */
  default Tensor median(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "median", x, value -> QuantileRules.median(value, axis, keepdims));
  }

  /** {@link #moments(Tensor, int[], boolean)} with {@code keepdims} false. */
  default List<Tensor> moments(Tensor x, int[] axes) {
    return moments(x, axes, false);
  }

  /** The mean and the variance. Null axes mean all. */
  default List<Tensor> moments(Tensor x, int @Nullable [] axes, boolean keepdims) {
    return Calls.runForMany(
        this, "moments", context -> StatisticsRules.moments(context.use(x, "x"), axes, keepdims));
  }

  /** {@link #countNonzero(Tensor, int[])} with no {@code axis}. */
  default Tensor countNonzero(Tensor x) {
    return countNonzero(x, null);
  }

  /** The number of elements that are not 0, as int32. */
  default Tensor countNonzero(Tensor x, int @Nullable [] axis) {
    return Calls.run(this, "count_nonzero", x, value -> StatisticsRules.countNonzero(value, axis));
  }

  /** {@link #average(Tensor, int[], Tensor)} with no {@code axis} or {@code weights}. */
  default Tensor average(Tensor x) {
    return average(x, null, null);
  }

  /** The weighted mean. The weights have the shape of x, or of its reduced axes. */
  default Tensor average(Tensor x, int @Nullable [] axis, @Nullable Tensor weights) {
    return Calls.run(
        this,
        "average",
        context ->
            StatisticsRules.average(
                context.use(x, "x"), axis, context.useIfGiven(weights, "weights")));
  }

  /** {@link #cumprod(Tensor, Integer, DType)} with no {@code axis} or {@code dtype}. */
  default Tensor cumprod(Tensor x) {
    return cumprod(x, null, null);
  }

  /** {@link #cumprod(Tensor, Integer, DType)} with no {@code dtype}. */
  default Tensor cumprod(Tensor x, @Nullable Integer axis) {
    return cumprod(x, axis, null);
  }

  /**
   * The running product along an axis, or of the flattened tensor. Its dtypes are those of {@code
   * cumsum}.
   */
  default Tensor cumprod(Tensor x, @Nullable Integer axis, @Nullable DType dtype) {
    return Calls.run(this, "cumprod", x, value -> StatisticsRules.cumprod(value, axis, dtype));
  }

  /** {@link #diff(Tensor, int, int)} with {@code n} 1 and {@code axis} -1. */
  default Tensor diff(Tensor a) {
    return diff(a, 1, -1);
  }

  /** The differences of neighbours along an axis, n times over. For bools, whether they differ. */
  default Tensor diff(Tensor a, int n, int axis) {
    return Calls.run(this, "diff", context -> StatisticsRules.diff(context.use(a, "a"), n, axis));
  }

  /** {@link #trapezoid(Tensor, Tensor, double, int)} with Keras's defaults for the rest. */
  default Tensor trapezoid(Tensor y) {
    return trapezoid(y, null, 1.0, -1);
  }

  /** The integral by trapezoids, over the places x or, without those, at steps of dx. */
  default Tensor trapezoid(Tensor y, @Nullable Tensor x, double dx, int axis) {
    return Calls.run(
        this,
        "trapezoid",
        context ->
            StatisticsRules.trapezoid(context.use(y, "y"), context.useIfGiven(x, "x"), dx, axis));
  }

  /** The correlations of the rows of a matrix. A single row gives a scalar. */
  default Tensor corrcoef(Tensor x) {
    return Calls.run(this, "corrcoef", x, StatisticsRules::corrcoef);
  }

  /**
   * {@link #quantile(Tensor, Tensor, int[], QuantileMethod, boolean)} for one q, over every axis,
   * and linear.
   */
  default Tensor quantile(Tensor x, double q) {
    return Calls.run(
        this,
        "quantile",
        x,
        value ->
            QuantileRules.quantile(
                value,
                Constants.scalar(value.context(), DType.FLOAT64, q),
                null,
                QuantileMethod.LINEAR,
                false));
  }

  /**
   * {@link #quantile(Tensor, Tensor, int[], QuantileMethod, boolean)} with Keras's defaults for the
   * rest.
   */
  default Tensor quantile(Tensor x, Tensor q) {
    return quantile(x, q, null, QuantileMethod.LINEAR, false);
  }

  /**
   * The values below which the shares q, from 0 to 1, lie. The axes of q come first in the result.
   */
  default Tensor quantile(
      Tensor x, Tensor q, int @Nullable [] axis, QuantileMethod method, boolean keepdims) {
    return Calls.run(
        this,
        "quantile",
        context ->
            QuantileRules.quantile(
                context.use(x, "x"), context.use(q, "q"), axis, method, keepdims));
  }

  /**
   * {@link #percentile(Tensor, Tensor, int[], QuantileMethod, boolean)} for one q, over every axis,
   * and linear.
   */
  default Tensor percentile(Tensor x, double q) {
    return Calls.run(
        this,
        "percentile",
        x,
        value ->
            QuantileRules.percentile(
                value,
                Constants.scalar(value.context(), DType.FLOAT64, q),
                null,
                QuantileMethod.LINEAR,
                false));
  }

  /**
   * {@link #percentile(Tensor, Tensor, int[], QuantileMethod, boolean)} with Keras's defaults for
   * the rest.
   */
  default Tensor percentile(Tensor x, Tensor q) {
    return percentile(x, q, null, QuantileMethod.LINEAR, false);
  }

  /** As {@code quantile}, with q from 0 to 100. */
  default Tensor percentile(
      Tensor x, Tensor q, int @Nullable [] axis, QuantileMethod method, boolean keepdims) {
    return Calls.run(
        this,
        "percentile",
        context ->
            QuantileRules.percentile(
                context.use(x, "x"), context.use(q, "q"), axis, method, keepdims));
  }

  /**
   * {@link #nanquantile(Tensor, Tensor, int[], QuantileMethod, boolean)} for one q, over every
   * axis, and linear.
   */
  default Tensor nanquantile(Tensor x, double q) {
    return Calls.run(
        this,
        "nanquantile",
        x,
        value ->
            QuantileRules.nanquantile(
                value,
                Constants.scalar(value.context(), DType.FLOAT64, q),
                null,
                QuantileMethod.LINEAR,
                false));
  }

  /**
   * {@link #nanquantile(Tensor, Tensor, int[], QuantileMethod, boolean)} with Keras's defaults for
   * the rest.
   */
  default Tensor nanquantile(Tensor x, Tensor q) {
    return nanquantile(x, q, null, QuantileMethod.LINEAR, false);
  }

  /** As {@code quantile}, skipping NaN. */
  default Tensor nanquantile(
      Tensor x, Tensor q, int @Nullable [] axis, QuantileMethod method, boolean keepdims) {
    return Calls.run(
        this,
        "nanquantile",
        context ->
            QuantileRules.nanquantile(
                context.use(x, "x"), context.use(q, "q"), axis, method, keepdims));
  }

  /**
   * {@link #nanpercentile(Tensor, Tensor, int[], QuantileMethod, boolean)} for one q, over every
   * axis, and linear.
   */
  default Tensor nanpercentile(Tensor x, double q) {
    return Calls.run(
        this,
        "nanpercentile",
        x,
        value ->
            QuantileRules.nanpercentile(
                value,
                Constants.scalar(value.context(), DType.FLOAT64, q),
                null,
                QuantileMethod.LINEAR,
                false));
  }

  /**
   * {@link #nanpercentile(Tensor, Tensor, int[], QuantileMethod, boolean)} with Keras's defaults
   * for the rest.
   */
  default Tensor nanpercentile(Tensor x, Tensor q) {
    return nanpercentile(x, q, null, QuantileMethod.LINEAR, false);
  }

  /** As {@code percentile}, skipping NaN. */
  default Tensor nanpercentile(
      Tensor x, Tensor q, int @Nullable [] axis, QuantileMethod method, boolean keepdims) {
    return Calls.run(
        this,
        "nanpercentile",
        context ->
            QuantileRules.nanpercentile(
                context.use(x, "x"), context.use(q, "q"), axis, method, keepdims));
  }
}
