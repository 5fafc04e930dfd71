package io.isomer.internal.compile;

import io.isomer.internal.prims.Definitions;
import io.isomer.internal.prims.OpDefinition;
import io.isomer.internal.prims.Segments;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** For each step, the steps that do its work for a whole batch. */
final class BatchedSteps {
  private final OpContext context;
  private final Operation step;
  private final List<Batched> in;
  private final long count;
  private final TensorType result;

  BatchedSteps(OpContext context, Operation step, List<Batched> in, long count) {
    this.context = context;
    this.step = step;
    this.in = in;
    this.count = count;
    this.result =
        context.withinLimit(
            TensorType.of(step.result().dtype(), Shapes.splice(step.result().dims(), 0, 0, count)));
  }

  /** Null if the step must be batched by way of its fallback. */
  @Nullable Value run() {
    boolean onlyFirst = in.stream().skip(1).noneMatch(Batched::varies);
    int rank = step.result().rank();
    return switch (step.code()) {
      case RESHAPE -> first().reshape(result.dims());
      case BROADCAST -> in.get(0).aligned(rank).broadcastTo(result.dims());
      case TRANSPOSE ->
          first()
              .transpose(
                  IntStream.concat(
                          IntStream.of(0), Arrays.stream(step.axes()).map(axis -> axis + 1))
                      .toArray());
      case SLICE ->
          whole(
              new Attributes.Strided(
                  led(0, step.attributes(Attributes.Strided.class).starts()),
                  led(1, step.attributes(Attributes.Strided.class).steps())));
      case PAD ->
          onlyFirst
              ? withFirst(
                  new Attributes.Offsets(
                      led(0, step.attributes(Attributes.Offsets.class).before())))
              : null;
      case TAKE, GATHER -> onlyFirst ? withFirst(new Attributes.Axis(step.axis() + 1)) : take();
      case CONV, CONV_INPUT_GRADIENT -> onlyFirst ? merged(List.of(in.get(1).value())) : null;
      case MAX_POOL, MAX_POOL_GRADIENT, AVERAGE_POOL, AVERAGE_POOL_GRADIENT, RESIZE ->
          merged(List.of());
      case SCATTER -> scatter();
      case CONV_KERNEL_GRADIENT, THREEFRY, UPDATE -> null;
      case VIEW, TILE, ARGSORT, TOP_K -> whole(step.attributes());
      default ->
          step.attributes() instanceof Attributes.Axis
              ? whole(new Attributes.Axis(step.axis() + 1))
              : step.attributes() instanceof Attributes.Axes
                  ? whole(Value.axes(Arrays.stream(step.axes()).map(axis -> axis + 1).toArray()))
                  : Definitions.of(step.code()).kind() == OpDefinition.Kind.DENSE
                      ? whole(step.attributes())
                      : context.run(
                          step.code(),
                          result,
                          step.attributes(),
                          in.stream().map(each -> each.aligned(rank)).toArray(Value[]::new));
    };
  }

  private Value first() {
    return in.get(0).value();
  }

  private static List<Long> led(long first, List<Long> rest) {
    return Lists.join(List.of(first), rest);
  }

  private Value whole(Attributes attributes) {
    return context.run(
        step.code(),
        result,
        attributes,
        in.stream().map(each -> each.forEach(count)).toArray(Value[]::new));
  }

  private Value withFirst(Attributes attributes) {
    return context.run(step.code(), result, attributes, first(), in.get(1).value());
  }

  /** For a step on images: those of all entries make one batch. */
  private Value merged(List<Value> shared) {
    List<Value> images =
        Lists.map(in.subList(0, in.size() - shared.size()), each -> each.forEach(count));
    Value[] inputs =
        Lists.join(Lists.map(images, each -> each.reshape(joined(each.dims()))), shared)
            .toArray(Value[]::new);
    return inputs[0]
        .shaped(step.code(), joined(result.dims()), step.attributes(), inputs)
        .reshape(result.dims());
  }

  private static long[] joined(long[] dims) {
    return Shapes.splice(dims, 0, 2, dims[0] * dims[1]);
  }

  /**
   * The tables of all entries make one, and each entry's indices are checked and then moved into
   * its own part.
   */
  private Value take() {
    int axis = step.axis();
    Value indices = in.get(1).value();
    if (!in.get(0).varies()) {
      return first().take(step.code(), indices, axis).moveAxis(axis, 0);
    }
    long length = step.input(0).dim(axis);
    Value own = Constants.counting(context, 0, length).take(step.code(), indices, 0);
    Value tables = first().moveAxis(0, axis);
    return tables
        .reshape(Shapes.splice(tables.dims(), axis, 2, count * length))
        .take(apart(own, length), axis)
        .moveAxis(axis, 0);
  }

  private Value scatter() {
    Value rows = in.get(0).forEach(count);
    Value ids = apart(in.get(1).forEach(count), step.result().dim(0)).flatten();
    return Segments.reduce(
            step.attributes(Attributes.Reduction.class).code(),
            rows.reshape(joined(rows.dims())),
            ids,
            count * step.result().dim(0))
        .reshape(result.dims());
  }

  private Value apart(Value indices, long length) {
    return indices.plus(
        new Batched(Constants.counting(context, 0, count).times(length), true)
            .aligned(indices.rank() - 1));
  }
}
