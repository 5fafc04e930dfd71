package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.rules.SearchRules;
import io.isomer.internal.rules.UniqueRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finding and counting values. Part of {@link Backend}.
 *
 * <p>Indices and counts are int32. The shapes of {@code nonzero}, {@code bincount} and, without a
 * size, {@code unique} depend on values, so {@code compile} refuses them on a traced tensor.
 */
public interface SearchOps {
  /** {@link #searchsorted(Tensor, Tensor, SearchSide)} with {@code side} LEFT. */
  default Tensor searchsorted(Tensor sortedSequence, Tensor values) {
    return searchsorted(sortedSequence, values, SearchSide.LEFT);
  }

  /** For each value, the place in an ascending vector at which it would keep the order. */
  default Tensor searchsorted(Tensor sortedSequence, Tensor values, SearchSide side) {
    return Calls.run(
        this,
        "searchsorted",
        frame ->
            SearchRules.searchsorted(
                frame.use(sortedSequence, "sorted_sequence"), frame.use(values, "values"), side));
  }

  /**
   * For each element, the number of its bin, between ascending or descending edges. A bin holds its
   * lower edge. Edges that both rise and fall throw.
   */
  default Tensor digitize(Tensor x, Tensor bins) {
    return Calls.run(
        this,
        "digitize",
        frame -> SearchRules.digitize(frame.use(x, "x"), frame.use(bins, "bins")));
  }

  /** {@link #isin(Tensor, Tensor, boolean)} with {@code invert} false. */
  default Tensor isin(Tensor x1, Tensor x2) {
    return isin(x1, x2, false);
  }

  /** Whether each element of x1 is among those of x2 or, with {@code invert}, is not. */
  default Tensor isin(Tensor x1, Tensor x2, boolean invert) {
    return Calls.run(
        this, "isin", frame -> SearchRules.isin(frame.use(x1, "x1"), frame.use(x2, "x2"), invert));
  }

  /** {@link #argpartition(Tensor, long, Integer)} with {@code axis} -1. */
  default Tensor argpartition(Tensor x, long kth) {
    return argpartition(x, kth, -1);
  }

  /**
   * Indices that put the kth value in its sorted place, with none larger before it. They are those
   * of {@code argsort}.
   */
  default Tensor argpartition(Tensor x, long kth, @Nullable Integer axis) {
    return Calls.run(this, "argpartition", x, value -> SearchRules.argpartition(value, kth, axis));
  }

  /** Whether fewer than k predictions along the last axis are larger than the target's. */
  default Tensor inTopK(Tensor targets, Tensor predictions, int k) {
    return Calls.run(
        this,
        "in_top_k",
        frame ->
            SearchRules.inTopK(
                frame.use(targets, "targets"), frame.use(predictions, "predictions"), k));
  }

  /** The coordinates of the elements that are not 0, as one vector for each axis. */
  default List<Tensor> nonzero(Tensor x) {
    return Calls.runForMany(this, "nonzero", frame -> SearchRules.nonzero(frame.use(x, "x")));
  }

  /** Another name for {@link #nonzero}. */
  default List<Tensor> where(Tensor condition) {
    return nonzero(condition);
  }

  /** The coordinates of flat indices in a shape, as one tensor for each axis. */
  default List<Tensor> unravelIndex(Tensor indices, long[] shape) {
    return Calls.runForMany(
        this,
        "unravel_index",
        frame -> SearchRules.unravelIndex(frame.use(indices, "indices"), shape));
  }

  /** {@link #bincount(Tensor, Tensor, long)} with {@code minlength} 0 and no {@code weights}. */
  default Tensor bincount(Tensor x) {
    return bincount(x, null, 0);
  }

  /**
   * How often each number from 0 up occurs in a vector, or in each row of a matrix; or else the sum
   * of its weights.
   */
  default Tensor bincount(Tensor x, @Nullable Tensor weights, long minlength) {
    return Calls.run(
        this,
        "bincount",
        frame ->
            SearchRules.bincount(
                frame.use(x, "x"), frame.useIfGiven(weights, "weights"), minlength));
  }

  /** {@link #histogram(Tensor, int, double[])} with {@code bins} 10 and no {@code range}. */
  default List<Tensor> histogram(Tensor x) {
    return histogram(x, 10, null);
  }

  /**
   * The counts in equal bins over a range, by default that of x, and then the edges. The last bin
   * holds both its edges.
   */
  default List<Tensor> histogram(Tensor x, int bins, double @Nullable [] range) {
    return Calls.runForMany(
        this, "histogram", frame -> SearchRules.histogram(frame.use(x, "x"), bins, range));
  }

  /** The distinct elements, in ascending order. Each NaN counts by itself. */
  default Tensor unique(Tensor x) {
    return unique(x, UniqueOptions.defaults()).get(0);
  }

  /**
   * The distinct elements or slices, and then whichever of the index, the inverse and the counts
   * the options ask for.
   */
  default List<Tensor> unique(Tensor x, UniqueOptions options) {
    return Calls.runForMany(
        this, "unique", frame -> UniqueRules.unique(frame.use(x, "x"), options));
  }
}
