package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/**
 * Attention and its gradient, a block of scores at a time. The inputs are read where they lie: a
 * matrix is one key head of one batch entry, and has a row for each query of each of its query
 * heads.
 */
final class Attention {
  private static final int MAX_SCORES = 1 << 18;

  /** Fewer rows would make slow products. */
  private static final int MIN_ROWS = 48;

  private final List<TensorType> types;
  private final AttentionMask mask;
  private final Kernel scaling;
  private final Store scale = Store.allocate(DType.FLOAT32, 1);
  private final int matrices;
  private final int rows;
  private final Layout queries;
  private final Layout keys;
  private final Layout values;
  private final Layout outputs;

  /** Some rows of some matrices, and the first keys: all that those rows may see. */
  record Block(int matrix, int matrices, int row, int rows, int keys) {
    Layout scores() {
      return new Layout(
          Offsets.of(matrices, (long) rows * keys), Offsets.of(rows, keys), Offsets.of(keys, 1));
    }

    Layout ofQueries(Layout all) {
      return new Layout(
          all.batch().part(matrix, matrices), all.rows().part(row, rows), all.columns());
    }

    Layout ofKeys(Layout all) {
      return new Layout(
          all.batch().part(matrix, matrices), all.rows().part(0, keys), all.columns());
    }
  }

  private Attention(List<TensorType> types, Attributes.Attention how) {
    TensorType key = types.get(1);
    long[] output = types.get(0).dims();
    output[3] = types.get(2).dim(3);
    this.types = types;
    this.mask = new AttentionMask(types, how);
    this.scaling =
        Fusion.of(
            new Operation(
                OpCode.MULTIPLY,
                List.of(types.get(0), TensorType.of(DType.FLOAT32)),
                types.get(0),
                new Attributes.None()));
    Bytes.setFloat(scale.bytes(), 0, (float) how.scale());
    this.queries = layout(types.get(0).dims(), key.dim(2));
    this.keys = layout(key.dims(), key.dim(2));
    this.values = layout(types.get(2).dims(), key.dim(2));
    this.outputs = layout(output, key.dim(2));
    this.matrices = queries.batch().count();
    this.rows = queries.rows().count();
  }

  private static List<TensorType> inputs(Operation op) {
    return op.inputs().subList(op.code() == OpCode.ATTENTION ? 0 : 1, op.inputs().size());
  }

  /** A block of scores must fit in an array, and a soft cap has no gradient here. */
  static boolean takes(Operation op) {
    return inputs(op).get(1).dim(1) < Integer.MAX_VALUE / Float.BYTES / MIN_ROWS
        && (op.code() == OpCode.ATTENTION
            || Double.isInfinite(op.attributes(Attributes.Attention.class).softCap()));
  }

  static Kernel.Several of(Operation op) {
    Attention attention = new Attention(inputs(op), op.attributes(Attributes.Attention.class));
    return op.code() == OpCode.ATTENTION
        ? (in, allocator) -> List.of(attention.attend(in, allocator.take(op.result()), allocator))
        : (in, allocator) -> attention.gradients(in.get(0), in.subList(1, in.size()), allocator);
  }

  private static Layout layout(long[] dims, long keyHeads) {
    long group = dims[2] / keyHeads;
    long token = dims[2] * dims[3];
    return new Layout(
        Offsets.of(new long[] {dims[0], keyHeads}, new long[] {dims[1] * token, group * dims[3]}),
        Offsets.of(new long[] {dims[1], group}, new long[] {token, dims[3]}),
        Offsets.of(dims[3], 1));
  }

  /** The queries are scaled first, as their products alone might overflow. */
  private Store scaled(Store x, Allocator allocator) {
    return scaling.run(List.of(x, scale), allocator);
  }

  private Store attend(List<Store> in, Store result, Allocator allocator) {
    Store query = scaled(in.get(0), allocator);
    Store value = cleared(in.get(2), 2, values, (matrix, key) -> mask.isPadding(in, matrix, key));
    forBlocks(
        block -> {
          Store weights = weights(query, in, block, allocator);
          multiply(
              block.scores(),
              weights,
              block.ofKeys(values),
              value,
              block.ofQueries(outputs),
              result,
              false);
          allocator.giveBack(weights);
        });
    allocator.giveBack(query);
    return result;
  }

  private List<Store> gradients(Store g, List<Store> in, Allocator allocator) {
    Store scaled = scaled(in.get(0), allocator);
    Store query = cleared(scaled, 0, queries, (matrix, row) -> mask.isBlind(in, matrix, row));
    Store key = cleared(in.get(1), 1, keys, (matrix, at) -> mask.isPadding(in, matrix, at));
    Store value = cleared(in.get(2), 2, values, (matrix, at) -> mask.isPadding(in, matrix, at));
    Store ofQuery = allocator.take(types.get(0));
    Store ofKey = allocator.zeros(types.get(1));
    Store ofValue = allocator.zeros(types.get(2));
    forBlocks(
        block -> {
          Layout scores = block.scores();
          Store weights = weights(scaled, in, block, allocator);
          Store slopes = allocator.take(DType.FLOAT32, block.matrices * block.rows * block.keys);
          multiply(
              scores.transposed(),
              weights,
              block.ofQueries(outputs),
              g,
              block.ofKeys(values),
              ofValue,
              true);
          multiply(
              block.ofQueries(outputs),
              g,
              block.ofKeys(values).transposed(),
              value,
              scores,
              slopes,
              false);
          Softmaxes.gradient(weights, slopes, slopes, block.matrices * block.rows, block.keys);
          mask.backward(in, block, slopes);
          multiply(
              scores, slopes, block.ofKeys(keys), key, block.ofQueries(queries), ofQuery, false);
          multiply(
              scores.transposed(),
              slopes,
              block.ofQueries(queries),
              query,
              block.ofKeys(keys),
              ofKey,
              true);
          allocator.giveBack(weights);
          allocator.giveBack(slopes);
        });
    allocator.giveBack(scaled);
    List<Store> results = List.of(scaled(ofQuery, allocator), ofKey, ofValue);
    allocator.giveBack(ofQuery);
    return results;
  }

  private void forBlocks(Consumer<Block> work) {
    int length = keys.rows().count();
    int height = Math.min(rows, Math.max(MIN_ROWS, MAX_SCORES / length));
    int together = Math.max(1, MAX_SCORES / length / height);
    for (int matrix = 0; matrix < matrices; matrix += together) {
      for (int row = 0; row < rows; row += height) {
        int count = Math.min(height, rows - row);
        work.accept(
            new Block(
                matrix,
                Math.min(together, matrices - matrix),
                row,
                count,
                mask.keysFor(row + count - 1)));
      }
    }
  }

  private Store weights(Store query, List<Store> in, Block block, Allocator allocator) {
    Store scores = allocator.take(DType.FLOAT32, block.matrices * block.rows * block.keys);
    multiply(
        block.ofQueries(queries),
        query,
        block.ofKeys(keys).transposed(),
        in.get(1),
        block.scores(),
        scores,
        false);
    mask.forward(in, block, scores);
    Softmaxes.softmax(scores, scores, block.matrices * block.rows, block.keys);
    return scores;
  }

  private static void multiply(
      Layout left, Store a, Layout right, Store b, Layout result, Store c, boolean adds) {
    FloatLoops.BEST.product(left, right, result, adds).run(a, b, c);
  }

  /**
   * With 0 for what is not finite in unused rows: a weight of 0 does not keep NaN out of a product.
   */
  private Store cleared(Store x, int input, Layout layout, BiPredicate<Integer, Integer> isUnused) {
    if (!mask.hidesAny() || FloatSums.isFinite(x, (int) types.get(input).size())) {
      return x;
    }
    byte[] bytes = x.bytes().clone();
    for (int matrix = 0; matrix < matrices; matrix++) {
      for (int row = 0; row < layout.rows().count(); row++) {
        int start = layout.batch().at()[matrix] + layout.rows().at()[row];
        int end = isUnused.test(matrix, row) ? start + layout.columns().count() : start;
        for (int i = start; i < end; i++) {
          if (!Float.isFinite(Bytes.getFloat(bytes, i))) {
            Bytes.setFloat(bytes, i, 0);
          }
        }
      }
    }
    return new Store(bytes);
  }
}
