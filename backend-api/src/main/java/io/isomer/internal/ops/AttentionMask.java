package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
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

  AttentionMask(
      OpContext context,
      @Nullable Value mask,
      @Nullable Value bias,
      boolean causal,
      TensorType scores) {
    this.context = context;
    this.scores = scores;
    this.causal = causal;
    if (mask != null) {
      masks.add(ComparisonRules.truth(aligned(checkedMask(mask))).not());
    }
    if (bias != null && Checks.real(bias.dtype()) == DType.BOOL) {
      throw invalid(
          "the bias is " + bias.type() + ", but is added to the scores: pass bools with withMask");
    }
    this.bias = bias == null ? null : aligned(bias).cast(scores.dtype());
    if (this.bias != null) {
      masks.add(this.bias.isEqual(Double.NEGATIVE_INFINITY));
    }
  }

  /** An additive mask has 0 for the keys to keep, so reading it as bools would invert it. */
  private static Value checkedMask(Value mask) {
    String advice = ": pass an additive mask with withBias, and cast a mask of 0 and 1 to bool";
    if (mask.dtype() != DType.BOOL && !mask.dtype().isInteger()) {
      throw invalid("the mask is " + mask.type() + ", but must hold bools or integers" + advice);
    }
    if (mask.dtype().isSignedInteger()) {
      Guards.refuseAny(mask.isLess(0), "the mask holds a negative number" + advice);
    }
    return mask;
  }

  private Value aligned(Value x) {
    Shapes.requireBroadcastsTo(x.type(), scores);
    return x.reshape(Shapes.withRank(x.dims(), scores.rank()));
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
                    CreationRules.diagonalMask(
                            context, count, scores.dim(3), first, OpCode.LESS_EQUAL)
                        .not())
                : Stream.empty())
        .reduce(Value::or)
        .orElse(null);
  }

  private static Value rows(Value x, long first, long count) {
    return x.dim(2) == 1 ? x : x.part(2, first, count);
  }

  /** The keys that no query sees, as (batch, key heads, keys, 1), or null if there can be none. */
  @Nullable Value padding(long keyHeads) {
    List<Value> unseen = new ArrayList<>();
    for (Value mask : masks) {
      long heads = mask.dim(1) == 1 ? 1 : keyHeads;
      Value grouped =
          mask.reshape(mask.dim(0), heads, mask.dim(1) / heads * mask.dim(2), mask.dim(3));
      unseen.add(ReductionRules.all(grouped, new int[] {2}, false));
    }
    if (causal && scores.dim(3) > scores.dim(2)) {
      unseen.add(Constants.counting(context, 0, scores.dim(3)).isGreater(scores.dim(2) - 1));
    }
    return unseen.stream().reduce(Value::or).map(keys -> keys.withAxis(-1)).orElse(null);
  }
}
