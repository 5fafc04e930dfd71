package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ReductionRules;
import org.jspecify.annotations.Nullable;

/**
 * Reductions over axes. Part of {@link Backend}.
 *
 * <p>A null {@code axis} means every axis, and a negative one counts from the end. With {@code
 * keepdims} the reduced axes stay, as 1. Float16 and bfloat16 accumulate in float32.
 */
public interface ReductionOps {
  /** {@link #sum(Tensor, int[], boolean)} over every axis. */
  default Tensor sum(Tensor x) {
    return sum(x, null, false);
  }

  /** {@link #sum(Tensor, int[], boolean)} over one axis. */
  default Tensor sum(Tensor x, int axis) {
    return sum(x, axis, false);
  }

  /** {@link #sum(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}. */
  default Tensor sum(Tensor x, int axis, boolean keepdims) {
    return sum(x, new int[] {axis}, keepdims);
  }

  /** The sum. Bools and integers below 32 bits widen to int32 or uint32. */
  default Tensor sum(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "sum", x, value -> ReductionRules.sum(value, axis, keepdims));
  }

  /** {@link #prod(Tensor, int[], boolean)} over every axis. */
  default Tensor prod(Tensor x) {
    return prod(x, null, false);
  }

  /** {@link #prod(Tensor, int[], boolean)} over one axis. */
  default Tensor prod(Tensor x, int axis) {
    return prod(x, axis, false);
  }

  /**
   * {@link #prod(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}.
   */
  default Tensor prod(Tensor x, int axis, boolean keepdims) {
    return prod(x, new int[] {axis}, keepdims);
  }

  /** The product. Bools and integers below 32 bits widen to int32 or uint32. */
  default Tensor prod(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return prod(x, axis, keepdims, null);
  }

  /** The product, after a cast to the dtype in which it is also returned. */
  default Tensor prod(Tensor x, int @Nullable [] axis, boolean keepdims, @Nullable DType dtype) {
    return Calls.run(this, "prod", x, value -> ReductionRules.prod(value, axis, keepdims, dtype));
  }

  /** {@link #mean(Tensor, int[], boolean)} over every axis. */
  default Tensor mean(Tensor x) {
    return mean(x, null, false);
  }

  /** {@link #mean(Tensor, int[], boolean)} over one axis. */
  default Tensor mean(Tensor x, int axis) {
    return mean(x, axis, false);
  }

  /**
   * {@link #mean(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}.
   */
  default Tensor mean(Tensor x, int axis, boolean keepdims) {
    return mean(x, new int[] {axis}, keepdims);
  }

  /** The mean, as a float; NaN over an empty axis. */
  default Tensor mean(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "mean", x, value -> ReductionRules.mean(value, axis, keepdims));
  }

  /** {@link #var(Tensor, int[], boolean)} over every axis. */
  default Tensor var(Tensor x) {
    return var(x, null, false);
  }

  /** {@link #var(Tensor, int[], boolean)} over one axis. */
  default Tensor var(Tensor x, int axis) {
    return var(x, axis, false);
  }

  /** {@link #var(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}. */
  default Tensor var(Tensor x, int axis, boolean keepdims) {
    return var(x, new int[] {axis}, keepdims);
  }

  /** The population variance, taken about the mean, as a real float. */
  default Tensor var(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "var", x, value -> ReductionRules.var(value, axis, keepdims));
  }

  /** {@link #max(Tensor, int[], boolean)} over every axis. */
  default Tensor max(Tensor x) {
    return max(x, null, false);
  }

  /** {@link #max(Tensor, int[], boolean)} over one axis. */
  default Tensor max(Tensor x, int axis) {
    return max(x, axis, false);
  }

  /** {@link #max(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}. */
  default Tensor max(Tensor x, int axis, boolean keepdims) {
    return max(x, new int[] {axis}, keepdims);
  }

  /** The largest value; NaN wins. An empty axis is refused. */
  default Tensor max(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "max", x, value -> ReductionRules.max(value, axis, keepdims));
  }

  /** The largest of the values and {@code initial}, which lets an axis be empty. */
  default Tensor max(Tensor x, int @Nullable [] axis, boolean keepdims, Number initial) {
    return Calls.run(this, "max", x, value -> ReductionRules.max(value, axis, keepdims, initial));
  }

  /** {@link #min(Tensor, int[], boolean)} over every axis. */
  default Tensor min(Tensor x) {
    return min(x, null, false);
  }

  /** {@link #min(Tensor, int[], boolean)} over one axis. */
  default Tensor min(Tensor x, int axis) {
    return min(x, axis, false);
  }

  /** {@link #min(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}. */
  default Tensor min(Tensor x, int axis, boolean keepdims) {
    return min(x, new int[] {axis}, keepdims);
  }

  /** The smallest value; NaN wins. An empty axis is refused. */
  default Tensor min(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "min", x, value -> ReductionRules.min(value, axis, keepdims));
  }

  /** The smallest of the values and {@code initial}, which lets an axis be empty. */
  default Tensor min(Tensor x, int @Nullable [] axis, boolean keepdims, Number initial) {
    return Calls.run(this, "min", x, value -> ReductionRules.min(value, axis, keepdims, initial));
  }

  /** {@link #all(Tensor, int[], boolean)} over every axis. */
  default Tensor all(Tensor x) {
    return all(x, null, false);
  }

  /** {@link #all(Tensor, int[], boolean)} over one axis. */
  default Tensor all(Tensor x, int axis) {
    return all(x, axis, false);
  }

  /** {@link #all(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}. */
  default Tensor all(Tensor x, int axis, boolean keepdims) {
    return all(x, new int[] {axis}, keepdims);
  }

  /** True where no value is zero. */
  default Tensor all(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "all", x, value -> ReductionRules.all(value, axis, keepdims));
  }

  /** {@link #any(Tensor, int[], boolean)} over every axis. */
  default Tensor any(Tensor x) {
    return any(x, null, false);
  }

  /** {@link #any(Tensor, int[], boolean)} over one axis. */
  default Tensor any(Tensor x, int axis) {
    return any(x, axis, false);
  }

  /** {@link #any(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code keepdims}. */
  default Tensor any(Tensor x, int axis, boolean keepdims) {
    return any(x, new int[] {axis}, keepdims);
  }

  /** True where some value is not zero. */
  default Tensor any(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "any", x, value -> ReductionRules.any(value, axis, keepdims));
  }

  /** {@link #logsumexp(Tensor, int[], boolean)} over every axis. */
  default Tensor logsumexp(Tensor x) {
    return logsumexp(x, null, false);
  }

  /** {@link #logsumexp(Tensor, int[], boolean)} over one axis. */
  default Tensor logsumexp(Tensor x, int axis) {
    return logsumexp(x, axis, false);
  }

  /**
   * {@link #logsumexp(Tensor, int[], boolean)} over one axis, which stays as 1 with {@code
   * keepdims}.
   */
  default Tensor logsumexp(Tensor x, int axis, boolean keepdims) {
    return logsumexp(x, new int[] {axis}, keepdims);
  }

  /** The logarithm of the sum of exponentials, without overflow. */
  default Tensor logsumexp(Tensor x, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(
        this, "logsumexp", x, value -> ReductionRules.logsumexp(value, axis, keepdims));
  }

  /** The running sum of the flattened tensor. */
  default Tensor cumsum(Tensor x) {
    return cumsum(x, null, null);
  }

  /** The running sum along an axis. */
  default Tensor cumsum(Tensor x, int axis) {
    return cumsum(x, axis, null);
  }

  /**
   * The running sum along an axis (null flattens), after a cast to the dtype if one is given. Bools
   * give int32.
   */
  default Tensor cumsum(Tensor x, @Nullable Integer axis, @Nullable DType dtype) {
    return Calls.run(this, "cumsum", x, value -> ReductionRules.cumsum(value, axis, dtype));
  }
}
