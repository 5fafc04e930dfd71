package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.Kind.DECIDES;
import static io.isomer.internal.prims.OpDefinition.Kind.SELECTS;
import static io.isomer.internal.prims.OpDefinition.NO_GRADIENT;
import static io.isomer.internal.prims.OpDefinition.PRIMITIVE;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.EVERYTHING;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ops that combine, search or sort the elements along some axes. */
final class ReductionPrims {
  private ReductionPrims() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case SUM ->
          reduction(
              ACCUMULATES,
              PRIMITIVE,
              vjp(NOTHING, (s, i) -> kept(s, s.g()).broadcastTo(s.dims(0))));
      case MEAN ->
          reduction(ACCUMULATES, ReductionPrims::mean, vjp(NOTHING, ReductionPrims::meanVjp));
      case PROD -> reduction(ACCUMULATES, PRIMITIVE, vjp(INPUTS, ReductionPrims::prodVjp));
      case MAX, MIN -> reduction(SELECTS, PRIMITIVE, vjp(EVERYTHING, ReductionPrims::extremeVjp));
      case ARGMAX, ARGMIN -> reduction(DECIDES, PRIMITIVE, NO_GRADIENT);
      case TOP_K -> reduction(DECIDES, ReductionPrims::topK, NO_GRADIENT);
      case CUMSUM ->
          define(
              ACCUMULATES,
              ResultTypes.LIKE_FIRST_INPUT,
              PRIMITIVE,
              vjp(NOTHING, ReductionPrims::cumsumVjp),
              Batcher::withLeadingAxis);
      case ARGSORT ->
          define(
              DECIDES,
              ResultTypes.broadcastAs(dtype -> DType.INT32),
              PRIMITIVE,
              NO_GRADIENT,
              Batcher::withLeadingAxis);
      default -> throw new AssertionError(code);
    };
  }

  /** Its result's shape says whether it keeps the reduced axes, or how many elements it takes. */
  private static OpDefinition reduction(
      OpDefinition.Kind kind,
      OpDefinition.@Nullable Decomposition decomposition,
      @Nullable Vjp vjp) {
    return define(kind, ResultTypes.GIVEN, decomposition, vjp, Batcher::withLeadingAxis);
  }

  private static Value mean(Operation op, Value[] inputs) {
    Value x = inputs[0];
    return x.context()
        .run(OpCode.SUM, op.result(), op.attributes(), x)
        .dividedBy(x.constant(x.size() / op.result().size()));
  }

  private static Value meanVjp(VjpContext s, int input) {
    return kept(s, s.g())
        .dividedBy(s.g().constant(s.operation.input(0).size() / s.g().size()))
        .broadcastTo(s.dims(0));
  }

  private static Value prodVjp(VjpContext s, int input) {
    int[] axes = s.operation.axes();
    Value x = s.x();
    int[] order =
        IntStream.concat(
                Arrays.stream(axes),
                IntStream.range(0, x.rank()).filter(axis -> Arrays.binarySearch(axes, axis) < 0))
            .toArray();
    Value factors = x.transpose(order);
    long products = s.g().size();
    return timesTheOthers(
            factors.reshape(x.size() / products, products), s.g().reshape(1, products))
        .reshape(factors.dims())
        .transpose(ShapePrims.inverse(order));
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

  /** Ties share evenly. */
  private static Value extremeVjp(VjpContext s, int input) {
    Value chosen = s.x().isEqual(kept(s, s.y()));
    Value ties = chosen.cast(s.g().dtype()).reduce(OpCode.SUM, s.operation.axes(), true);
    return kept(s, s.g()).dividedBy(ties).onlyWhere(chosen);
  }

  /** A stable ascending sort of the reversed axis, read backwards, is a stable descending one. */
  private static Value topK(Operation op, Value[] inputs) {
    Value x = inputs[0];
    long k = op.result().dim(-1);
    int axis = x.rank() - 1;
    long last = x.dim(axis) - 1;
    Value reversed = x.flip(axis).unary(OpCode.ARGSORT).slice(axis, last, k, -1);
    return reversed.constant(last).minus(reversed);
  }

  private static Value cumsumVjp(VjpContext s, int input) {
    int axis = s.operation.axis();
    return s.run(OpCode.CUMSUM, 0, s.g().flip(axis)).flip(axis);
  }

  /** A result or its cotangent, with the reduced axes as 1. */
  private static Value kept(VjpContext s, Value reduced) {
    int[] axes = s.operation.axes();
    // Leading axes come back by broadcasting.
    return reduced.rank() == s.operation.input(0).rank() || axes[axes.length - 1] == axes.length - 1
        ? reduced
        : reduced.reshape(Shapes.reduced(s.dims(0), axes, true));
  }
}
