package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.OTHER_INPUT;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Convolution and its two gradients: their decompositions, as sums over the taps, and their own
 * gradients.
 */
final class Convolution {
  private final Taps taps;
  private final long count;
  private final long positions;
  private final long groups;
  private final long channels;
  private final long filters;

  private Convolution(Operation op, TensorType input, TensorType kernel, TensorType output) {
    this.taps = new Taps(op, input, output);
    this.count = kernel.size(0, kernel.rank() - 2);
    this.positions = output.size() / output.dim(-1);
    this.channels = kernel.dim(-2);
    this.groups = input.dim(-1) / channels;
    this.filters = kernel.dim(-1) / groups;
  }

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case CONV -> convolution(Convolution::conv, Convolution::convVjp, Convolution::batchImages);
      case CONV_INPUT_GRADIENT ->
          convolution(
              Convolution::inputGradient, Convolution::inputGradientVjp, Convolution::batchImages);
      case CONV_KERNEL_GRADIENT ->
          convolution(
              Convolution::kernelGradient,
              Convolution::kernelGradientVjp,
              Batcher.BY_DECOMPOSITION);
      default -> throw new AssertionError(code);
    };
  }

  private static OpDefinition convolution(
      OpDefinition.Decomposition decomposition, Vjp.PerInput rule, Batcher.Rule batching) {
    return define(ACCUMULATES, ResultTypes.GIVEN, decomposition, vjp(OTHER_INPUT, rule), batching);
  }

  private static @Nullable List<Value> batchImages(Batcher b) {
    return b.onlyFirstVaries() ? b.mergedImages(1) : null;
  }

  /** A matrix for each group, with a row for each position. */
  private Value byGroup(Value x) {
    return x.reshape(positions, groups, x.size() / positions / groups).transpose(1, 0, 2);
  }

  private Value weights(Value kernel, long tap) {
    return kernel
        .reshape(count, channels * groups * filters)
        .slice(0, tap, 1, 1)
        .reshape(channels, groups, filters)
        .transpose(1, 0, 2);
  }

  private static Value conv(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Convolution conv = new Convolution(op, x.type(), op.input(1), op.result());
    Value zero = x.constant(0);
    Value total =
        x.context()
            .fold(
                zero,
                0,
                conv.count,
                (partial, tap) ->
                    partial.plus(
                        conv.byGroup(conv.taps.read(x, conv.taps.position(tap), zero))
                            .matmul(conv.weights(inputs[1], tap))));
    return total.transpose(1, 0, 2).reshape(op.result().dims());
  }

  private static Value inputGradient(Operation op, Value[] inputs) {
    Convolution conv = new Convolution(op, op.result(), op.input(1), op.input(0));
    long[] seen = Shapes.splice(inputs[0].dims(), inputs[0].rank() - 1, 1, op.result().dim(-1));
    Value rows = conv.byGroup(inputs[0]);
    return conv.sentBack(
        0,
        0,
        tap ->
            rows.matmul(conv.weights(inputs[1], tap).transposed()).transpose(1, 0, 2).reshape(seen),
        inputs[1]);
  }

  /**
   * Sums over the taps from one axis on. The later axes are sent back first, while they are still
   * small.
   */
  private Value sentBack(int axis, long earlier, LongFunction<Value> atTap, Value kernel) {
    if (axis == taps.axes()) {
      return atTap.apply(earlier);
    }
    LongFunction<Value> term =
        position ->
            taps.write(
                sentBack(axis + 1, earlier * kernel.dim(axis) + position, atTap, kernel),
                axis,
                position);
    OpContext context = kernel.context();
    return context.fold(
        context.nested(() -> term.apply(0)),
        1,
        kernel.dim(axis),
        (partial, position) -> partial.plus(term.apply(position)));
  }

  private static Value kernelGradient(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Convolution conv = new Convolution(op, x.type(), op.result(), op.input(1));
    Value rows = conv.byGroup(inputs[1]);
    Value zero = x.constant(0);
    List<Value> byTap =
        LongStream.range(0, conv.count)
            .mapToObj(
                tap ->
                    x.context()
                        .nested(
                            () ->
                                conv.byGroup(conv.taps.read(x, conv.taps.position(tap), zero))
                                    .transposed()
                                    .matmul(rows)
                                    .transpose(1, 0, 2)))
            .toList();
    return Value.concatenate(byTap, 0).reshape(op.result().dims());
  }

  // The three ops are partial derivatives of one trilinear form, so the VJPs of each are the
  // others.

  private static Value convVjp(VjpContext s, int input) {
    return input == 0
        ? s.run(OpCode.CONV_INPUT_GRADIENT, 0, s.g(), s.input(1))
        : s.run(OpCode.CONV_KERNEL_GRADIENT, 1, s.x(), s.g());
  }

  private static Value inputGradientVjp(VjpContext s, int input) {
    return input == 0
        ? s.run(OpCode.CONV, 0, s.g(), s.input(1))
        : s.run(OpCode.CONV_KERNEL_GRADIENT, 1, s.g(), s.x());
  }

  private static Value kernelGradientVjp(VjpContext s, int input) {
    return input == 0
        ? s.run(OpCode.CONV_INPUT_GRADIENT, 0, s.input(1), s.g())
        : s.run(OpCode.CONV, 1, s.x(), s.g());
  }
}
