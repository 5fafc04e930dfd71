package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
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
public final class LayoutRules {
  private static final int MOST_SECTIONS = 1 << 20;

  private LayoutRules() {}

  public static Value transpose(Value x) {
    return x.transpose(IntStream.range(0, x.rank()).map(axis -> x.rank() - 1 - axis).toArray());
  }

  public static Value transpose(Value x, int... axes) {
    if (required(axes, "axes").length != x.rank()) {
      throw invalid("the axes " + Arrays.toString(axes) + " do not name every axis of " + x.type());
    }
    return x.transpose(Shapes.distinctAxes(axes, x.rank()));
  }

  public static Value swapaxes(Value x, int axis1, int axis2) {
    return x.swapAxes(Shapes.axis(axis1, x.rank()), Shapes.axis(axis2, x.rank()));
  }

  public static Value expandDims(Value x, int... axis) {
    int rank = x.rank() + required(axis, "axis").length;
    if (rank > TensorType.MAX_RANK) {
      throw invalid("rank " + rank + " is above the limit of " + TensorType.MAX_RANK);
    }
    long[] dims = x.dims();
    for (int at : Shapes.axes(axis, rank)) {
      dims = Shapes.splice(dims, at, 0, 1);
    }
    return x.reshape(dims);
  }

  public static Value squeeze(Value x) {
    return x.reshape(Arrays.stream(x.dims()).filter(dim -> dim != 1).toArray());
  }

  public static Value squeeze(Value x, int... axis) {
    int[] axes = Shapes.axes(required(axis, "axis"), x.rank());
    for (int at : axes) {
      if (x.dim(at) != 1) {
        throw invalid("axis " + at + " of " + x.type() + " does not have length 1");
      }
    }
    return x.reshape(Shapes.reduced(x.dims(), axes, false));
  }

  public static Value broadcastTo(Value x, long... shape) {
    return broadcast(x, required(shape, "shape"));
  }

  public static Value broadcastTo(Value x, Shape shape) {
    return broadcast(x, Shapes.dims(shape));
  }

  private static Value broadcast(Value x, long[] dims) {
    TensorType result = TensorType.of(x.dtype(), dims);
    Shapes.requireBroadcastsTo(x.type(), result);
    return x.broadcastTo(result.dims());
  }

  public static Value concatenate(List<Value> parts, int axis) {
    requireSome(parts);
    Value first = parts.get(0);
    int at = Shapes.axis(axis, first.rank());
    long length = 0;
    for (Value part : parts) {
      if (part.rank() != first.rank()
          || !Arrays.equals(
              Shapes.splice(part.dims(), at, 1), Shapes.splice(first.dims(), at, 1))) {
        throw invalid(first.type() + " and " + part.type() + " differ outside axis " + at);
      }
      length = Shapes.sum(length, part.dim(at));
    }
    DType dtype = joinedType(parts, Shapes.splice(first.dims(), at, 1, length));
    return Value.concatenate(parts.stream().map(part -> part.cast(dtype)).toList(), at);
  }

  public static Value stack(List<Value> parts, int axis) {
    requireSome(parts);
    Value first = parts.get(0);
    int at = Shapes.axis(axis, first.rank() + 1);
    for (Value part : parts) {
      if (!part.type().hasShapeOf(first.type())) {
        throw invalid(first.type() + " and " + part.type() + " differ in shape");
      }
    }
    DType dtype = joinedType(parts, Shapes.splice(first.dims(), at, 0, parts.size()));
    long[] dims = Shapes.splice(first.dims(), at, 0, 1);
    return Value.concatenate(
        parts.stream().map(part -> part.cast(dtype).reshape(dims)).toList(), at);
  }

  private static void requireSome(List<Value> parts) {
    if (parts.isEmpty()) {
      throw invalid("needs at least one tensor");
    }
  }

  private static DType joinedType(List<Value> parts, long[] dims) {
    // Floats come first: uint64 and int8 need float64 only where there is no other float.
    DType dtype =
        parts.stream()
            .map(Value::dtype)
            .sorted(Comparator.comparing(DType::isInteger))
            .reduce(Promotion::of)
            .orElseThrow();
    return parts.get(0).context().withinLimit(TensorType.of(dtype, dims)).dtype();
  }

  public static List<Value> split(Value x, int sections, int axis) {
    return cut(
        x,
        axis,
        length -> {
          requireSections(sections);
          if (length % sections != 0) {
            throw invalid(
                "an axis of " + length + " does not divide into " + sections + " equal sections");
          }
          return LongStream.range(1, sections).map(i -> i * (length / sections)).toArray();
        });
  }

  public static List<Value> split(Value x, long[] indices, int axis) {
    return cut(
        x,
        axis,
        length -> {
          if (required(indices, "indices").length >= MOST_SECTIONS) {
            throw invalid(
                indices.length + " indices make more than " + MOST_SECTIONS + " sections");
          }
          return Arrays.stream(indices)
              .map(i -> i < 0 ? Math.max(0, i + length) : Math.min(i, length))
              .toArray();
        });
  }

  private static List<Value> cut(Value value, int axis, LongFunction<long[]> cutsOf) {
    int at = Shapes.axis(axis, value.rank());
    long[] cuts = cutsOf.apply(value.dim(at));
    List<Value> parts = new ArrayList<>();
    for (int i = 0; i <= cuts.length; i++) {
      long start = i == 0 ? 0 : cuts[i - 1];
      long end = i == cuts.length ? value.dim(at) : cuts[i];
      parts.add(value.slice(at, start, Math.max(0, end - start), 1));
    }
    return parts;
  }

  public static Value tile(Value x, long... repeats) {
    long[] times = Shapes.withRank(required(repeats, "repeats"), x.rank());
    if (Arrays.stream(times).anyMatch(count -> count < 0)) {
      throw invalid("the repeats " + Arrays.toString(repeats) + " must not be negative");
    }
    long[] dims = Shapes.withRank(x.dims(), times.length);
    TensorType result =
        x.context()
            .withinLimit(
                TensorType.of(
                    x.dtype(),
                    IntStream.range(0, dims.length)
                        .mapToLong(i -> Shapes.product(dims[i], times[i]))
                        .toArray()));
    return result.size() == x.size()
        ? x.reshape(result.dims())
        : x.context().run(OpCode.TILE, result, OpContext.NONE, x.reshape(dims));
  }

  public static Value flip(Value x) {
    return x.flip(Shapes.axes(null, x.rank()));
  }

  public static Value flip(Value x, int... axis) {
    return x.flip(Shapes.axes(required(axis, "axis"), x.rank()));
  }

  public static Value pad(
      Value x, long[][] padWidth, PadMode mode, @Nullable Object constantValues) {
    return Pads.pad(x, required(padWidth, "pad_width"), required(mode, "mode"), constantValues);
  }

  public static Value tril(Value x, long k) {
    return triangle(x, k, true);
  }

  public static Value triu(Value x, long k) {
    return triangle(x, k, false);
  }

  private static Value triangle(Value x, long k, boolean lower) {
    if (x.rank() == 0) {
      throw invalid("needs a matrix, not " + x.type());
    }
    OpContext context = x.context();
    long rows = x.dim(x.rank() == 1 ? -1 : -2);
    TensorType result =
        context.withinLimit(x.rank() == 1 ? TensorType.of(x.dtype(), rows, rows) : x.type());
    if (result.size() == 0) {
      return Constants.zeros(context, result);
    }
    Value mask =
        CreationRules.diagonalMask(
            context, rows, x.dim(-1), k, lower ? OpCode.LESS_EQUAL : OpCode.LESS);
    Value zero = Constants.zeros(context, TensorType.of(x.dtype()));
    return lower ? mask.select(x, zero) : mask.select(zero, x);
  }

  static void requireSections(int sections) {
    if (sections < 1 || sections > MOST_SECTIONS) {
      throw invalid(
          "the number of sections is " + sections + ", but must be from 1 to " + MOST_SECTIONS);
    }
  }
}
