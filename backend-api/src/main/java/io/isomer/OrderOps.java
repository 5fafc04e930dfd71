package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.OrderRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Searching and sorting. Part of {@link Backend}.
 *
 * <p>Indices are int32, and ties go to the first. A null {@code axis} flattens the tensor.
 */
public interface OrderOps {
  /** The flat index of the largest value. */
  default Tensor argmax(Tensor x) {
    return argmax(x, null, false);
  }

  /** The index of the largest value along an axis. */
  default Tensor argmax(Tensor x, int axis) {
    return argmax(x, axis, false);
  }

  /** The index of the largest value along an axis; NaN wins. An empty axis is refused. */
  default Tensor argmax(Tensor x, @Nullable Integer axis, boolean keepdims) {
    return Calls.run(this, "argmax", x, value -> OrderRules.argmax(value, axis, keepdims));
  }

  /** The flat index of the smallest value. */
  default Tensor argmin(Tensor x) {
    return argmin(x, null, false);
  }

  /** The index of the smallest value along an axis. */
  default Tensor argmin(Tensor x, int axis) {
    return argmin(x, axis, false);
  }

  /** The index of the smallest value along an axis; NaN wins. An empty axis is refused. */
  default Tensor argmin(Tensor x, @Nullable Integer axis, boolean keepdims) {
    return Calls.run(this, "argmin", x, value -> OrderRules.argmin(value, axis, keepdims));
  }

  /** Sorts along the last axis. */
  default Tensor sort(Tensor x) {
    return sort(x, -1);
  }

  /** Sorts along an axis, ascending, with NaN last. */
  default Tensor sort(Tensor x, @Nullable Integer axis) {
    return Calls.run(this, "sort", x, value -> OrderRules.sort(value, axis));
  }

  /** The indices that sort the last axis. */
  default Tensor argsort(Tensor x) {
    return argsort(x, -1);
  }

  /** The indices that sort an axis. The sort is stable, with NaN last. */
  default Tensor argsort(Tensor x, @Nullable Integer axis) {
    return Calls.run(this, "argsort", x, value -> OrderRules.argsort(value, axis));
  }

  /** The {@code k} largest values of the last axis, descending; NaN counts as the largest. */
  default TopK topK(Tensor x, int k) {
    List<Tensor> both =
        Calls.runForMany(this, "top_k", context -> OrderRules.topK(context.use(x, "x"), k));
    return new TopK(both.get(0), both.get(1));
  }
}
