package io.isomer.internal.steps;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The gradients of the steps that combine many elements. */
final class ReductionGradients {
  private ReductionGradients() {}

  static Value sum(Backward s, int input) {
    return kept(s, s.g()).broadcastTo(s.dims(0));
  }

  static Value mean(Backward s, int input) {
    return kept(s, s.g())
        .dividedBy(s.g().constant(s.operation.input(0).size() / s.g().size()))
        .broadcastTo(s.dims(0));
  }

  /** Ties share evenly. */
  static Value extreme(Backward s, int input) {
    Value chosen = s.x().isEqual(kept(s, s.y()));
    Value ties = chosen.cast(s.g().dtype()).reduce(OpCode.SUM, s.operation.axes(), true);
    return kept(s, s.g()).dividedBy(ties).onlyWhere(chosen);
  }

  static Value prod(Backward s, int input) {
    int[] axes = s.operation.axes();
    Value x = s.x();
    int[] order =
        IntStream.concat(
                Arrays.stream(axes),
                IntStream.range(0, x.rank()).filter(axis -> Arrays.binarySearch(axes, axis) < 0))
            .toArray();
    int[] inverse =
        IntStream.range(0, order.length)
            .boxed()
            .sorted(Comparator.comparingInt(axis -> order[axis]))
            .mapToInt(axis -> axis)
            .toArray();
    Value factors = x.transpose(order);
    long products = s.g().size();
    return timesTheOthers(
            factors.reshape(x.size() / products, products), s.g().reshape(1, products))
        .reshape(factors.dims())
        .transpose(inverse);
  }

  /** Goes down a tree of pairs, since dividing the product by a factor fails at 0. */
  private static Value timesTheOthers(Value factors, Value g) {
    long count = factors.dim(0);
    if (count == 1) {
      return g;
    }
    long half = count / 2;
    Value first = factors.slice(0, 0, half, 1);
    Value second = factors.slice(0, half, half, 1);
    Value above =
        timesTheOthers(
            Value.concatenate(
                List.of(first.times(second), factors.slice(0, 2 * half, count % 2, 1)), 0),
            g);
    Value ofPairs = above.slice(0, 0, half, 1);
    return Value.concatenate(
        List.of(ofPairs.times(second), ofPairs.times(first), above.slice(0, half, count % 2, 1)),
        0);
  }

  static Value cumsum(Backward s, int input) {
    int axis = s.operation.axis();
    return s.run(OpCode.CUMSUM, 0, s.g().flip(axis)).flip(axis);
  }

  static Value softmax(Backward s, int input) {
    Value y = s.y();
    return y.times(s.g().minus(s.g().times(y).reduce(OpCode.SUM, s.operation.axes(), true)));
  }

  /**
   * From the input, since exp would magnify the rounding of a small float's result. A masked or
   * padded row is all NaN, which must not reach the gradient if nothing uses the row.
   */
  static Value logSoftmax(Backward s, int input) {
    Value total = s.g().reduce(OpCode.SUM, s.operation.axes(), true);
    Value largest = s.x().detached().reduce(OpCode.MAX, s.operation.axes(), true);
    Value logits = s.x().unless(largest.isFinite().not().and(total.isEqual(0)), 0);
    return s.g().minus(s.run(OpCode.SOFTMAX, 0, logits).times(total));
  }

  static Value matmul(Backward s, int input) {
    Value g = s.g();
    if (input == 0) {
      return g.matmul(s.input(1).transposed());
    }
    Value a = s.x();
    if (s.operation.input(1).size(0, s.operation.input(1).rank() - 2) > 1 || a.rank() == 2) {
      return a.transposed().matmul(g);
    }
    // With one right matrix, a tall product spares a gradient for each matrix of the batch.
    long rows = a.size() / a.dim(-1);
    return a.reshape(rows, a.dim(-1))
        .transposed()
        .matmul(g.reshape(rows, g.dim(-1)))
        .reshape(s.dims(1));
  }

  static Value scatter(Backward s, int input) {
    OpCode reduction = s.operation.attributes(Attributes.Reduction.class).code();
    Value ids = s.input(1);
    Value g = s.g().take(ids, 0);
    if (reduction == OpCode.SUM) {
      return g;
    }
    Value x = s.x();
    long length = s.g().dim(0);
    if (reduction != OpCode.PROD) {
      Value chosen = x.isEqual(Segments.reduce(reduction, x.detached(), ids, length).take(ids, 0));
      return g.dividedBy(
              Segments.reduce(OpCode.SUM, chosen.cast(x.dtype()), ids, length).take(ids, 0))
          .onlyWhere(chosen);
    }
    return g.times(Segments.productOfOthers(x, ids));
  }

  /** A result or its cotangent, with the reduced axes as 1. */
  private static Value kept(Backward s, Value reduced) {
    int[] axes = s.operation.axes();
    // Leading axes come back by broadcasting.
    return reduced.rank() == s.operation.input(0).rank() || axes[axes.length - 1] == axes.length - 1
        ? reduced
        : reduced.reshape(Shapes.reduced(s.dims(0), axes, true));
  }
}
