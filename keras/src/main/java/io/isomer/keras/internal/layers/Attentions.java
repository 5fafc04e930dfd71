package io.isomer.keras.internal.layers;

import io.isomer.AttentionOptions;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.rules.Initializers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The attention layers. */
final class Attentions {
  private static final String HEADS =
      " dropout=0 use_bias=true use_gate=false sliding_window=null flash_attention=null seed=null"
          + " @kernel=glorot_uniform @bias=zeros ~query_shape ~key_shape ~value_shape";

  private static final String SCORES = "return_attention_scores";
  private static final String CAUSAL = "use_causal_mask";

  private Attentions() {}

  static void addTo(Table<Kind> table) {
    String[] heads = {
      "query",
      "value",
      "key",
      "query_mask",
      "value_mask",
      "key_mask",
      "attention_mask",
      SCORES,
      "training",
      CAUSAL
    };
    table.add(
        "MultiHeadAttention",
        "num_heads key_dim value_dim=null output_shape=null attention_axes=null" + HEADS,
        Kind.keepsMask(Attentions::multiHead).taking(heads));
    table.add(
        "GroupQueryAttention",
        "head_dim num_query_heads num_key_value_heads" + HEADS,
        Kind.keepsMask(Attentions::grouped).taking(heads));
    String[] single = {"inputs", "mask", "training", SCORES, CAUSAL};
    table.add(
        "Attention",
        "use_scale=false score_mode=dot dropout=0 seed=null !causal=false",
        Kind.keepsMask(call -> single(call, Attentions::luong)).taking(single));
    table.add(
        "AdditiveAttention",
        "use_scale=true dropout=0 seed=null !causal=false",
        Kind.keepsMask(call -> single(call, Attentions::bahdanau)).taking(single));
  }

  private static Tensor multiHead(Call call) {
    Config c = call.config();
    int heads = c.positive("num_heads");
    int depth = c.positive("key_dim");
    Tensor y =
        heads(call, heads, heads, depth, c.has("value_dim") ? c.positive("value_dim") : depth);
    Tensor queryMask = call.maskOf(call.input());
    // As in Keras, the layer takes the masks off its inputs.
    Stream.of("query", "value", "key")
        .flatMap(name -> call.tensors(name).stream())
        .forEach(x -> call.withMask(x, null));
    return call.withMask(y, queryMask);
  }

  private static Tensor grouped(Call call) {
    Config c = call.config();
    int depth = c.positive("head_dim");
    return heads(
        call, c.positive("num_query_heads"), c.positive("num_key_value_heads"), depth, depth);
  }

  private static Tensor heads(Call call, int heads, int keyHeads, int depth, int valueDepth) {
    Tensor query = call.input(3, Integer.MAX_VALUE);
    Tensor value = call.tensor("value");
    if (value == null) {
      throw new IllegalArgumentException(
          "it needs a query and a value; for self-attention, pass the same twice");
    }
    Tensor key = Objects.requireNonNullElse(call.tensor("key"), value);
    Tensor q = project(call, "query", query, 1, heads, depth);
    Tensor keys = project(call, "key", key, 1, keyHeads, depth);
    Tensor gate =
        call.config().flag("use_gate") ? project(call, "gate", query, 1, heads, valueDepth) : null;
    Tensor y = attend(call, q, keys, project(call, "value", value, 1, keyHeads, valueDepth));
    long[] shape =
        call.config().has("output_shape")
            ? Dims.longs(call.config().integers("output_shape"))
            : Dims.at(query, -1);
    return project(
        call, "output", gate == null ? y : y.times(call.backend().sigmoid(gate)), 2, shape);
  }

  /** Maps some last axes to others. */
  private static Tensor project(Call call, String role, Tensor x, int axes, long... shape) {
    String from = "ab".substring(0, axes);
    String to = "cdefghijklmnopqrstuvwxyz".substring(0, shape.length);
    Map<String, @Nullable Object> shared = new HashMap<>(call.config().options());
    shared.keySet().removeIf(name -> !name.matches("(kernel|bias|activity)_.*"));
    Config dense =
        Config.of("EinsumDense")
            .with(shared)
            .with("name", role.equals("output") ? "attention_output" : role)
            .with("equation", "..." + from + "," + from + to + "->..." + to)
            .with("output_shape", shape)
            .with("bias_axes", call.config().flag("use_bias") ? to : null);
    // Keras saves under a private name what has no public one.
    String prefix = role.equals("gate") || !call.config().has("num_heads") ? "_" : "";
    return call.apply(call.sublayer(prefix + role + "_dense", dense), x);
  }

  /** Attention over any axes, as attention over one of a batch of sequences. */
  private static Tensor attend(Call call, Tensor q, Tensor key, Tensor value) {
    Backend k = call.backend();
    Config c = call.config();
    int rank = q.rank();
    int[] over =
        c.has("attention_axes")
            ? Dims.axes(call.input(), c.integers("attention_axes"))
            : IntStream.range(1, rank - 2).toArray();
    int[] batch = Dims.others(rank - 2, over);
    int[] order =
        Stream.of(batch, over, new int[] {rank - 2, rank - 1})
            .flatMapToInt(Arrays::stream)
            .toArray();
    UnaryOperator<Tensor> flat =
        x ->
            k.transpose(x, order)
                .reshape(
                    Dims.product(Dims.at(x, batch)),
                    Dims.product(Dims.at(x, over)),
                    Dims.dim(x, -2),
                    Dims.dim(x, -1));
    long[] full =
        Dims.join(
            Dims.join(Dims.at(q, batch), Dims.dim(q, -2)),
            Dims.join(Dims.at(q, over), Dims.at(key, over)));
    Tensor queries = flat.apply(q);
    Tensor keys = flat.apply(key);
    Tensor mask = mask(call, q, key);
    boolean causal = call.flag(CAUSAL);
    // Keras gives a query that sees no key zeros, unless it takes its own fused path.
    boolean zeroes = c.number("dropout") > 0 || rank != 4;
    boolean explicit =
        call.flag(SCORES)
            || (call.training() && c.number("dropout") > 0)
            || Dims.dim(key, -1) != Dims.dim(value, -1);
    if (causal && (mask != null || explicit || rank != 4)) {
      mask = both(mask, causal(k, Dims.dim(q, 1), Dims.dim(key, 1)));
      causal = false;
    }
    while (mask != null && mask.rank() < full.length) {
      mask = k.expandDims(mask, Math.max(-2 * over.length - 1, -mask.rank() - 1));
    }
    if (mask != null && rank != 4) {
      mask =
          k.broadcastTo(mask, full)
              .reshape(
                  Dims.dim(queries, 0), Dims.dim(q, -2), Dims.dim(queries, 1), Dims.dim(keys, 1));
    }
    Tensor y;
    if (explicit) {
      long repeats = Dims.dim(q, -2) / Dims.dim(key, -2);
      Tensor scores =
          k.einsum(
              "bqhd,bkhd->bhqk",
              queries.div(Math.sqrt((double) Dims.dim(q, -1))),
              k.repeat(keys, repeats, 2));
      Tensor weights = ActivationLayers.softmax(scores, mask, -1);
      if (call.flag(SCORES)) {
        call.alsoReturn(List.of(weights.reshape(full)));
      }
      y =
          k.einsum(
              "bhqk,bkhd->bqhd",
              Dropouts.drop(call, "dropout", weights),
              k.repeat(flat.apply(value), repeats, 2));
    } else {
      y =
          k.dotProductAttention(
              queries,
              keys,
              flat.apply(value),
              AttentionOptions.defaults().withMask(mask).withCausal(causal));
      y = mask == null || !zeroes ? y : k.where(k.swapaxes(k.any(mask, -1, true), 1, 2), y, 0);
    }
    long[] moved = Dims.at(q, order);
    moved[rank - 1] = Dims.dim(value, -1);
    return k.moveaxis(y.reshape(moved), IntStream.range(0, rank).toArray(), order);
  }

  /** Which keys each query may see, apart from causality. */
  private static @Nullable Tensor mask(Call call, Tensor q, Tensor key) {
    Backend k = call.backend();
    Tensor mask = call.tensor("attention_mask");
    mask = mask == null ? null : mask.cast(DType.BOOL);
    for (String name : List.of("query", "value", "key")) {
      Tensor input = call.tensor(name);
      Tensor own = input == null ? null : call.maskOf(input);
      boolean ownOnly = name.equals("query") && call.config().has("num_heads");
      Tensor given = ownOnly ? null : call.tensor(name + "_mask");
      Tensor steps = given == null ? own : given;
      if (steps != null) {
        mask = both(mask, k.expandDims(steps.cast(DType.BOOL), name.equals("query") ? -1 : -2));
      }
    }
    if (call.config().has("sliding_window")) {
      Tensor distances =
          k.abs(k.arange(Dims.dim(q, 1)).reshape(1, -1, 1).minus(k.arange(Dims.dim(key, 1))));
      mask = both(mask, k.less(distances, call.config().positive("sliding_window")));
    }
    return mask;
  }

  private static Tensor causal(Backend k, long queries, long keys) {
    return k.tri(queries, keys, 0, DType.BOOL).reshape(1, queries, keys);
  }

  private static Tensor both(@Nullable Tensor first, Tensor second) {
    return first == null ? second : first.backend().logicalAnd(first, second);
  }

  private interface Score {
    Tensor of(Call call, Tensor query, Tensor key);
  }

  private static Tensor single(Call call, Score score) {
    Backend k = call.backend();
    List<Tensor> inputs = call.inputs(2, 3);
    Tensor scores = score.of(call, inputs.get(0), inputs.get(inputs.size() - 1));
    Tensor valueMask = call.mask(1);
    Tensor mask = valueMask == null ? null : k.expandDims(valueMask.cast(DType.BOOL), -2);
    if (call.flag(CAUSAL)) {
      mask = both(mask, causal(k, Dims.dim(scores, -2), Dims.dim(scores, -1)));
    }
    double far = scores.dtype() == DType.FLOAT16 ? 65504 : 1e9;
    Tensor weights =
        Dropouts.drop(
            call,
            "dropout",
            k.softmax(mask == null ? scores : k.where(mask, scores, scores.minus(far))));
    if (call.flag(SCORES)) {
      call.alsoReturn(List.of(weights));
    }
    Tensor y = weights.matmul(inputs.get(1));
    Tensor queryMask = call.mask(0);
    return queryMask == null ? y : k.where(k.expandDims(queryMask.cast(DType.BOOL), -1), y, 0);
  }

  private static Tensor luong(Call call, Tensor query, Tensor key) {
    Backend k = call.backend();
    boolean dot = call.config().choice("score_mode", "dot", "concat").equals("dot");
    Tensor scores = dot ? query.matmul(k.swapaxes(key, -1, -2)) : pairs(k, query, key);
    if (call.config().flag("use_scale")) {
      scores = scores.times(call.weight("scale", Initializers.of("ones")));
    }
    return dot
        ? scores
        : k.sum(k.tanh(scores), -1)
            .times(call.weight("concat_score_weight", Initializers.of("ones")));
  }

  private static Tensor bahdanau(Call call, Tensor query, Tensor key) {
    Backend k = call.backend();
    Tensor terms = k.tanh(pairs(k, query, key));
    return k.sum(
        call.config().flag("use_scale")
            ? terms.times(call.weight("scale", Dims.dim(query, -1)))
            : terms,
        -1);
  }

  private static Tensor pairs(Backend k, Tensor query, Tensor key) {
    return k.expandDims(query, -2).plus(k.expandDims(key, -3));
  }
}
