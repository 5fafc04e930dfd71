package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/**
 * Combines rows by their ids. Without a kernel it sorts them and scans each run: a product with
 * one-hot rows would be quadratic and spread NaN, and differences of a cumulative sum would cancel.
 */
public final class Segments {
  private Segments() {}

  static OpDefinition definition() {
    return define(
            ACCUMULATES,
            ResultTypes.GIVEN,
            Segments::scatter,
            vjp(INPUTS, Segments::scatterVjp),
            Segments::batchScatter)
        .withIndexInput(1);
  }

  /** A {@link OpCode#SCATTER} of a matrix by int64 ids, all in range. Either may be empty. */
  public static Value reduce(OpCode reduction, Value rows, Value ids, long length) {
    TensorType result = TensorType.of(rows.dtype(), length, rows.dim(1));
    Checks.indexable(ids.size());
    return rows.size() == 0
        ? Constants.zeros(rows.context(), result)
        : rows.context()
            .run(OpCode.SCATTER, result, new Attributes.Reduction(reduction), rows, ids);
  }

  private static Value scatter(Operation op, Value[] inputs) {
    OpCode combine =
        switch (op.attributes(Attributes.Reduction.class).code()) {
          case SUM -> OpCode.ADD;
          case PROD -> OpCode.MULTIPLY;
          case MAX -> OpCode.MAXIMUM;
          default -> OpCode.MINIMUM;
        };
    OpContext context = inputs[0].context();
    Value order = inputs[1].unary(OpCode.ARGSORT);
    Value ids = inputs[1].take(order, 0);
    Value totals =
        context.nested(
            () ->
                Value.concatenate(
                    List.of(
                        scan(combine, inputs[0].take(order, 0), ids),
                        Constants.zeros(context, TensorType.of(op.dtype(), 1, op.result().dim(1)))),
                    0));
    return totals.take(context.nested(() -> lastIndices(ids, op.result().dim(0))), 0);
  }

  /** Each row combined with all before it that have its id. The reach doubles at each round. */
  private static Value scan(OpCode combine, Value rows, Value ids) {
    long count = ids.size();
    return rows.context()
        .fold(
            rows,
            0,
            rounds(count),
            (partial, round) -> {
              long reach = 1L << round;
              Value later = partial.slice(0, reach, count - reach, 1);
              Value joined =
                  sameAsBefore(ids, reach)
                      .select(partial.slice(0, 0, count - reach, 1).binary(combine, later), later);
              return Value.concatenate(List.of(partial.slice(0, 0, reach, 1), joined), 0);
            });
  }

  private static Value sameAsBefore(Value ids, long reach) {
    long count = ids.size() - reach;
    return ids.slice(0, reach, count, 1).isEqual(ids.slice(0, 0, count, 1)).reshape(count, 1);
  }

  /**
   * For each id, its last index among the sorted ids, by bisection; or their count, if it is not
   * there.
   */
  private static Value lastIndices(Value ids, long length) {
    Value wanted = Constants.iota(ids.context(), 0, length);
    Value last = ids.constant(ids.size() - 1);
    int rounds = rounds(ids.size());
    Value found =
        ids.context()
            .fold(
                Constants.zeros(ids.context(), wanted.type()),
                0,
                rounds,
                (position, round) -> {
                  Value further = position.plus(1L << (rounds - 1 - round)).minimum(last);
                  return ids.take(further, 0).isAtMost(wanted).select(further, position);
                });
    return ids.take(found, 0).isEqual(wanted).select(found, ids.constant(ids.size()));
  }

  private static Value scatterVjp(VjpContext s, int input) {
    OpCode reduction = s.operation.attributes(Attributes.Reduction.class).code();
    Value ids = s.input(1);
    Value g = s.g().take(ids, 0);
    if (reduction == OpCode.SUM) {
      return g;
    }
    Value x = s.x();
    long length = s.g().dim(0);
    if (reduction != OpCode.PROD) {
      Value chosen = x.isEqual(reduce(reduction, x.detached(), ids, length).take(ids, 0));
      return g.dividedBy(reduce(OpCode.SUM, chosen.cast(x.dtype()), ids, length).take(ids, 0))
          .onlyWhere(chosen);
    }
    return g.times(productOfOthers(x, ids));
  }

  private static List<Value> batchScatter(Batcher b) {
    long length = b.op.result().dim(0);
    Value rows = Batcher.merged(b.input(0).forEach(b.count));
    Value ids = b.offsetByEntry(b.input(1).forEach(b.count), length).flatten();
    OpCode reduction = b.op.attributes(Attributes.Reduction.class).code();
    return List.of(reduce(reduction, rows, ids, b.count * length).reshape(b.dims()));
  }

  /**
   * For each row, the product of the other rows that have its id. It never divides, so zeros are no
   * trouble.
   */
  private static Value productOfOthers(Value rows, Value ids) {
    Value order = ids.unary(OpCode.ARGSORT);
    Value sortedRows = rows.take(order, 0);
    Value sortedIds = ids.take(order, 0);
    Value others =
        productBefore(sortedRows, sortedIds)
            .times(productBefore(sortedRows.flip(0), sortedIds.flip(0)).flip(0));
    return others.take(order.unary(OpCode.ARGSORT), 0);
  }

  private static Value productBefore(Value rows, Value ids) {
    Value one = rows.constant(1);
    Value running = scan(OpCode.MULTIPLY, rows, ids).slice(0, 0, ids.size() - 1, 1);
    return sameAsBefore(ids, 1).select(running, one).pad(new long[] {1, 0}, rows.dims(), one);
  }

  private static int rounds(long count) {
    return Long.SIZE - Long.numberOfLeadingZeros(count - 1);
  }
}
