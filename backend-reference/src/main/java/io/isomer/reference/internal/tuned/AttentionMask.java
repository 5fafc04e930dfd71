package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What lies between {@link Attention}'s products and its softmax: the cap, bias and masks. */
final class AttentionMask {
  private final Attributes.Attention how;
  private final int keyHeads;
  private final int group;
  private final int queries;
  private final int keys;
  private final @Nullable Broadcast bias;
  private final @Nullable Broadcast mask;

  /** An input that broadcasts to {@code [batch, heads, queries, keys]}. */
  private record Broadcast(int input, int perEntry, int perHead, int perQuery, int perKey) {
    static Broadcast of(List<TensorType> types, int input) {
      long[] strides = Walk.strides(types.get(input).dims());
      return new Broadcast(
          input, (int) strides[0], (int) strides[1], (int) strides[2], (int) strides[3]);
    }
  }

  private interface Piece {
    void change(int matrix, int row, int key, float[] scores, int n, float[][] spare);
  }

  AttentionMask(List<TensorType> types, Attributes.Attention how) {
    int last = types.size() - 1;
    this.how = how;
    this.keyHeads = (int) types.get(1).dim(2);
    this.group = (int) types.get(0).dim(2) / keyHeads;
    this.queries = (int) types.get(0).dim(1);
    this.keys = (int) types.get(1).dim(1);
    this.bias = last >= 3 && types.get(3).dtype() != DType.BOOL ? Broadcast.of(types, 3) : null;
    this.mask = types.get(last).dtype() == DType.BOOL ? Broadcast.of(types, last) : null;
  }

  boolean hidesAny() {
    return how.causal() || bias != null || mask != null;
  }

  /**
   * How many of the first keys matter to the rows up to this one. A blind query weighs them all.
   */
  int keysFor(int row) {
    return how.causal() && bias == null && mask == null ? Math.min(keys, row / group + 1) : keys;
  }

  /** Turns products into logits. A query that sees no key weighs all keys alike. */
  void forward(List<Store> in, Attention.Block block, Store products) {
    if (!hidesAny() && Double.isInfinite(how.softCap())) {
      return;
    }
    FloatLoops loops = FloatLoops.BEST;
    float cap = (float) how.softCap();
    forPieces(
        block,
        products,
        (matrix, row, key, scores, n, spare) -> {
          if (!Double.isInfinite(how.softCap())) {
            loops.shiftAndScale(scores, 0, n, 0, 1 / cap);
            loops.apply(OpCode.TANH, scores, scores, scores, scores, spare, n);
            loops.shiftAndScale(scores, 0, n, 0, cap);
          }
          if (bias != null && bias.perKey == 1) {
            loops.load(in.get(bias.input), start(bias, matrix, row) + key, spare[0], 0, n);
            loops.combine(OpCode.ADD, scores, spare[0], n);
            if (mask == null
                && !how.causal()
                && loops.fold(OpCode.MIN, spare[0], 0, n) > Float.NEGATIVE_INFINITY) {
              return;
            }
          } else if (bias != null) {
            byte[] biases = in.get(bias.input).bytes();
            int start = start(bias, matrix, row);
            for (int i = 0; i < n; i++) {
              scores[i] += Bytes.getFloat(biases, start + (key + i) * bias.perKey);
            }
          }
          hide(in, matrix, row, key, scores, n, Float.NEGATIVE_INFINITY);
        });
    for (int i = 0; (bias != null || mask != null) && i < block.matrices() * block.rows(); i++) {
      if (isBlind(in, block.matrix() + i / block.rows(), block.row() + i % block.rows())) {
        Arrays.fill(
            products.bytes(), Float.BYTES * i * keys, Float.BYTES * (i + 1) * keys, (byte) 0);
      }
    }
  }

  /** Turns the gradients of the logits into those of the products. */
  void backward(List<Store> in, Attention.Block block, Store gradients) {
    if (hidesAny()) {
      forPieces(
          block,
          gradients,
          (matrix, row, key, slopes, n, spare) -> hide(in, matrix, row, key, slopes, n, 0));
    }
  }

  private static void forPieces(Attention.Block block, Store scores, Piece piece) {
    Parallel.forRanges(
        block.matrices() * block.rows(),
        2L * block.keys(),
        (from, to) -> {
          float[][] work = Scratch.get().arrays(FloatFunctions.SPARES + 1, Scratch.LENGTH);
          float[] values = work[FloatFunctions.SPARES];
          for (int i = from; i < to; i++) {
            for (int key = 0; key < block.keys(); key += Scratch.LENGTH) {
              int n = Math.min(Scratch.LENGTH, block.keys() - key);
              FloatLoops.BEST.load(scores, i * block.keys() + key, values, 0, n);
              piece.change(
                  block.matrix() + i / block.rows(),
                  block.row() + i % block.rows(),
                  key,
                  values,
                  n,
                  work);
              scores.floats().put(i * block.keys() + key, values, 0, n);
            }
          }
        });
  }

  /** Replaces the scores of hidden keys. */
  private void hide(
      List<Store> in, int matrix, int row, int key, float[] scores, int n, float filler) {
    int earlier = how.causal() ? Math.max(0, Math.min(n, row / group + 1 - key)) : n;
    Arrays.fill(scores, earlier, n, filler);
    if (bias == null && mask == null) {
      return;
    }
    int biasAt = start(bias, matrix, row);
    int maskAt = start(mask, matrix, row);
    for (int i = 0; i < earlier; i++) {
      if (isBiasedOut(in, biasAt, key + i) || isMaskedOut(in, maskAt, key + i)) {
        scores[i] = filler;
      }
    }
  }

  boolean isBlind(List<Store> in, int matrix, int row) {
    int biasAt = start(bias, matrix, row);
    int maskAt = start(mask, matrix, row);
    for (int key = 0; key < (how.causal() ? Math.min(keys, row / group + 1) : keys); key++) {
      if (!isBiasedOut(in, biasAt, key) && !isMaskedOut(in, maskAt, key)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the bias, the mask or causality hides a key from every query, by itself. */
  boolean isPadding(List<Store> in, int matrix, int key) {
    return (how.causal() && key >= queries)
        || IntStream.range(0, queries * group)
            .allMatch(row -> isBiasedOut(in, start(bias, matrix, row), key))
        || IntStream.range(0, queries * group)
            .allMatch(row -> isMaskedOut(in, start(mask, matrix, row), key));
  }

  private boolean isBiasedOut(List<Store> in, int start, int key) {
    return bias != null
        && Bytes.getFloat(in.get(bias.input).bytes(), start + key * bias.perKey)
            == Float.NEGATIVE_INFINITY;
  }

  private boolean isMaskedOut(List<Store> in, int start, int key) {
    return mask != null && in.get(mask.input).bytes()[start + key * mask.perKey] == 0;
  }

  private int start(@Nullable Broadcast input, int matrix, int row) {
    return input == null
        ? 0
        : matrix / keyHeads * input.perEntry
            + (matrix % keyHeads * group + row % group) * input.perHead
            + row / group * input.perQuery;
  }
}
