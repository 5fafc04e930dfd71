package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.NanRules;
import io.isomer.internal.ops.QuantileRules;
import org.jspecify.annotations.Nullable;

/**
 * Reductions that skip NaN, and are otherwise as in {@link ReductionOps}. Part of {@link Backend}.
 *
 * <p>Where all elements are NaN, so is the result, but for sums, products and places.
 */
public interface NanOps {
  /** {@link #nansum(Tensor, int[], boolean)} over every axis. */
  default Tensor nansum(Tensor x) {
    return nansum(x, null, false);
  }

  /** {@link #nansum(Tensor, int[], boolean)} over one axis. */
  default Tensor nansum(Tensor x, int axis) {
    return nansum(x, new int[] {axis}, false);
  }

  /** The sum. */
  default Tensor nansum(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nansum", x, value -> NanRules.nansum(value, axis, keepdims));
  }

  /** {@link #nanprod(Tensor, int[], boolean)} over every axis. */
  default Tensor nanprod(Tensor x) {
    return nanprod(x, null, false);
  }

  /** {@link #nanprod(Tensor, int[], boolean)} over one axis. */
  default Tensor nanprod(Tensor x, int axis) {
    return nanprod(x, new int[] {axis}, false);
  }

  /** The product. */
  default Tensor nanprod(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nanprod", x, value -> NanRules.nanprod(value, axis, keepdims));
  }

  /** {@link #nanmax(Tensor, int[], boolean)} over every axis. */
  default Tensor nanmax(Tensor x) {
    return nanmax(x, null, false);
  }

  /** {@link #nanmax(Tensor, int[], boolean)} over one axis. */
  default Tensor nanmax(Tensor x, int axis) {
    return nanmax(x, new int[] {axis}, false);
  }

  /** The largest. */
  default Tensor nanmax(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nanmax", x, value -> NanRules.nanmax(value, axis, keepdims));
  }

  /** {@link #nanmin(Tensor, int[], boolean)} over every axis. */
  default Tensor nanmin(Tensor x) {
    return nanmin(x, null, false);
  }

  /** {@link #nanmin(Tensor, int[], boolean)} over one axis. */
  default Tensor nanmin(Tensor x, int axis) {
    return nanmin(x, new int[] {axis}, false);
  }

  /** The smallest. */
  default Tensor nanmin(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nanmin", x, value -> NanRules.nanmin(value, axis, keepdims));
  }

  /** {@link #nanmean(Tensor, int[], boolean)} over every axis. */
  default Tensor nanmean(Tensor x) {
    return nanmean(x, null, false);
  }

  /** {@link #nanmean(Tensor, int[], boolean)} over one axis. */
  default Tensor nanmean(Tensor x, int axis) {
    return nanmean(x, new int[] {axis}, false);
  }

  /** The mean. */
  default Tensor nanmean(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nanmean", x, value -> NanRules.nanmean(value, axis, keepdims));
  }

  /** {@link #nanvar(Tensor, int[], boolean)} over every axis. */
  default Tensor nanvar(Tensor x) {
    return nanvar(x, null, false);
  }

  /** {@link #nanvar(Tensor, int[], boolean)} over one axis. */
  default Tensor nanvar(Tensor x, int axis) {
    return nanvar(x, new int[] {axis}, false);
  }

  /** The variance. */
  default Tensor nanvar(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nanvar", x, value -> NanRules.nanvar(value, axis, keepdims));
  }

  /** {@link #nanstd(Tensor, int[], boolean)} over every axis. */
  default Tensor nanstd(Tensor x) {
    return nanstd(x, null, false);
  }

  /** {@link #nanstd(Tensor, int[], boolean)} over one axis. */
  default Tensor nanstd(Tensor x, int axis) {
    return nanstd(x, new int[] {axis}, false);
  }

  /** The root of the variance. */
  default Tensor nanstd(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nanstd", x, value -> NanRules.nanstd(value, axis, keepdims));
  }

  /** {@link #nanmedian(Tensor, int[], boolean)} over every axis. */
  default Tensor nanmedian(Tensor x) {
    return nanmedian(x, null, false);
  }

  /** {@link #nanmedian(Tensor, int[], boolean)} over one axis. */
  default Tensor nanmedian(Tensor x, int axis) {
    return nanmedian(x, new int[] {axis}, false);
  }

  /** The median. */
  default Tensor nanmedian(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "nanmedian", x, value -> QuantileRules.nanmedian(value, axis, keepdims));
  }

  /** {@link #nanargmax(Tensor, Integer, boolean)} over every axis. */
  default Tensor nanargmax(Tensor x) {
    return nanargmax(x, null, false);
  }

  /** {@link #nanargmax(Tensor, Integer, boolean)} over one axis. */
  default Tensor nanargmax(Tensor x, int axis) {
    return nanargmax(x, axis, false);
  }

  /** The first place of the largest, as int32, or -1 if all are NaN. */
  default Tensor nanargmax(Tensor x, @Nullable Integer axis, boolean keepdims) {
    return Calls.run(this, "nanargmax", x, value -> NanRules.nanargmax(value, axis, keepdims));
  }

  /** {@link #nanargmin(Tensor, Integer, boolean)} over every axis. */
  default Tensor nanargmin(Tensor x) {
    return nanargmin(x, null, false);
  }

  /** {@link #nanargmin(Tensor, Integer, boolean)} over one axis. */
  default Tensor nanargmin(Tensor x, int axis) {
    return nanargmin(x, axis, false);
  }

  /** The first place of the smallest, as int32, or -1 if all are NaN. */
  default Tensor nanargmin(Tensor x, @Nullable Integer axis, boolean keepdims) {
    return Calls.run(this, "nanargmin", x, value -> NanRules.nanargmin(value, axis, keepdims));
  }

  /** {@link #nancumsum(Tensor, Integer, DType)} with no {@code axis} or {@code dtype}. */
  default Tensor nancumsum(Tensor x) {
    return nancumsum(x, null, null);
  }

  /** {@link #nancumsum(Tensor, Integer, DType)} with no {@code dtype}. */
  default Tensor nancumsum(Tensor x, @Nullable Integer axis) {
    return nancumsum(x, axis, null);
  }

  /** The running sum, with NaN as 0. */
  default Tensor nancumsum(Tensor x, @Nullable Integer axis, @Nullable DType dtype) {
    return Calls.run(this, "nancumsum", x, value -> NanRules.nancumsum(value, axis, dtype));
  }

  /** {@link #nancumprod(Tensor, Integer, DType)} with no {@code axis} or {@code dtype}. */
  default Tensor nancumprod(Tensor x) {
    return nancumprod(x, null, null);
  }

  /** {@link #nancumprod(Tensor, Integer, DType)} with no {@code dtype}. */
  default Tensor nancumprod(Tensor x, @Nullable Integer axis) {
    return nancumprod(x, axis, null);
  }

  /** The running product, with NaN as 1. */
  default Tensor nancumprod(Tensor x, @Nullable Integer axis, @Nullable DType dtype) {
    return Calls.run(this, "nancumprod", x, value -> NanRules.nancumprod(value, axis, dtype));
  }
}
