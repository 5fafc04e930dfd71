package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.AttentionOptions;
import io.isomer.DType;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rule of dot_product_attention. */
public final class AttentionRules {

  /** Past this many scores, the queries go in blocks. */
  private static final long MOST_SCORES = 1 << 24;

  private AttentionRules() {}

  public static Value dotProductAttention(
      Value query, Value key, Value value, AttentionOptions options) {
    Frame frame = query.frame();
    Value bias = frame.useIfGiven(required(options, "options").bias(), "bias");
    Value mask = frame.useIfGiven(options.mask(), "mask");
    Stream.of(query, key, value)
        .forEach(x -> Formulas.requireRank(x, 4, 4, "query, key and value"));
    if (key.dim(0) != query.dim(0)
        || key.dim(3) != query.dim(3)
        || key.dim(2) == 0
        || query.dim(2) % key.dim(2) != 0
        || !Arrays.equals(key.dims(), 0, 3, value.dims(), 0, 3)) {
      throw refuse(
          "the query "
              + query.type()
              + ", key "
              + key.type()
              + " and value "
              + value.type()
              + " must be (batch, places, heads, depth), with as many query heads for each key"
              + " head");
    }
    DType dtype = LayerRules.normalizedType(query, key, value);
    long places = query.dim(1);
    TensorType scores = TensorType.of(DType.BOOL, query.dim(0), query.dim(2), places, key.dim(1));
    Stream.of(bias, mask)
        .filter(Objects::nonNull)
        .forEach(x -> Shapes.requireBroadcastsTo(x.type(), scores));
    double scale =
        Objects.requireNonNullElse(options.scale(), 1 / Math.sqrt((double) query.dim(3)));
    UnaryOperator<Value> byHead = x -> x.cast(Promotion.working(dtype)).swapAxes(1, 2);
    Value queries = byHead.apply(query).times(scale);
    Value keys = byHead.apply(key).transposed();
    Value values = byHead.apply(value);
    long block = Math.max(1, MOST_SCORES / Math.max(1, scores.size() / Math.max(1, places)));
    List<Value> blocks =
        LongStream.iterate(0, first -> first == 0 || first < places, first -> first + block)
            .mapToObj(
                first ->
                    frame.nested(
                        () -> {
                          Value logits =
                              grouped(
                                  queries.part(2, first, Math.min(block, places - first)), keys);
                          return grouped(
                              LayerRules.softmax(adjusted(logits, first, bias, mask, options), -1),
                              values);
                        }))
            .toList();
    return Value.concatenate(blocks, 2).swapAxes(1, 2).cast(dtype);
  }

  /** The heads that share a key head make one taller matrix. */
  private static Value grouped(Value rows, Value shared) {
    return rows.reshape(
            rows.dim(0), shared.dim(1), rows.dim(1) / shared.dim(1) * rows.dim(2), rows.dim(3))
        .matmul(shared)
        .reshape(rows.dim(0), rows.dim(1), rows.dim(2), shared.dim(3));
  }

  /** A hidden score stays finite, so that a query that sees nothing gives no NaN. */
  private static Value adjusted(
      Value logits,
      long first,
      @Nullable Value bias,
      @Nullable Value mask,
      AttentionOptions options) {
    UnaryOperator<Value> rows =
        x -> x.rank() < 2 || x.dim(-2) == 1 ? x : x.part(-2, first, logits.dim(2));
    Value hidden = logits.constant(-Formulas.largest(logits.dtype()) / 2);
    Double cap = options.softCap();
    Value scores = cap == null ? logits : logits.dividedBy(cap).unary(OpCode.TANH).times(cap);
    if (bias != null) {
      Checks.real(bias.dtype());
      scores = scores.plus(rows.apply(bias).cast(logits.dtype()));
    }
    scores = mask == null ? scores : ComparisonRules.truth(rows.apply(mask)).select(scores, hidden);
    return options.causal()
        ? CreationRules.diagonalMask(
                logits.frame(), logits.dim(2), logits.dim(3), first, OpCode.LESS_EQUAL)
            .select(scores, hidden)
        : scores;
  }
}
