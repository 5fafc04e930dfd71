package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ScatterRules;
import io.isomer.internal.types.Shapes;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Operations that send values to places. Part of {@link Backend}.
 *
 * <p>The last axis of {@code indices} holds the first coordinates of a place; the remaining axes
 * are written whole. So the values have, or broadcast to, the shape of the other axes of the
 * indices followed by those remaining axes. A negative index counts from the end, and one out of
 * range is refused.
 */
public interface ScatterOps {
  /** Zeros of this shape, plus the values at their places. Values at the same place add up. */
  default Tensor scatter(Tensor indices, Tensor values, long... shape) {
    return Calls.run(
        this,
        "scatter",
        context ->
            ScatterRules.scatter(
                context.use(indices, "indices"), context.use(values, "values"), shape));
  }

  /** {@link #scatter(Tensor, Tensor, long...)} with a shape. */
  default Tensor scatter(Tensor indices, Tensor values, Shape shape) {
    return Calls.run(
        this,
        "scatter",
        context ->
            ScatterRules.scatter(
                context.use(indices, "indices"),
                context.use(values, "values"),
                Shapes.dims(shape)));
  }

  /**
   * A copy of {@code inputs} with the updates at their places. At a repeated place the last one
   * wins.
   */
  default Tensor scatterUpdate(Tensor inputs, Tensor indices, Tensor updates) {
    return scatterUpdate(inputs, indices, updates, null);
  }

  /**
   * A copy of {@code inputs} in which each place is combined with its updates, cast to its dtype.
   * Null replaces.
   */
  default Tensor scatterUpdate(
      Tensor inputs, Tensor indices, Tensor updates, @Nullable ScatterReduction reduction) {
    return Calls.run(
        this,
        "scatter_update",
        context ->
            ScatterRules.scatterUpdate(
                context.use(inputs, "inputs"),
                context.use(indices, "indices"),
                context.use(updates, "updates"),
                reduction));
  }

  /**
   * {@link #segmentSum(Tensor, Tensor, long)} with as many segments as the largest id needs, which
   * it reads.
   */
  default Tensor segmentSum(Tensor data, Tensor segmentIds) {
    return Calls.run(
        this,
        "segment_sum",
        context ->
            ScatterRules.segmentSum(
                context.use(data, "data"), context.use(segmentIds, "segment_ids"), null));
  }

  /**
   * Adds each row of {@code data} to the row of the result that its id names. A negative id drops
   * its row.
   */
  default Tensor segmentSum(Tensor data, Tensor segmentIds, long numSegments) {
    return Calls.run(
        this,
        "segment_sum",
        context ->
            ScatterRules.segmentSum(
                context.use(data, "data"), context.use(segmentIds, "segment_ids"), numSegments));
  }

  /** {@link #segmentMax(Tensor, Tensor, Long)} with no {@code numSegments}. */
  default Tensor segmentMax(Tensor data, Tensor segmentIds) {
    return segmentMax(data, segmentIds, null);
  }

  /**
   * As {@link #segmentSum(Tensor, Tensor, long)}, for the largest. An empty segment gives the
   * lowest value, or -inf.
   */
  default Tensor segmentMax(Tensor data, Tensor segmentIds, @Nullable Long numSegments) {
    return Calls.run(
        this,
        "segment_max",
        context ->
            ScatterRules.segmentMax(
                context.use(data, "data"), context.use(segmentIds, "segment_ids"), numSegments));
  }

  /** {@link #segmentMin(Tensor, Tensor, Long)} with no {@code numSegments}. */
  default Tensor segmentMin(Tensor data, Tensor segmentIds) {
    return segmentMin(data, segmentIds, null);
  }

  /**
   * As {@link #segmentSum(Tensor, Tensor, long)}, for the smallest. An empty segment gives the
   * highest value, or +inf.
   */
  default Tensor segmentMin(Tensor data, Tensor segmentIds, @Nullable Long numSegments) {
    return Calls.run(
        this,
        "segment_min",
        context ->
            ScatterRules.segmentMin(
                context.use(data, "data"), context.use(segmentIds, "segment_ids"), numSegments));
  }

  /** {@link #segmentProd(Tensor, Tensor, Long)} with no {@code numSegments}. */
  default Tensor segmentProd(Tensor data, Tensor segmentIds) {
    return segmentProd(data, segmentIds, null);
  }

  /** As {@link #segmentSum(Tensor, Tensor, long)}, for the product. An empty segment gives 1. */
  default Tensor segmentProd(Tensor data, Tensor segmentIds, @Nullable Long numSegments) {
    return Calls.run(
        this,
        "segment_prod",
        context ->
            ScatterRules.segmentProd(
                context.use(data, "data"), context.use(segmentIds, "segment_ids"), numSegments));
  }
}
