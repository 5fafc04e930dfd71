package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which keys are hidden from which queries: by a mask, by a bias of -inf, or by coming later. */
final class AttentionMask {
  private final OpContext context;
  private final TensorType scores;
  private final boolean causal;
  private final @Nullable Value bias;

  /** Bools of rank 4 that broadcast to the scores, and are true for a hidden key. */
  private final List<Value> masks = new ArrayList<>();

  AttentionMask(boolean causal, Value[] inputs) {
    Value query = inputs[0];
    this.context = query.context();
    this.scores =
        TensorType.of(query.dtype(), query.dim(0), query.dim(2), query.dim(1), inputs[1].dim(1));
    this.causal = causal;
    this.bias = inputs.length > 3 && inputs[3].dtype() != DType.BOOL ? inputs[3] : null;
    if (inputs[inputs.length - 1].dtype() == DType.BOOL) {
      masks.add(inputs[inputs.length - 1].not());
    }
    if (bias != null) {
      masks.add(bias.isEqual(Double.NEGATIVE_INFINITY));
    }
  }

  TensorType scores() {
    return scores;
  }

  /** Whether some bools are all true along an axis, which may be empty. */
  static Value all(Value flags, int axis, boolean keepdims) {
    return flags.reduce(flags.size() == 0 ? OpCode.PROD : OpCode.MIN, new int[] {axis}, keepdims);
  }

  /** If so, every query sees the first key. */
  boolean isOnlyCausal() {
    return masks.isEmpty();
  }

  /** The scores of the queries from {@code first} on, plus their bias. */
  Value biased(Value block, long first) {
    return bias == null ? block : block.plus(rows(bias, first, block.dim(2)));
  }

  /** What is hidden from some queries, or null if nothing is. */
  @Nullable Value hidden(long first, long count) {
    return Stream.concat(
            masks.stream().map(mask -> rows(mask, first, count)),
            causal
                ? Stream.of(
                    Constants.iota(context, first, count)
                        .withAxis(1)
                        .isLess(Constants.iota(context, 0, scores.dim(3))))
                : Stream.empty())
        .reduce(Value::or)
        .orElse(null);
  }

  private static Value rows(Value x, long first, long count) {
    return x.dim(2) == 1 ? x : x.part(2, first, count);
  }

  /**
   * The keys that no query sees, as {@code [batch, keyHeads, keys, 1]}, or null if there can be
   * none.
   */
  @Nullable Value padding(long keyHeads) {
    List<Value> unseen = new ArrayList<>();
    for (Value mask : masks) {
      long heads = mask.dim(1) == 1 ? 1 : keyHeads;
      Value grouped =
          mask.reshape(mask.dim(0), heads, mask.dim(1) / heads * mask.dim(2), mask.dim(3));
      unseen.add(all(grouped, 2, false));
    }
    if (causal && scores.dim(3) > scores.dim(2)) {
      unseen.add(Constants.iota(context, 0, scores.dim(3)).isGreater(scores.dim(2) - 1));
    }
    return unseen.stream().reduce(Value::or).map(keys -> keys.withAxis(-1)).orElse(null);
  }
}
