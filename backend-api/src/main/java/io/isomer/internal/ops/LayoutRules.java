package io.isomer.internal.ops;

import static io.isomer.internal.rules.Checks.refuse;
import static io.isomer.internal.rules.Checks.required;

import io.isomer.DType;
import io.isomer.LayoutOps;
import io.isomer.PadMode;
import io.isomer.Tensor;
import io.isomer.internal.rules.Promotion;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The rules of the operations that rearrange whole tensors. */
interface LayoutRules extends LayoutOps, Dispatcher {
  int MOST_SECTIONS = 1 << 20;

  @Override
  default Tensor transpose(Tensor x) {
    return call(
        "transpose",
        x,
        value ->
            value.transpose(
                IntStream.range(0, value.rank()).map(axis -> value.rank() - 1 - axis).toArray()));
  }

  @Override
  default Tensor transpose(Tensor x, int... axes) {
    return call(
        "transpose",
        x,
        value -> {
          if (required(axes, "axes").length != value.rank()) {
            throw refuse(
                "the axes " + Arrays.toString(axes) + " do not name every axis of " + value.type());
          }
          return value.transpose(Shapes.distinctAxes(axes, value.rank()));
        });
  }

  @Override
  default Tensor expandDims(Tensor x, int... axis) {
    return call(
        "expand_dims",
        x,
        value -> {
          int rank = value.rank() + required(axis, "axis").length;
          if (rank > TensorType.MAX_RANK) {
            throw refuse("rank " + rank + " is above the limit of " + TensorType.MAX_RANK);
          }
          long[] dims = value.dims();
          for (int at : Shapes.axes(axis, rank)) {
            dims = Shapes.splice(dims, at, 0, 1);
          }
          return value.reshape(dims);
        });
  }

  @Override
  default Tensor squeeze(Tensor x) {
    return call(
        "squeeze",
        x,
        value -> value.reshape(Arrays.stream(value.dims()).filter(dim -> dim != 1).toArray()));
  }

  @Override
  default Tensor squeeze(Tensor x, int... axis) {
    return call(
        "squeeze",
        x,
        value -> {
          int[] axes = Shapes.axes(required(axis, "axis"), value.rank());
          for (int at : axes) {
            if (value.dim(at) != 1) {
              throw refuse("axis " + at + " of " + value.type() + " does not have length 1");
            }
          }
          return value.reshape(Shapes.reduced(value.dims(), axes, false));
        });
  }

  @Override
  default Tensor broadcastTo(Tensor x, long... shape) {
    return call("broadcast_to", x, value -> broadcast(value, required(shape, "shape")));
  }

  @Override
  default Tensor broadcastTo(Tensor x, Shape shape) {
    return call("broadcast_to", x, value -> broadcast(value, Shapes.dims(shape)));
  }

  private static Value broadcast(Value x, long[] dims) {
    TensorType result = TensorType.of(x.dtype(), dims);
    Shapes.requireBroadcastsTo(x.type(), result);
    return x.broadcastTo(result.dims());
  }

  @Override
  default Tensor concatenate(List<Tensor> xs, int axis) {
    return call(
        "concatenate",
        frame -> {
          List<Value> parts = useAll(frame, xs);
          Value first = parts.get(0);
          int at = Shapes.axis(axis, first.rank());
          long length = 0;
          for (Value part : parts) {
            if (part.rank() != first.rank()
                || !Arrays.equals(
                    Shapes.splice(part.dims(), at, 1), Shapes.splice(first.dims(), at, 1))) {
              throw refuse(first.type() + " and " + part.type() + " differ outside axis " + at);
            }
            length = Shapes.sum(length, part.dim(at));
          }
          DType dtype = joinedType(parts, Shapes.splice(first.dims(), at, 1, length));
          return Value.concatenate(parts.stream().map(part -> part.cast(dtype)).toList(), at);
        });
  }

  @Override
  default Tensor stack(List<Tensor> x, int axis) {
    return call(
        "stack",
        frame -> {
          List<Value> parts = useAll(frame, x);
          Value first = parts.get(0);
          int at = Shapes.axis(axis, first.rank() + 1);
          for (Value part : parts) {
            if (!part.type().hasShapeOf(first.type())) {
              throw refuse(first.type() + " and " + part.type() + " differ in shape");
            }
          }
          DType dtype = joinedType(parts, Shapes.splice(first.dims(), at, 0, parts.size()));
          long[] dims = Shapes.splice(first.dims(), at, 0, 1);
          return Value.concatenate(
              parts.stream().map(part -> part.cast(dtype).reshape(dims)).toList(), at);
        });
  }

  private static List<Value> useAll(Frame frame, List<Tensor> tensors) {
    List<Value> values =
        required(tensors, "the list").stream()
            .map(tensor -> frame.use(tensor, "a tensor of the list"))
            .toList();
    if (values.isEmpty()) {
      throw refuse("needs at least one tensor");
    }
    return values;
  }

  private static DType joinedType(List<Value> parts, long[] dims) {
    // Floats come first: uint64 and int8 need float64 only where there is no other float.
    DType dtype =
        parts.stream()
            .map(Value::dtype)
            .sorted(Comparator.comparing(DType::isInteger))
            .reduce(Promotion::of)
            .orElseThrow();
    return parts.get(0).frame().withinLimit(TensorType.of(dtype, dims)).dtype();
  }

  @Override
  default List<Tensor> split(Tensor x, int sections, int axis) {
    return cut(
        x,
        axis,
        length -> {
          if (sections < 1 || sections > MOST_SECTIONS) {
            throw refuse(
                "the number of sections is "
                    + sections
                    + ", but must be from 1 to "
                    + MOST_SECTIONS);
          }
          if (length % sections != 0) {
            throw refuse(
                "an axis of " + length + " does not divide into " + sections + " equal sections");
          }
          return LongStream.range(1, sections).map(i -> i * (length / sections)).toArray();
        });
  }

  @Override
  default List<Tensor> split(Tensor x, long[] indices, int axis) {
    return cut(
        x,
        axis,
        length -> {
          if (required(indices, "indices").length >= MOST_SECTIONS) {
            throw refuse(indices.length + " indices make more than " + MOST_SECTIONS + " sections");
          }
          return Arrays.stream(indices)
              .map(i -> i < 0 ? Math.max(0, i + length) : Math.min(i, length))
              .toArray();
        });
  }

  private List<Tensor> cut(Tensor x, int axis, LongFunction<long[]> cutsOf) {
    return inFrame(
        "split",
        frame -> {
          Value value = frame.use(x, "x");
          int at = Shapes.axis(axis, value.rank());
          long[] cuts = cutsOf.apply(value.dim(at));
          List<Value> parts = new ArrayList<>();
          for (int i = 0; i <= cuts.length; i++) {
            long start = i == 0 ? 0 : cuts[i - 1];
            long end = i == cuts.length ? value.dim(at) : cuts[i];
            parts.add(value.slice(at, start, Math.max(0, end - start), 1));
          }
          return frame.results(parts);
        });
  }

  @Override
  default Tensor tile(Tensor x, long... repeats) {
    return call(
        "tile",
        x,
        value -> {
          long[] times = Shapes.withRank(required(repeats, "repeats"), value.rank());
          if (Arrays.stream(times).anyMatch(count -> count < 0)) {
            throw refuse("the repeats " + Arrays.toString(repeats) + " must not be negative");
          }
          long[] dims = Shapes.withRank(value.dims(), times.length);
          TensorType result =
              value
                  .frame()
                  .withinLimit(
                      TensorType.of(
                          value.dtype(),
                          IntStream.range(0, dims.length)
                              .mapToLong(i -> Shapes.product(dims[i], times[i]))
                              .toArray()));
          return result.size() == value.size()
              ? value.reshape(result.dims())
              : value.frame().run(OpCode.TILE, result, Frame.NONE, value.reshape(dims));
        });
  }

  @Override
  default Tensor flip(Tensor x) {
    return call("flip", x, value -> value.flip(Shapes.axes(null, value.rank())));
  }

  @Override
  default Tensor flip(Tensor x, int... axis) {
    return call("flip", x, value -> value.flip(Shapes.axes(required(axis, "axis"), value.rank())));
  }

  @Override
  default Tensor pad(Tensor x, long[][] padWidth, PadMode mode, @Nullable Object constantValues) {
    return call(
        "pad",
        x,
        value ->
            Pads.pad(
                value, required(padWidth, "pad_width"), required(mode, "mode"), constantValues));
  }

  @Override
  default Tensor tril(Tensor x, long k) {
    return call("tril", x, value -> triangle(value, k, true));
  }

  @Override
  default Tensor triu(Tensor x, long k) {
    return call("triu", x, value -> triangle(value, k, false));
  }

  private static Value triangle(Value x, long k, boolean lower) {
    if (x.rank() == 0) {
      throw refuse("needs a matrix, not " + x.type());
    }
    Frame frame = x.frame();
    long rows = x.dim(x.rank() == 1 ? -1 : -2);
    TensorType result =
        frame.withinLimit(x.rank() == 1 ? TensorType.of(x.dtype(), rows, rows) : x.type());
    if (result.size() == 0) {
      return frame.zeros(result);
    }
    Value mask =
        CreationRules.diagonalMask(
            frame, rows, x.dim(-1), k, lower ? OpCode.LESS_EQUAL : OpCode.LESS);
    Value zero = frame.zeros(TensorType.of(x.dtype()));
    return lower ? mask.select(x, zero) : mask.select(zero, x);
  }
}
