package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;

import io.isomer.internal.runtime.OpFlag;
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
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scaled dot-product attention. Inside, tensors are {@code [batch, heads, sequence, headDim]}. */
public final class Attention {
  /** Past this many scores, the queries go in blocks. */
  private static final long MAX_SCORES = 1 << 22;

  /** Fewer queries would make slow products. */
  private static final long MIN_ROWS = 128;

  private final Attributes.Attention attributes;
  private final AttentionMask mask;
  private final Value queries;
  private final Value keys;
  private final Value values;
  private final @Nullable Value padding;

  /** Whether a tape may see the ops of the decomposition, as it does in {@code vectorizedMap}. */
  private final boolean differentiated;

  private Attention(Attributes how, Value[] inputs, boolean differentiated) {
    this.differentiated = differentiated;
    this.attributes = (Attributes.Attention) how;
    this.mask = new AttentionMask(attributes.causal(), inputs);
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
    Attention attention =
        new Attention(op.attributes(), inputs, trace != null && trace.keepsGradients());
    List<Value> blocks = new ArrayList<>();
    long length = attention.queries.dim(2);
    for (long row = 0; row == 0 || row < length; row += attention.blockRows()) {
      long first = row;
      long count = Math.min(attention.blockRows(), length - first);
      blocks.add(
          inputs[0]
              .context()
              .nested(() -> grouped(attention.new Block(first, count).weights, attention.values)));
    }
    return Value.concatenate(blocks, 2).swapAxes(1, 2);
  }

  /** It computes the weights again, so that a tape need not keep them. */
  private static IntFunction<Value> attendVjp(VjpContext s) {
    Value[] inputs = new Value[s.operation.inputs().size() + 1];
    Arrays.setAll(inputs, i -> i == 0 ? s.g() : s.input(i - 1));
    Attributes how = s.operation.attributes();
    List<Value> gradients =
        inputs.length > 4 && s.wants(3)
            ? gradients(how, inputs, true)
            : s.context().applyAll(OpCode.ATTENTION_GRADIENT, how, inputs);
    return gradients::get;
  }

  static OpDefinition gradient() {
    return new OpDefinition(
        ACCUMULATES,
        (attributes, x) -> List.of(x[1].type(), x[2].type(), x[3].type()),
        (op, inputs) -> gradients(op.attributes(), inputs, false),
        Vjp.OF_DECOMPOSITION,
        Batcher.BY_DECOMPOSITION,
        -1);
  }

  /**
   * Those of the query, key and value and, if asked, the bias. The first input is the cotangent.
   */
  private static List<Value> gradients(Attributes how, Value[] all, boolean ofBias) {
    Value[] inputs = Arrays.copyOfRange(all, 1, all.length);
    Attention attention = new Attention(how, inputs, false);
    Value g = all[0].swapAxes(1, 2);
    long @Nullable [] bias = ofBias ? inputs[3].dims() : null;
    long rows = attention.blockRows();
    int blocks = (int) ((g.dim(2) + rows - 1) / rows);
    BiFunction<Value[], Integer, Value[]> withBlock =
        (earlier, index) -> {
          long first = index * rows;
          long count = Math.min(rows, g.dim(2) - first);
          return joined(
              earlier, attention.new Block(first, count).gradients(g.part(2, first, count), bias));
        };
    // A compiler would otherwise keep all the forward pass's weights for this.
    Set<OpFlag> flags = blocks > 1 ? Set.of(OpFlag.NO_CSE) : Set.of();
    Value[] parts =
        g.context().in(flags, () -> g.context().foldMany(new Value[0], blocks, withBlock));
    int each = ofBias ? 2 : 1;
    IntFunction<List<Value>> column =
        at ->
            IntStream.iterate(at, i -> i < parts.length, i -> i + each)
                .mapToObj(i -> parts[i])
                .toList();
    List<Value> gradients =
        Lists.map(
            List.of(
                Value.concatenate(column.apply(2), 2).times(attention.attributes.scale()),
                parts[0],
                parts[1]),
            gradient -> gradient.swapAxes(1, 2));
    if (bias == null) {
      return gradients;
    }
    // A bias that all queries share has a row for each block, which the tape adds up.
    return Lists.join(gradients, List.of(Value.concatenate(column.apply(3), 2)));
  }

  /** The gradients of the keys and of the values add up. The others are listed, block by block. */
  private static Value[] joined(Value[] earlier, List<Value> block) {
    List<Value> all = new ArrayList<>(List.of(earlier));
    if (all.isEmpty()) {
      return block.toArray(Value[]::new);
    }
    all.set(0, earlier[0].plus(block.get(0)));
    all.set(1, earlier[1].plus(block.get(1)));
    all.addAll(Lists.from(block, 2));
    return all.toArray(Value[]::new);
  }

  private long blockRows() {
    long scoresOfAQuery = mask.scores().size() / Math.max(1, queries.dim(2));
    return Math.max(MIN_ROWS, MAX_SCORES / Math.max(1, scoresOfAQuery));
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

    /** The gradients of the keys, the values, its queries and, given its shape, the bias. */
    List<Value> gradients(Value g, long @Nullable [] bias) {
      Value ofWeights = grouped(g, values.transposed());
      Value ofBiased =
          g.context()
              .apply(OpCode.SOFTMAX_GRADIENT, new Attributes.Axes(List.of(3)), weights, ofWeights);
      Value ofScores =
          seen(
              capped == null
                  ? ofBiased
                  : ofBiased.times(capped.plus(1)).times(capped.constant(1).minus(capped)));
      List<Value> gradients =
          List.of(
              overGroups(ofScores, cleared(rows, blind)),
              overGroups(weights, g),
              grouped(ofScores, cleared(keys, padding)));
      return bias == null
          ? gradients
          : Lists.join(gradients, List.of(toBias(seen(ofBiased), bias)));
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
