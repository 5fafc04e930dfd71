package io.isomer.internal.prims;

import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One op of a function that {@code vectorizedMap} runs, with the usual ways to batch it. */
public final class Batcher {
  /** For an op that has no way to run on a batch but that of the ops it decomposes into. */
  static final Rule BY_DECOMPOSITION = batch -> null;

  final Operation op;
  final long count;
  private final OpContext context;
  private final List<Batched> inputs;

  /** Gives the results with a leading axis for the batch, or null to have the op decomposed. */
  @FunctionalInterface
  public interface Rule {
    @Nullable List<Value> apply(Batcher batch);
  }

  /** At least one input differs across the batch. */
  public Batcher(OpContext context, Operation op, List<Batched> inputs, long count) {
    this.context = context;
    this.op = op;
    this.inputs = inputs;
    this.count = count;
  }

  Batched input(int index) {
    return inputs.get(index);
  }

  Value first() {
    return inputs.get(0).value();
  }

  boolean onlyFirstVaries() {
    return inputs.stream().skip(1).noneMatch(Batched::varies);
  }

  /** The shape of the result, with the batch's axis. */
  long[] dims() {
    return batched(op.result()).dims();
  }

  private TensorType batched(TensorType type) {
    return context.withinLimit(
        TensorType.of(type.dtype(), Shapes.splice(type.dims(), 0, 0, count)));
  }

  /** The same op code, for results with the batch's axis. */
  List<Value> run(Attributes attributes, List<Value> operands) {
    List<TensorType> results = Lists.map(op.results(), this::batched);
    return count == 0
        ? Lists.map(results, type -> Constants.zeros(context, type))
        : context.run(
            new Operation(op.code(), Lists.map(operands, Value::type), results, attributes),
            operands.toArray(Value[]::new));
  }

  /** For an op whose inputs broadcast, so that those which the batch shares stay as they are. */
  List<Value> broadcasting() {
    return run(shiftedAxes(), Lists.map(inputs, each -> each.aligned(op.result().rank())));
  }

  /** For an op that works only on its last axes, or on those that its attributes name. */
  List<Value> withLeadingAxis() {
    return withLeadingAxis(shiftedAxes());
  }

  List<Value> withLeadingAxis(Attributes attributes) {
    return run(attributes, Lists.map(inputs, each -> each.forEach(count)));
  }

  /** For an op whose other inputs the batch shares. */
  List<Value> withFirst(Attributes attributes) {
    return run(attributes, Lists.map(inputs, Batched::value));
  }

  /** For an op on batches of images: those of all entries make one. Its last inputs are shared. */
  List<Value> mergedImages(int shared) {
    int images = inputs.size() - shared;
    List<Value> operands =
        Lists.join(
            Lists.map(inputs.subList(0, images), each -> merged(each.forEach(count))),
            Lists.map(Lists.from(inputs, images), Batched::value));
    return List.of(
        operands
            .get(0)
            .shaped(op.code(), merged(dims()), op.attributes(), operands.toArray(Value[]::new))
            .reshape(dims()));
  }

  static Value merged(Value x) {
    return x.reshape(merged(x.dims()));
  }

  private static long[] merged(long[] dims) {
    return Shapes.splice(dims, 0, 2, dims[0] * dims[1]);
  }

  /** Moves each entry's indices into its own part of an axis that all entries' parts make up. */
  Value offsetByEntry(Value indices, long length) {
    return indices.plus(
        new Batched(Constants.iota(context, 0, count).times(length), true)
            .aligned(indices.rank() - 1));
  }

  /** The op's attributes, with any axes that they name moved past the batch's. */
  Attributes shiftedAxes() {
    if (op.attributes() instanceof Attributes.Axis one) {
      return new Attributes.Axis(one.axis() + 1);
    }
    return op.attributes() instanceof Attributes.Axes many
        ? new Attributes.Axes(Lists.map(many.axes(), axis -> axis + 1))
        : op.attributes();
  }
}
