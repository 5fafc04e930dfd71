package io.isomer.onnx.internal.ops;

import io.isomer.AttentionOptions;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * The default domain's attention and rotary embedding. Heads are {@code [batch, sequence, heads,
 * depth]} here.
 */
final class Attentions {
  /** What ONNX has, {@code [batch, heads, sequence, depth]}, as the backend has it. */
  static final Layout HEADS = Layout.of(0, 2, 1, 3);

  private Attentions() {}

  static void addTo(Table t) {
    t.addSeveral(
        "Attention",
        "Q K V #attn_mask? past_key? past_value? #nonpad_kv_seqlen?;"
            + " is_causal kv_num_heads q_num_heads qk_matmul_output_mode=0|1|2|3 scale softcap=0 softmax_precision; 4",
        Attentions::attention);
    t.addLaidOut(
        "RotaryEmbedding",
        "X #cos_cache #sin_cache #position_ids?; interleaved num_heads rotary_embedding_dim",
        c -> {
          UnaryOperator<Tensor> looked =
              table -> c.has("position_ids") ? c.k.take(table, c.in("position_ids"), 0) : table;
          Tensor x = heads(c, c.value(0), c.integer("num_heads", 0));
          long half =
              (c.flag("rotary_embedding_dim") ? c.integer("rotary_embedding_dim") : Dims.dim(x, 3))
                  / 2;
          Dims.require(
              c.value(1).dim(-1) == half, "the caches must be half as long as what is rotated");
          return like(
              c.value(0),
              rotated(x, looked.apply(c.in(1)), looked.apply(c.in(2)), c.flag("interleaved")));
        });
  }

  /** From {@code [batch, sequence, heads * depth]}, or from ONNX's rank 4. */
  static Tensor heads(Call c, Value x, long count) {
    return x.rank() == 4 ? x.tensor(c.k, HEADS) : heads(x.tensor(c.k), count);
  }

  static Tensor heads(Tensor x, long count) {
    Dims.require(
        x.rank() == 3 && count > 0,
        "it needs inputs of rank 4, or of rank 3 and their numbers of heads");
    return x.reshape(Dims.dim(x, 0), Dims.dim(x, 1), count, Dims.dim(x, 2) / count);
  }

  static Tensor merged(Tensor heads) {
    return heads.reshape(
        Dims.dim(heads, 0), Dims.dim(heads, 1), Dims.dim(heads, 2) * Dims.dim(heads, 3));
  }

  /** Undoes {@link #heads}. */
  static Value like(Value input, Tensor heads) {
    return input.rank() == 4 ? HEADS.wrap(heads) : Value.of(merged(heads));
  }

  static Tensor afterPast(Call c, String past, Tensor heads) {
    return c.has(past) && c.value(past).size() > 0
        ? c.k.concatenate(List.of(c.value(past).tensor(c.k, HEADS), heads), 1)
        : heads;
  }

  /**
   * Turns pairs of each head's first elements by angles of shape {@code [batch, sequence, pairs]}.
   */
  static Tensor rotated(Tensor x, Tensor cosines, Tensor sines, boolean interleaved) {
    Backend k = x.backend();
    long pairs = Dims.dim(cosines, -1);
    Tensor cos = k.expandDims(cosines, -2);
    Tensor sin = k.expandDims(sines, -2);
    Tensor a = Dims.slice(x, 3, interleaved ? Span.to(2 * pairs).withStep(2) : Span.to(pairs));
    Tensor b =
        Dims.slice(
            x, 3, interleaved ? Span.of(1, 2 * pairs).withStep(2) : Span.of(pairs, 2 * pairs));
    Tensor turned =
        k.stack(
                List.of(a.times(cos).minus(b.times(sin)), a.times(sin).plus(b.times(cos))),
                interleaved ? 4 : 3)
            .reshape(Dims.dim(x, 0), Dims.dim(x, 1), Dims.dim(x, 2), 2 * pairs);
    return 2 * pairs == Dims.dim(x, 3)
        ? turned
        : k.concatenate(List.of(turned, Dims.slice(x, 3, Span.from(2 * pairs))), 3);
  }

  /** True where a query sees a key, if so many keys come before the first query. */
  static Tensor causal(Tensor query, Tensor key, long past) {
    Backend k = query.backend();
    return k.lessEqual(
        Dims.positions(k, Dims.dim(key, 1), 3, 4),
        Dims.positions(k, Dims.dim(query, 1), 2, 4).plus(past));
  }

  /** A bias that is 0 where a mask is true. */
  static Tensor hiding(Tensor seen, double hidden, DType dtype) {
    return seen.backend().where(seen, seen.backend().zeros(Shape.scalar(), dtype), hidden);
  }

  private static List<@Nullable Value> attention(Call c) {
    Backend k = c.k;
    Tensor query = heads(c, c.value(0), c.integer("q_num_heads", 0));
    Tensor key = afterPast(c, "past_key", heads(c, c.value(1), c.integer("kv_num_heads", 0)));
    Tensor value = afterPast(c, "past_value", heads(c, c.value(2), c.integer("kv_num_heads", 0)));
    long keys = Dims.dim(key, 1);
    List<Tensor> masks = new ArrayList<>();
    Tensor bias = null;
    if (c.has("attn_mask")) {
      Tensor given = c.in("attn_mask");
      if (given.dtype() == DType.BOOL) {
        masks.add(Dims.resized(given, -1, keys));
      } else {
        bias = Dims.resized(given.cast(query.dtype()), -1, keys);
        masks.addAll(
            Dims.dim(given, -1) < keys
                ? List.of(k.less(Dims.positions(k, keys, 3, 4), Dims.dim(given, -1)))
                : List.of());
      }
    }
    if (c.flag("is_causal")) {
      masks.add(causal(query, key, c.has("past_key") ? c.value("past_key").dim(2) : 0));
    }
    if (c.has("nonpad_kv_seqlen")) {
      masks.add(k.less(Dims.positions(k, keys, 3, 4), Dims.along(c.in("nonpad_kv_seqlen"), 0, 4)));
    }
    Tensor mask = masks.stream().reduce(k::logicalAnd).orElse(null);
    double scale = c.number("scale", 1 / Math.sqrt((double) Dims.dim(query, 3)));
    List<Tensor> results =
        c.wants(3) || c.number("softcap") > 0
            ? stepByStep(
                c,
                query.times(scale),
                key,
                value,
                mask == null
                    ? bias
                    : Dims.plus(hiding(mask, Double.NEGATIVE_INFINITY, query.dtype()), bias))
            : List.of(
                k.dotProductAttention(
                    query,
                    key,
                    value,
                    AttentionOptions.defaults().withScale(scale).withBias(bias).withMask(mask)));
    return Arrays.<@Nullable Value>asList(
        like(c.value(0), results.get(0)),
        HEADS.wrap(key),
        HEADS.wrap(value),
        results.size() > 1 ? Value.of(results.get(1)) : null);
  }

  /**
   * The result, and the scores at the step that the node asks for. The cap comes after the bias,
   * but never shows a hidden key.
   */
  private static List<Tensor> stepByStep(
      Call c, Tensor query, Tensor key, Tensor value, @Nullable Tensor bias) {
    Backend k = c.k;
    long copies = Dims.dim(query, 2) / Dims.dim(key, 2);
    Tensor products = k.einsum("bqhd,bkhd->bhqk", query, k.repeat(key, copies, 2));
    Tensor biased = Dims.plus(products, bias);
    double cap = c.number("softcap");
    Tensor capped =
        cap > 0 ? k.where(k.isneginf(biased), biased, k.tanh(biased.div(cap)).times(cap)) : biased;
    Tensor shares = k.softmax(capped).cast(value.dtype());
    return List.of(
        k.einsum("bhqk,bkhd->bqhd", shares, k.repeat(value, copies, 2)),
        List.of(products, biased, capped, shares).get((int) c.integer("qk_matmul_output_mode")));
  }
}
