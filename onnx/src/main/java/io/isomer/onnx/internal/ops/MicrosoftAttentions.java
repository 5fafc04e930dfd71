package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.AttentionOptions;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** ONNX Runtime's attention operators, which its optimizer puts into transformers. */
final class MicrosoftAttentions {
  private static final String COMMON =
      "; num_heads! scale=0 unidirectional mask_filter_value=-10000";
  private static final String PACKED = COMMON + " do_rotary=0| past_present_share_buffer=0|";

  private MicrosoftAttentions() {}

  static void addTo(Table t) {
    t.addSeveral(
        MICROSOFT + "Attention",
        "input weights bias? #mask? past? attention_bias?" + PACKED + " qkv_hidden_sizes; 2",
        c -> packed(c, Dims.plus(c.in(0).matmul(c.in(1)), c.inOrNull("bias"))));
    t.addSeveral(
        MICROSOFT + "QAttention",
        "input weights bias #input_scale #weight_scale #mask? #input_zero_point? #weight_zero_point? past?"
            + PACKED
            + "; 2",
        c ->
            packed(
                c,
                QuantizedProducts.product(
                        c,
                        Quantization.centered(c.in(0), c.inOrNull("input_zero_point")),
                        c.value(1),
                        c.optional("weight_zero_point"))
                    .times(c.in("input_scale").times(c.in("weight_scale")))
                    .plus(c.in("bias"))));
    t.addSeveral(
        MICROSOFT + "MultiHeadAttention",
        "query key? value? bias? #mask? attention_bias? past_key? past_value?" + COMMON + "; 3",
        MicrosoftAttentions::multiHead);
    t.addSeveral(
        MICROSOFT + "GroupQueryAttention",
        "query key? value? past_key? past_value? #seqlens_k #total_sequence_length #cos_cache? #sin_cache? #position_ids? attention_bias?;"
            + " num_heads! kv_num_heads! scale=0 softcap=0 do_rotary rotary_interleaved local_window_size=-1 smooth_softmax=0|-1 qk_output=0|; 3",
        MicrosoftAttentions::grouped);
    t.addLaidOut(
        MICROSOFT + "RotaryEmbedding",
        "input #position_ids #cos_cache #sin_cache; interleaved num_heads rotary_embedding_dim is_packed_batching=0| scale=1.0|",
        c -> {
          Tensor x =
              Attentions.heads(
                  c,
                  c.value(0),
                  c.flag("num_heads")
                      ? c.integer("num_heads")
                      : c.value(0).dim(-1) / (2 * c.value(2).dim(1)));
          // A single position is that of the first token.
          Tensor places =
              c.value(1).size() == 1
                  ? c.in(1).reshape().plus(Dims.positions(c.k, Dims.dim(x, 1), 1, 2))
                  : c.in(1);
          return Attentions.like(c.value(0), rotated(c, x, places, c.flag("interleaved")));
        });
  }

  private static Tensor rotated(Call c, Tensor x, Tensor places, boolean interleaved) {
    Span pairs =
        c.flag("rotary_embedding_dim")
            ? Span.to(c.integer("rotary_embedding_dim") / 2)
            : Span.all();
    Function<String, Tensor> looked =
        table -> Dims.slice(c.k.take(c.in(table), places, 0), -1, pairs);
    return Attentions.rotated(x, looked.apply("cos_cache"), looked.apply("sin_cache"), interleaved);
  }

  private static AttentionOptions options(Call c) {
    return AttentionOptions.defaults().withScale(c.number("scale") == 0 ? null : c.number("scale"));
  }

  private static Value attend(Call c, Tensor query, Tensor key, Tensor value) {
    Backend k = c.k;
    long keys = Dims.dim(key, 1);
    Tensor bias = c.inOrNull("attention_bias");
    if (c.has("mask")) {
      Tensor mask = c.in("mask");
      long batch = Dims.dim(query, 0);
      Tensor seen;
      if (mask.rank() == 1) {
        // Each row's end, and then perhaps each one's start.
        Dims.require(
            mask.size() == batch || mask.size() == 2 * batch,
            "a mask of rank 1 must have 1 or 2 numbers for each row");
        Tensor places = Dims.positions(k, keys, 3, 4);
        seen = k.less(places, Dims.along(mask.get(Span.to(batch)), 0, 4));
        seen =
            mask.size() == batch
                ? seen
                : k.logicalAnd(
                    seen, k.greaterEqual(places, Dims.along(mask.get(Span.from(batch)), 0, 4)));
      } else {
        Dims.require(mask.rank() < 4, "a mask of rank 4 is not supported");
        seen =
            k.greater(mask, 0)
                .reshape(
                    Dims.dim(mask, 0),
                    1,
                    mask.rank() == 3 ? Dims.dim(mask, 1) : 1,
                    Dims.dim(mask, -1));
      }
      bias = Dims.plus(Attentions.hiding(seen, c.number("mask_filter_value"), query.dtype()), bias);
    }
    Tensor causal =
        c.flag("unidirectional") ? Attentions.causal(query, key, keys - Dims.dim(query, 1)) : null;
    return Value.of(
        Attentions.merged(
            k.dotProductAttention(query, key, value, options(c).withBias(bias).withMask(causal))));
  }

  /**
   * Of the query, key and value side by side. Its past and present are {@code [2, batch, heads,
   * sequence, depth]}.
   */
  private static List<@Nullable Value> packed(Call c, Tensor all) {
    Backend k = c.k;
    long[] widths = c.ints("qkv_hidden_sizes", 3, Dims.dim(all, 2) / 3);
    List<Tensor> parts = new ArrayList<>();
    for (Tensor part : k.split(all, new long[] {widths[0], widths[0] + widths[1]}, 2)) {
      Tensor heads = Attentions.heads(part, c.positive("num_heads"));
      parts.add(
          parts.isEmpty() || !c.has("past")
              ? heads
              : k.concatenate(
                  List.of(k.swapaxes(c.in("past").get(parts.size() - 1), 1, 2), heads), 1));
    }
    return Arrays.<@Nullable Value>asList(
        attend(c, parts.get(0), parts.get(1), parts.get(2)),
        c.wants(1) ? Value.of(k.swapaxes(k.stack(parts.subList(1, 3)), 2, 3)) : null);
  }

  private static List<Value> multiHead(Call c) {
    Backend k = c.k;
    int count = c.positive("num_heads");
    List<Tensor> parts = new ArrayList<>();
    long used = 0;
    for (Value given : c.values(0, c.has("value") ? 3 : c.has("key") ? 2 : 1)) {
      // One of rank 5 packs several, as [batch, sequence, heads, parts, depth].
      for (Tensor heads :
          given.rank() == 5
              ? k.unstack(given.tensor(k), 3)
              : List.of(Attentions.heads(c, given, count))) {
        long width = count * Dims.dim(heads, 3);
        parts.add(
            c.has("bias") && given.rank() != 4
                ? heads.plus(c.in("bias").get(Span.of(used, used + width)).reshape(count, -1))
                : heads);
        used += width;
      }
    }
    Tensor key = Attentions.afterPast(c, "past_key", parts.get(1));
    Tensor value = Attentions.afterPast(c, "past_value", parts.get(2));
    return List.of(
        attend(c, parts.get(0), key, value),
        Attentions.HEADS.wrap(key),
        Attentions.HEADS.wrap(value));
  }

  private static List<Value> grouped(Call c) {
    Backend k = c.k;
    long count = c.positive("num_heads");
    long shared = c.positive("kv_num_heads");
    List<Tensor> parts =
        c.has("key")
            ? List.of(
                Attentions.heads(c.in(0), count),
                Attentions.heads(c.in(1), shared),
                Attentions.heads(c.in(2), shared))
            : k.split(
                Attentions.heads(c.in(0), count + 2 * shared),
                new long[] {count, count + shared},
                2);
    long steps = c.value(0).dim(1);
    long total = c.integer("total_sequence_length");
    Tensor lengths = c.in("seqlens_k").cast(DType.INT64).reshape(-1, 1).plus(1);
    // In a first prompt, shorter rows are padded at their end.
    Tensor pasts = steps == total ? k.zerosLike(lengths) : lengths.minus(steps);
    Tensor places = pasts.plus(Dims.positions(k, steps, 1, 2));
    UnaryOperator<Tensor> placed =
        x ->
            c.flag("do_rotary")
                ? rotated(
                    c,
                    x,
                    c.has("position_ids") ? c.in("position_ids") : places,
                    c.flag("rotary_interleaved"))
                : x;
    Tensor key = cache(c, "past_key", placed.apply(parts.get(1)), places, total);
    Tensor value = cache(c, "past_value", parts.get(2), places, total);
    Tensor keys = Dims.positions(k, total, 3, 4);
    Tensor queries = places.reshape(-1, 1, steps, 1);
    Tensor seen = k.lessEqual(keys, queries);
    long window = c.integer("local_window_size");
    seen = window < 0 ? seen : k.logicalAnd(seen, k.greater(keys, queries.minus(window)));
    Tensor bias = c.has("attention_bias") ? Dims.resized(c.in("attention_bias"), 3, total) : null;
    Tensor y =
        k.dotProductAttention(
            placed.apply(parts.get(0)),
            Dims.resized(key, 1, total),
            Dims.resized(value, 1, total),
            options(c)
                .withMask(seen)
                .withBias(bias)
                .withSoftCap(c.number("softcap") > 0 ? c.number("softcap") : null));
    return List.of(
        Value.of(Attentions.merged(y)), Attentions.HEADS.wrap(key), Attentions.HEADS.wrap(value));
  }

  /** The past, which may have room to spare, with each row's new heads at their places. */
  private static Tensor cache(Call c, String past, Tensor heads, Tensor places, long total) {
    Backend k = c.k;
    Tensor before =
        c.has(past) ? c.value(past).tensor(k, Attentions.HEADS) : Dims.resized(heads, 1, 0);
    Tensor rows = k.broadcastTo(Dims.positions(k, Dims.dim(heads, 0), 0, 2), places.shape());
    return k.scatterUpdate(
        Dims.resized(before, 1, Math.max(total, Dims.dim(before, 1))),
        k.stack(List.of(rows, places), -1),
        heads);
  }
}
