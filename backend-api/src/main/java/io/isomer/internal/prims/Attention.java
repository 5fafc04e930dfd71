package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;

import io.isomer.internal.runtime.Trace;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Scaled dot-product attention. Inside, tensors are {@code [batch, heads, sequence, headDim]}. */
public final class Attention {
  /** Past this many scores, the queries go in blocks. */
  private static final long MAX_SCORES = 1 << 24;

  private final Attributes.Attention attributes;
  private final AttentionMask mask;
  private final Value queries;
  private final Value keys;
  private final Value values;
  private final @Nullable Value padding;

  /** Whether a tape may see the ops of the decomposition, as it does in {@code vectorizedMap}. */
  private final boolean differentiated;

  private Attention(Operation op, Value[] inputs, boolean differentiated) {
    this.differentiated = differentiated;
    this.attributes = op.attributes(Attributes.Attention.class);
    this.mask = new AttentionMask(op, inputs);
    this.padding = mask.padding(inputs[1].dim(2));
    this.queries = inputs[0].swapAxes(1, 2).times(attributes.scale());
    this.keys = cleared(inputs[1].swapAxes(1, 2), differentiated ? padding : null);
    this.values = cleared(inputs[2].swapAxes(1, 2), padding);
  }

  static OpDefinition definition() {
    return define(
        ACCUMULATES,
        (attributes, x) ->
            List.of(TensorType.of(x[0].dtype(), Shapes.splice(x[0].dims(), 3, 1, x[2].dim(3)))),
        Attention::attend,
        new Vjp(INPUTS, Attention::attendVjp),
        Attention::batch);
  }

  /** The mapped axis joins the batch axis, unless that would copy keys, values or masks. */
  private static @Nullable List<Value> batch(Batcher b) {
    return b.op.inputs().size() == 3 && b.input(1).varies() && b.input(2).varies()
        ? b.mergedImages(0)
        : null;
  }

  /** The op itself or, as no engine is given an empty input, its decomposition. */
  public static Value of(Attributes.Attention attributes, Value... inputs) {
    if (inputs[1].size() > 0) {
      return inputs[0].context().apply(OpCode.ATTENTION, attributes, inputs);
    }
    List<TensorType> types = Lists.map(List.of(inputs), Value::type);
    return attend(new Operation(OpCode.ATTENTION, types, types.get(0), attributes), inputs);
  }

  private static Value attend(Operation op, Value[] inputs) {
    Trace trace = inputs[0].context().trace();
    Attention attention = new Attention(op, inputs, trace != null && trace.keepsGradients());
    List<Value> blocks = new ArrayList<>();
    attention.forEachBlock(
        (first, count) ->
            blocks.add(
                inputs[0]
                    .context()
                    .nested(
                        () ->
                            grouped(attention.new Block(first, count).weights, attention.values))));
    return Value.concatenate(blocks, 2).swapAxes(1, 2);
  }

  /** It computes the weights again, so that a tape need not keep them. */
  private static IntFunction<Value> attendVjp(VjpContext s) {
    Value[] inputs = new Value[s.operation.inputs().size()];
    Arrays.setAll(inputs, s::input);
    Attention attention = new Attention(s.operation, inputs, false);
    Value g = s.g().swapAxes(1, 2);
    List<List<Value>> blocks = new ArrayList<>();
    attention.forEachBlock(
        (first, count) ->
            blocks.add(
                s.context()
                    .nestedMany(
                        () ->
                            attention.new Block(first, count)
                                .gradients(s, g.part(2, first, count)))));
    return input -> {
      List<Value> parts = Lists.map(blocks, block -> block.get(input));
      boolean hasRowForEachQuery = input == 0 || (input == 3 && inputs[3].dim(2) > 1);
      Value all =
          hasRowForEachQuery
              ? Value.concatenate(parts, 2)
              : parts.stream().reduce(Value::plus).orElseThrow();
      return input == 3
          ? all
          : (input == 0 ? all.times(attention.attributes.scale()) : all).swapAxes(1, 2);
    };
  }

  private void forEachBlock(BiConsumer<Long, Long> work) {
    long length = queries.dim(2);
    long block = Math.max(1, MAX_SCORES / Math.max(1, mask.scores().size() / Math.max(1, length)));
    for (long first = 0; first == 0 || first < length; first += block) {
      work.accept(first, Math.min(block, length - first));
    }
  }

  /** Some of the queries, with their weights. One that sees no key weighs all keys alike. */
  private final class Block {
    private final Value rows;
    private final @Nullable Value hidden;
    private final @Nullable Value blind;
    private final @Nullable Value capped;
    private final Value weights;

    Block(long first, long count) {
      rows = queries.part(2, first, count);
      hidden = mask.hidden(first, count);
      blind = hidden == null || mask.isOnlyCausal() ? null : AttentionMask.all(hidden, 3, true);
      Value scores = grouped(differentiated ? cleared(rows, blind) : rows, keys.transposed());
      capped =
          Double.isInfinite(attributes.softCap())
              ? null
              : scores.dividedBy(attributes.softCap()).unary(OpCode.TANH);
      scores = mask.biased(capped == null ? scores : capped.times(attributes.softCap()), first);
      if (hidden != null) {
        Value never = scores.constant(Double.NEGATIVE_INFINITY);
        scores = hidden.select(blind == null ? never : never.unless(blind, 0), scores);
      }
      weights = scores.context().apply(OpCode.SOFTMAX, new Attributes.Axes(List.of(3)), scores);
    }

    /** The gradients of the queries, keys, values and bias. One that is not wanted is left as g. */
    List<Value> gradients(VjpContext s, Value g) {
      Value ofWeights = grouped(g, values.transposed());
      Value ofBiased =
          weights.times(
              ofWeights.minus(ofWeights.times(weights).reduce(OpCode.SUM, new int[] {3}, true)));
      Value ofScores =
          seen(
              capped == null
                  ? ofBiased
                  : ofBiased.times(capped.plus(1)).times(capped.constant(1).minus(capped)));
      return List.of(
          s.wants(0) ? grouped(ofScores, cleared(keys, padding)) : g,
          s.wants(1) ? overGroups(ofScores, cleared(rows, blind)) : g,
          s.wants(2) ? overGroups(weights, g) : g,
          s.operation.inputs().size() > 3 && s.wants(3) ? toBias(seen(ofBiased), s.dims(3)) : g);
    }

    private Value seen(Value gradient) {
      return hidden == null ? gradient : gradient.unless(hidden, 0);
    }

    private Value toBias(Value gradient, long[] dims) {
      return gradient.sumTo(Shapes.splice(dims, 2, 1, Math.min(dims[2], rows.dim(2))));
    }
  }

  /**
   * With 0 for what is not finite in unused rows: a weight of 0 does not keep NaN out of a product.
   */
  private static Value cleared(Value rows, @Nullable Value unused) {
    return unused == null ? rows : rows.onlyWhere(rows.isFinite().or(unused.not()));
  }

  /** The query heads that share a key head make one taller matrix. */
  private static Value stacked(Value rows, long keyHeads) {
    return rows.reshape(rows.dim(0), keyHeads, rows.dim(1) / keyHeads * rows.dim(2), rows.dim(3));
  }

  private static Value grouped(Value rows, Value shared) {
    return stacked(rows, shared.dim(1))
        .matmul(shared)
        .reshape(Shapes.splice(rows.dims(), 3, 1, shared.dim(3)));
  }

  /** The transposed scores times some rows, added up over the query heads of each key head. */
  private Value overGroups(Value scores, Value rows) {
    return stacked(scores, keys.dim(1)).transposed().matmul(stacked(rows, keys.dim(1)));
  }
}
