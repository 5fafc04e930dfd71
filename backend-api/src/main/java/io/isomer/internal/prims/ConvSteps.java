package io.isomer.internal.prims;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * Convolution and its two gradients: their fallbacks, as sums over the taps, and their own
 * gradients.
 */
final class ConvSteps {
  private final Taps taps;
  private final long count;
  private final long places;
  private final long groups;
  private final long channels;
  private final long filters;

  private ConvSteps(Operation step, TensorType input, TensorType kernel, TensorType output) {
    this.taps = new Taps(step, input, output);
    this.count = kernel.size(0, kernel.rank() - 2);
    this.places = output.size() / output.dim(-1);
    this.channels = kernel.dim(-2);
    this.groups = input.dim(-1) / channels;
    this.filters = kernel.dim(-1) / groups;
  }

  /** A matrix for each group, with a row for each place. */
  private Value byGroup(Value x) {
    return x.reshape(places, groups, x.size() / places / groups).transpose(1, 0, 2);
  }

  private Value weights(Value kernel, long tap) {
    return kernel
        .reshape(count, channels * groups * filters)
        .slice(0, tap, 1, 1)
        .reshape(channels, groups, filters)
        .transpose(1, 0, 2);
  }

  static Value conv(Operation step, Value[] inputs) {
    Value x = inputs[0];
    ConvSteps conv = new ConvSteps(step, x.type(), step.input(1), step.result());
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
    return total.transpose(1, 0, 2).reshape(step.result().dims());
  }

  static Value inputGradient(Operation step, Value[] inputs) {
    ConvSteps conv = new ConvSteps(step, step.result(), step.input(1), step.input(0));
    long[] seen = Shapes.splice(inputs[0].dims(), inputs[0].rank() - 1, 1, step.result().dim(-1));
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

  static Value kernelGradient(Operation step, Value[] inputs) {
    Value x = inputs[0];
    ConvSteps conv = new ConvSteps(step, x.type(), step.result(), step.input(1));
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
    return Value.concatenate(byTap, 0).reshape(step.result().dims());
  }

  // The three steps are the three slopes of one trilinear form, so each has the other two as
  // gradients.

  static Value gradientOfConv(VjpContext s, int input) {
    return input == 0
        ? s.run(OpCode.CONV_INPUT_GRADIENT, 0, s.g(), s.input(1))
        : s.run(OpCode.CONV_KERNEL_GRADIENT, 1, s.x(), s.g());
  }

  static Value gradientOfInputGradient(VjpContext s, int input) {
    return input == 0
        ? s.run(OpCode.CONV, 0, s.g(), s.input(1))
        : s.run(OpCode.CONV_KERNEL_GRADIENT, 1, s.g(), s.x());
  }

  static Value gradientOfKernelGradient(VjpContext s, int input) {
    return input == 0
        ? s.run(OpCode.CONV_INPUT_GRADIENT, 0, s.input(1), s.g())
        : s.run(OpCode.CONV, 1, s.x(), s.g());
  }
}
