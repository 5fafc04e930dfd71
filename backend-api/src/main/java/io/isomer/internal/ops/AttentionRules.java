package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.mayBeDifferentiated;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.AttentionOptions;
import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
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
    OpContext context = query.context();
    Value bias = context.useIfGiven(required(options, "options").bias(), "bias");
    Value given = context.useIfGiven(options.mask(), "mask");
    Stream.of(query, key, value)
        .forEach(x -> Formulas.requireRank(x, 4, 4, "query, key and value"));
    if (key.dim(0) != query.dim(0)
        || key.dim(3) != query.dim(3)
        || key.dim(2) == 0
        || query.dim(2) % key.dim(2) != 0
        || !Arrays.equals(key.dims(), 0, 3, value.dims(), 0, 3)) {
      throw invalid(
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

    double scale =
        Objects.requireNonNullElse(options.scale(), 1 / Math.sqrt((double) query.dim(3)));
    DType working = Promotion.working(dtype);
    AttentionMask mask =
        new AttentionMask(context, given, bias, options.causal(), scores.withDtype(working));
    UnaryOperator<Value> byHead = x -> x.cast(working).swapAxes(1, 2);
    Value queries = byHead.apply(query).times(scale);
    Value padding = mask.padding(key.dim(2));
    // A weight of 0 does not keep NaN out of a product. From the keys, it reaches only gradients.
    Value keys =
        (mayBeDifferentiated(query) || mayBeDifferentiated(key)
                ? cleared(byHead.apply(key), padding)
                : byHead.apply(key))
            .transposed();
    Value values = cleared(byHead.apply(value), padding);
    long block = Math.max(1, MOST_SCORES / Math.max(1, scores.size() / Math.max(1, places)));
    List<Value> blocks =
        LongStream.iterate(0, first -> first == 0 || first < places, first -> first + block)
            .mapToObj(
                first ->
                    context.nested(
                        () ->
                            grouped(
                                weights(
                                    queries.part(2, first, Math.min(block, places - first)),
                                    first,
                                    keys,
                                    mask,
                                    options.softCap()),
                                values)))
            .toList();
    return Value.concatenate(blocks, 2).swapAxes(1, 2).cast(dtype);
  }

  /** With 0 for what is not finite in the rows of padding. */
  private static Value cleared(Value rows, @Nullable Value padding) {
    return padding == null ? rows : rows.onlyWhere(rows.isFinite().or(padding.not()));
  }

  /** The heads that share a key head make one taller matrix. */
  private static Value grouped(Value rows, Value shared) {
    return rows.reshape(
            rows.dim(0), shared.dim(1), rows.dim(1) / shared.dim(1) * rows.dim(2), rows.dim(3))
        .matmul(shared)
        .reshape(rows.dim(0), rows.dim(1), rows.dim(2), shared.dim(3));
  }

  /** The weights of the queries from {@code first} on. One that sees no key weighs all alike. */
  private static Value weights(
      Value queries, long first, Value keys, AttentionMask mask, @Nullable Double cap) {
    Value hidden = mask.hidden(first, queries.dim(2));
    Value blind =
        hidden == null || mask.isOnlyCausal()
            ? null
            : ReductionRules.all(hidden, new int[] {-1}, true);
    Value scores =
        grouped(
            mayBeDifferentiated(keys) || mayBeDifferentiated(queries)
                ? cleared(queries, blind)
                : queries,
            keys);
    scores =
        mask.biased(
            cap == null ? scores : scores.dividedBy(cap).unary(OpCode.TANH).times(cap), first);
    if (hidden != null) {
      Value never = scores.constant(Double.NEGATIVE_INFINITY);
      scores = hidden.select(blind == null ? never : never.unless(blind, 0), scores);
    }
    return LayerRules.normalise(scores, OpCode.SOFTMAX, new int[] {-1});
  }
}
