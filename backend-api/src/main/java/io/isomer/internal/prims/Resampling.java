package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.Interpolation;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.function.LongFunction;

/**
 * The interpolation weights that resize one axis.
 *
 * @param indices for each output index, a row of int64 input indices
 * @param weights their float64 weights
 */
public record Resampling(Value indices, Value weights) {
  /**
   * With pixels at their centres. To antialias, the kernel widens with the old pixels that a new
   * one covers.
   */
  public static Resampling of(
      OpContext context, long length, long count, Interpolation kernel, boolean antialias) {
    double ratio = (double) length / (double) count;
    double widening = antialias ? Math.max(1, ratio) : 1;
    double radius = radius(kernel) * widening;
    long taps = Math.min(length, (long) Math.ceil(2 * radius));
    Value centres =
        Constants.iota(context, 0, count)
            .cast(DType.FLOAT64)
            .plus(0.5)
            .times(ratio)
            .plus(-0.5)
            .withAxis(1);
    Value indices =
        centres
            .plus(1 - radius)
            .unary(OpCode.FLOOR)
            .cast(DType.INT64)
            .clamped(0, length - taps)
            .plus(Constants.iota(context, 0, taps));
    return new Resampling(
        indices,
        normalizedKernel(centres.minus(indices.cast(DType.FLOAT64)).dividedBy(widening), kernel));
  }

  private static int radius(Interpolation kernel) {
    return switch (kernel) {
      case NEAREST, BILINEAR -> 1;
      case BICUBIC -> 2;
      case LANCZOS3 -> 3;
      case LANCZOS5 -> 5;
    };
  }

  /** The kernel at these distances, scaled so that each row adds up to 1, or else is 0. */
  public static Value normalizedKernel(Value distances, Interpolation kernel) {
    Value x = distances.abs();
    int radius = radius(kernel);
    Value curve =
        switch (kernel) {
          case NEAREST, BILINEAR -> x.negative().plus(1);
          case BICUBIC ->
              x.isLess(1)
                  .select(
                      x.times(1.5).plus(-2.5).times(x).times(x).plus(1),
                      x.times(-0.5).plus(2.5).times(x).plus(-4).times(x).plus(2));
          case LANCZOS3, LANCZOS5 -> {
            Value centre = x.isLess(1e-8);
            Value angle = x.unless(centre, 1).times(Math.PI);
            yield angle
                .sin()
                .times(angle.dividedBy(radius).sin())
                .times(radius)
                .dividedBy(angle.times(angle))
                .unless(centre, 1);
          }
        };
    Value raw = curve.onlyWhere(x.isLess(radius));
    Value total = raw.sum(-1).withAxis(-1);
    Value none = total.abs().isLess(1e-4);
    return raw.dividedBy(total.unless(none, 1)).unless(none, 0);
  }

  /** A tap at a time, so that nothing is larger than the result. */
  public Value along(Value x, int axis) {
    return overTaps(
        x, tap -> x.take(indices.part(1, tap, 1).flatten(), axis).times(weight(tap, x, axis)));
  }

  private Value back(Value g, int axis, long length) {
    Value rows = g.moveAxis(axis, 0);
    Value flat = rows.reshape(rows.dim(0), rows.size() / rows.dim(0));
    return overTaps(
            g,
            tap ->
                Segments.reduce(
                    OpCode.SUM,
                    flat.times(weight(tap, flat, 0)),
                    indices.part(1, tap, 1).flatten(),
                    length))
        .reshape(Shapes.splice(rows.dims(), 0, 1, length))
        .moveAxis(0, axis);
  }

  private Value overTaps(Value x, LongFunction<Value> term) {
    return x.context()
        .fold(
            x.context().nested(() -> term.apply(0)),
            1,
            indices.dim(1),
            (sum, tap) -> sum.plus(term.apply(tap)));
  }

  private Value weight(long tap, Value x, int axis) {
    return weights
        .part(1, tap, 1)
        .cast(x.dtype())
        .reshape(
            Shapes.splice(Shapes.withRank(new long[0], x.rank() - axis), 0, 1, indices.dim(0)));
  }

  static OpDefinition definition() {
    return define(
        ACCUMULATES,
        ResultTypes.GIVEN,
        Resampling::resize,
        vjp(NOTHING, Resampling::resizeVjp),
        b -> b.mergedImages(0));
  }

  private static Value resize(Operation op, Value[] inputs) {
    OpContext context = inputs[0].context();
    Value rows = context.nested(() -> bilinear(context, op, 1).along(inputs[0], 1));
    return bilinear(context, op, 2).along(rows, 2);
  }

  private static Value resizeVjp(VjpContext s, int input) {
    OpContext context = s.context();
    Value rows =
        context.nested(() -> bilinear(context, s.operation, 1).back(s.g(), 1, s.dims(0)[1]));
    return bilinear(context, s.operation, 2).back(rows, 2, s.dims(0)[2]);
  }

  private static Resampling bilinear(OpContext context, Operation op, int axis) {
    return of(context, op.input(0).dim(axis), op.result().dim(axis), Interpolation.BILINEAR, false);
  }
}
