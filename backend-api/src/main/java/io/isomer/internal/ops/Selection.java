package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.Span;
import io.isomer.internal.host.JavaData;
import io.isomer.internal.host.Reader;
import io.isomer.internal.prims.Blocks;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The elements that a key names: a strided cut, from which its tensors then pick. */
final class Selection {
  private final TensorType type;
  private final List<Object> parts;
  private final long[] starts;
  private final long[] steps;
  private final long[] counts;

  /** Of the cut, without the axes of integers, and with one axis for each tensor. */
  private final long[] dims;

  private final List<Picker> pickers = new ArrayList<>();

  /** A tensor of the key, with its first axis in the whole, and its axis in the cut. */
  private record Picker(Value key, int from, int axis) {}

  /** The parts name every axis. */
  Selection(TensorType type, List<Object> parts) {
    this.type = type;
    this.parts = parts;
    this.starts = new long[type.rank()];
    this.steps = Shapes.withRank(new long[0], type.rank());
    this.counts = type.dims();
    List<Long> kept = new ArrayList<>();
    int axis = 0;
    for (Object part : parts) {
      if (part instanceof Long index) {
        if (index < -type.dim(axis) || index >= type.dim(axis)) {
          throw invalid("index " + index + " is out of range for axis " + axis + " of " + type);
        }
        starts[axis] = index < 0 ? index + type.dim(axis) : index;
        counts[axis] = 1;
      } else if (part instanceof Span span) {
        long length = type.dim(axis);
        steps[axis] = Math.max(span.step(), -Long.MAX_VALUE);
        starts[axis] = end(span.start(), span, length, span.step() > 0 ? 0 : length - 1);
        long distance =
            (end(span.stop(), span, length, span.step() > 0 ? length : -1) - starts[axis])
                * Long.signum(span.step());
        counts[axis] = distance <= 0 ? 0 : (distance - 1) / Math.abs(steps[axis]) + 1;
        kept.add(counts[axis]);
      } else if (part instanceof Value tensor) {
        if (tensor.dtype() == DType.BOOL
            && !Arrays.equals(
                tensor.dims(), Arrays.copyOfRange(type.dims(), axis, axis + tensor.rank()))) {
          throw invalid(
              "the mask " + tensor.type() + " does not fit " + type + " from axis " + axis);
        }
        pickers.add(new Picker(tensor, axis, kept.size()));
        kept.add(type.size(axis, axis + Subscripts.axesOf(part)));
      } else {
        kept.add(1L);
      }
      axis += Subscripts.axesOf(part);
    }
    this.dims = kept.stream().mapToLong(Long::longValue).toArray();
  }

  private static long end(@Nullable Long given, Span span, long length, long decomposition) {
    if (span.step() == 0) {
      throw invalid("the step of a slice is zero");
    }
    long lowest = span.step() > 0 ? 0 : -1;
    return given == null
        ? decomposition
        : Math.max(lowest, Math.min(given < 0 ? given + length : given, length + lowest));
  }

  Value of(Value x) {
    return of(x, indices());
  }

  private Value of(Value x, List<Value> indices) {
    Value cut = x.slice(starts, steps, counts).reshape(dims);
    if (pickers.isEmpty()) {
      return cut;
    }
    int at = resultAxis();
    List<Integer> order = unpicked().boxed().collect(Collectors.toCollection(ArrayList::new));
    order.addAll(at, pickers.stream().map(Picker::axis).toList());
    Value moved = cut.transpose(order.stream().mapToInt(Integer::intValue).toArray());
    Value merged =
        moved.reshape(
            Shapes.splice(
                moved.dims(), at, pickers.size(), moved.type().size(at, at + pickers.size())));
    // An error names the user's dtype, also where x only numbers the elements.
    boolean direct = pickers.size() == 1 && x.dtype() == type.dtype();
    return Gathering.take(
        merged,
        direct ? indices.get(0) : positions(cut.type().withDtype(type.dtype()), indices),
        at);
  }

  private IntStream unpicked() {
    return IntStream.range(0, dims.length)
        .filter(axis -> pickers.stream().noneMatch(picker -> picker.axis == axis));
  }

  /** Where the tensors' axes stand in the result. */
  private int resultAxis() {
    return !pickers.isEmpty() && areTogether() ? pickers.get(0).axis : 0;
  }

  /**
   * As in NumPy, the tensors' axes go first if a slice stands between two of them or of the
   * integers.
   */
  private boolean areTogether() {
    IntSummaryStatistics positions =
        IntStream.range(0, parts.size())
            .filter(i -> parts.get(i) instanceof Long || parts.get(i) instanceof Value)
            .summaryStatistics();
    return positions.getMax() - positions.getMin() < positions.getCount();
  }

  /** One index into the picked axes, taken as one. */
  private Value positions(TensorType cut, List<Value> indices) {
    // Shapes are checked before values, so that compiled code throws the same error.
    Value positions =
        Constants.zeros(indices.get(0).context(), TensorType.of(DType.INT64, broadcast(indices)));
    for (int i = 0; i < indices.size(); i++) {
      int axis = pickers.get(i).axis;
      positions =
          positions.times(cut.dim(axis)).plus(Gathering.resolved(indices.get(i), cut, axis));
    }
    return positions;
  }

  private static long[] broadcast(List<Value> indices) {
    long[] shape = {};
    for (Value next : indices) {
      long[] both = Shapes.broadcast(shape, next.dims());
      if (both == null) {
        throw invalid(
            "the indices "
                + next.type()
                + " do not broadcast with the shape "
                + Arrays.toString(shape)
                + " of those before them");
      }
      shape = both;
    }
    return shape;
  }

  private List<Value> indices() {
    return pickers.stream().map(Selection::indices).toList();
  }

  private static Value indices(Picker picker) {
    if (picker.key.dtype() != DType.BOOL) {
      return picker.key;
    }
    boolean[] flags = new Reader(picker.key).booleans();
    return JavaData.of(
            picker.key.context(),
            IntStream.range(0, flags.length).filter(i -> flags[i]).toArray(),
            null)
        .make();
  }

  Value replace(Value x, Value given, Subscripts.BlockWriter writer) {
    OpContext context = x.context();
    Checks.castable(given.dtype(), x.dtype());
    Value value = given.cast(x.dtype());
    boolean strided =
        IntStream.range(0, steps.length).anyMatch(axis -> steps[axis] != 1 && counts[axis] > 1);
    if (!strided && pickers.isEmpty()) {
      return writer.write(
          x, Blocks.vector(context, starts), stretched(value, dims).reshape(counts));
    }
    if (!strided
        && Arrays.equals(counts, x.dims())
        && pickers.size() == 1
        && pickers.get(0).key.dtype() == DType.BOOL
        && value.size() == 1) {
      // This needs no read of the mask, so it can be compiled.
      Value mask = pickers.get(0).key;
      long[] aligned =
          Shapes.splice(
              Shapes.withRank(new long[0], x.rank()),
              pickers.get(0).from,
              mask.rank(),
              mask.dims());
      return mask.reshape(aligned).select(value.reshape(), x);
    }
    List<Value> indices = indices();
    long[] others = unpicked().mapToLong(axis -> dims[axis]).toArray();
    Value updates = stretched(value, Shapes.splice(others, resultAxis(), 0, broadcast(indices)));
    Value positions = of(Constants.iota(context, 0, type.size()).reshape(type.dims()), indices);
    return Scattering.scatterUpdate(
            x.flatten(), positions.reshape(positions.size(), 1), updates.flatten(), null)
        .reshape(x.dims());
  }

  /** As in NumPy, the value may have further leading axes of length 1. */
  private static Value stretched(Value value, long[] shape) {
    int extra = Math.max(0, value.rank() - shape.length);
    Value trimmed =
        value.type().size(0, extra) == 1
            ? value.reshape(Arrays.copyOfRange(value.dims(), extra, value.rank()))
            : value;
    Shapes.requireBroadcastsTo(trimmed.type(), TensorType.of(value.dtype(), shape));
    return trimmed.broadcastTo(shape);
  }
}
