package io.isomer.internal.compose;

import io.isomer.DType;
import io.isomer.internal.rules.Literals;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;

/** Rewrites a step that the engine declined as other steps, each of which is offered in turn. */
public final class Fallbacks {
  private static final double ERFC_TAIL = 1.5;

  private Fallbacks() {}

  public static Value compose(Frame frame, Operation step, Value[] inputs) {
    return switch (step.code()) {
      case RESHAPE,
          VIEW,
          FILL,
          TRANSPOSE,
          BROADCAST,
          CONCATENATE,
          SLICE,
          TAKE,
          TAKE_ALONG_AXIS,
          WHERE ->
          throw unsupported(frame, step);
      case RANGE -> range(frame, step);
      case TRANSFER -> frame.copyThroughHost(inputs[0]);
      case PAD -> pad(step, inputs[0], inputs[1]);
      case TILE -> tile(inputs[0], step.result());
      case NOT_EQUAL -> inputs[0].isEqual(inputs[1]).map(OpCode.NOT);
      case NOT ->
          inputs[0].zip(
              OpCode.XOR,
              inputs[0].constant(
                  step.dtype().isUnsignedInteger() ? Literals.highest(step.dtype()) : -1));
      default -> compute(frame, step, inputs);
    };
  }

  static UnsupportedOperationException unsupported(Frame frame, Operation step) {
    return new UnsupportedOperationException(
        "backend " + frame.backendName() + " does not support " + step);
  }

  private static Value compute(Frame frame, Operation step, Value[] inputs) {
    DType dtype = step.dtype();
    if (dtype.isComplex() || step.result().dtype().isComplex()) {
      return ComplexFallbacks.compose(step, inputs);
    }
    if (step.code() != OpCode.CAST && (dtype.isHalf() || dtype == DType.BOOL)) {
      return widened(frame, step, inputs);
    }
    Value x = inputs[0];
    if (LongSums.covers(step)) {
      switch (step.code()) {
        case SUM -> {
          return LongSums.sum(step, x);
        }
        case CUMSUM -> {
          return LongSums.cumsum(x, step.axis());
        }
        case AVERAGE_POOL -> {
          return LongSums.averagePool(step, x);
        }
        default -> {}
      }
    }
    return switch (step.code()) {
      case ERFC -> erfc(x);
      case CEIL -> x.negative().map(OpCode.FLOOR).negative();
      case SIGN -> sign(x);
      case RSQRT -> x.constant(1).over(x.map(OpCode.SQRT));
      case SIGMOID -> sigmoid(x);
      case RELU -> x.zip(OpCode.MAXIMUM, x.constant(0));
      case IS_NAN -> x.zip(OpCode.NOT_EQUAL, x, DType.BOOL);
      case IS_INF -> x.map(OpCode.ABS).isEqual(Double.POSITIVE_INFINITY);
      case IS_FINITE -> x.map(OpCode.ABS).isLess(Double.POSITIVE_INFINITY);
      case MEAN ->
          frame
              .run(OpCode.SUM, step.result(), step.attributes(), x)
              .over(x.constant(x.size() / step.result().size()));
      case TOP_K -> topK(x, step.result().dim(-1));
      case SOFTMAX, LOG_SOFTMAX -> softmax(step, x);
      case CONV -> WindowFallbacks.conv(step, x, inputs[1]);
      case MAX_POOL, AVERAGE_POOL -> WindowFallbacks.pool(step, x);
      default -> throw unsupported(frame, step);
    };
  }

  /** Halves compute as float32 and bools as integers; the cast back is the only rounding. */
  private static Value widened(Frame frame, Operation step, Value[] inputs) {
    DType narrow = step.dtype();
    DType wide =
        narrow.isHalf() ? DType.FLOAT32 : step.code() == OpCode.MATMUL ? DType.INT32 : DType.UINT8;
    Value[] wider = new Value[inputs.length];
    Arrays.setAll(
        wider,
        i -> wide == DType.UINT8 ? inputs[i].view(wide, inputs[i].dims()) : inputs[i].cast(wide));
    DType result = step.result().dtype();
    boolean compares =
        step.code() == OpCode.EQUAL
            || step.code() == OpCode.LESS
            || step.code() == OpCode.LESS_EQUAL;
    TensorType type = result == narrow && !compares ? step.result().withDtype(wide) : step.result();
    return frame.run(step.code(), type, step.attributes(), wider).cast(result);
  }

  private static Value range(Frame frame, Operation step) {
    DType exact =
        step.attributes() instanceof Attributes.IntegerRange ? DType.INT64 : DType.FLOAT64;
    if (step.dtype() == exact) {
      throw unsupported(frame, step);
    }
    return frame
        .run(OpCode.RANGE, step.result().withDtype(exact), step.attributes())
        .cast(step.dtype());
  }

  private static Value pad(Operation step, Value x, Value filler) {
    List<Long> offsets = step.attributes(Attributes.Offsets.class).before();
    return x.frame()
        .fold(
            x,
            0,
            x.rank(),
            (padded, index) -> {
              int axis = index.intValue();
              long before = offsets.get(axis);
              long after = step.result().dim(axis) - before - x.dim(axis);
              if (before + after == 0) {
                return padded;
              }
              Value head = filler.broadcastTo(Shapes.splice(padded.dims(), axis, 1, before));
              Value tail = filler.broadcastTo(Shapes.splice(padded.dims(), axis, 1, after));
              return Value.concatenate(List.of(head, padded, tail), axis);
            });
  }

  private static Value tile(Value x, TensorType result) {
    Value flat =
        x.frame()
            .fold(
                x,
                0,
                x.rank(),
                (tiled, index) -> {
                  int axis = x.rank() - 1 - index.intValue();
                  long repeats = result.dim(axis) / x.dim(axis);
                  long outer = x.type().size(0, axis);
                  long inner = tiled.size() / outer;
                  return repeats == 1
                      ? tiled
                      : tiled.reshape(outer, 1, inner).broadcastTo(outer, repeats, inner);
                });
    return flat.reshape(result.dims());
  }

  private static Value sign(Value x) {
    Value atMostOne = x.constant(0).isLess(x).select(x.constant(1), x);
    return x.dtype().isUnsignedInteger()
        ? atMostOne
        : x.isLess(0).select(x.constant(-1), atMostOne);
  }

  /** Exponentiates only what is not positive, so that nothing overflows. */
  private static Value sigmoid(Value x) {
    Value small = x.map(OpCode.ABS).negative().map(OpCode.EXP);
    return x.isLess(0).select(small, x.constant(1)).over(small.plus(1));
  }

  /** A stable ascending sort of the reversed axis, read backwards, is a stable descending one. */
  private static Value topK(Value x, long k) {
    int axis = x.rank() - 1;
    long last = x.dim(axis) - 1;
    Value reversed = x.flip(axis).map(OpCode.ARGSORT, DType.INT32).slice(axis, last, k, -1);
    return reversed.constant(last).minus(reversed);
  }

  private static Value softmax(Operation step, Value x) {
    int[] axes = step.axes();
    Value shifted = x.minus(x.reduce(OpCode.MAX, axes, true));
    Value powers = shifted.map(OpCode.EXP);
    Value total = powers.reduce(OpCode.SUM, axes, true);
    return step.code() == OpCode.SOFTMAX
        ? powers.over(total)
        : shifted.minus(total.map(OpCode.LOG));
  }

  /** Where 1 - erf would cancel, Laplace's continued fraction takes over. */
  private static Value erfc(Value x) {
    Value far = x.zip(OpCode.MAXIMUM, x.constant(ERFC_TAIL));
    int terms = x.dtype() == DType.FLOAT64 ? 90 : 24;
    Value fraction =
        x.frame()
            .fold(far, 0, terms, (below, i) -> far.plus(x.constant((terms - i) / 2.0).over(below)));
    Value tail = far.times(far).negative().map(OpCode.EXP).over(fraction.times(Math.sqrt(Math.PI)));
    return x.isLess(ERFC_TAIL).select(x.constant(1).minus(x.map(OpCode.ERF)), tail);
  }
}
