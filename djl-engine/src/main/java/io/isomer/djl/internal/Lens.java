package io.isomer.djl.internal;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One step from a value to a view of it, and the way back for what is written to the view. */
sealed interface Lens {
  Tensor get(Backend k, Tensor whole);

  /** The whole, with this part of it replaced. */
  default Tensor put(Backend k, Tensor whole, Tensor part) {
    return scatter(k, whole, List.of(this), part);
  }

  /** The layout of a part with these lengths. Null where PyTorch gives a copy. */
  default @Nullable Layout layout(Layout whole, long[] dims) {
    return Layout.contiguous(dims);
  }

  static Tensor get(Backend k, Tensor whole, List<Lens> path) {
    Tensor value = whole;
    for (Lens lens : path) {
      value = lens.get(k, value);
    }
    return value;
  }

  static Tensor put(Backend k, Tensor whole, List<Lens> path, Tensor value) {
    Lens first = path.get(0);
    List<Lens> rest = path.subList(1, path.size());
    if (first instanceof Broadcast || first instanceof Positions) {
      // Putting all of such a part back would write stale copies over the new values.
      return scatter(k, whole, path, value);
    }
    return first.put(k, whole, rest.isEmpty() ? value : put(k, first.get(k, whole), rest, value));
  }

  static List<Lens> join(List<Lens> first, List<Lens> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    List<Lens> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** Whether each element that the path shows is an element of the whole. */
  static boolean onlyMoves(List<Lens> path) {
    return path.stream().noneMatch(Conjugate.class::isInstance);
  }

  /** Where each element that the path shows is in the flattened whole. */
  static Tensor positions(Backend k, long[] dims, List<Lens> path) {
    if (!onlyMoves(path)) {
      throw Types.unsupported(
          "a write through conj() of a broadcast array, or of a long chain of views");
    }
    return get(k, k.arange(Types.shape(dims).size(), DType.INT64).reshape(dims), path);
  }

  private static Tensor scatter(Backend k, Tensor whole, List<Lens> path, Tensor value) {
    return k.reshape(
        k.setItem(k.ravel(whole), value, positions(k, Types.dims(whole), path)), whole.shape());
  }

  /** Any change of shape that keeps the order of the elements. */
  record Reshape(BiFunction<Backend, Tensor, Tensor> change) implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return change.apply(k, whole);
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.reshape(part, whole.shape());
    }

    @Override
    public @Nullable Layout layout(Layout whole, long[] dims) {
      return whole.reshaped(dims);
    }
  }

  /** A transpose. */
  record Permute(List<Integer> axes) implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.transpose(whole, axes.stream().mapToInt(Integer::intValue).toArray());
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.transpose(part, IntStream.range(0, axes.size()).map(axes::indexOf).toArray());
    }

    @Override
    public Layout layout(Layout whole, long[] dims) {
      return new Layout(dims, axes.stream().mapToLong(axis -> whole.strides[axis]).toArray());
    }
  }

  /** Shows images in DJL's order, while they stay in the one that the backends compute in. */
  record ChannelsFirst() implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.moveaxis(whole, -1, 1);
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.moveaxis(part, 1, -1);
    }
  }

  /** A key without tensors. */
  record Index(List<Object> key) implements Lens {
    static final String ELLIPSIS = "...";
    static final String NEW_AXIS = "None";

    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.getItem(whole, key.toArray());
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.setItem(whole, part, key.toArray());
    }

    @Override
    public Layout layout(Layout whole, long[] dims) {
      long[] strides = new long[dims.length];
      int from = 0;
      int to = 0;
      for (Object part : key) {
        if (part instanceof Span span) {
          strides[to++] = whole.strides[from++] * span.step();
        } else if (part.equals(NEW_AXIS)) {
          to++;
        } else if (part.equals(ELLIPSIS)) {
          long named = key.stream().filter(other -> !(other instanceof String)).count();
          for (long i = named; i < whole.dims.length; i++) {
            strides[to++] = whole.strides[from++];
          }
        } else {
          from++;
        }
      }
      System.arraycopy(whole.strides, from, strides, to, dims.length - to);
      return new Layout(dims, strides);
    }
  }

  /** The axes are counted from the front. */
  record Diagonal(int offset, int axis1, int axis2) implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.diagonal(whole, offset, axis1, axis2);
    }

    @Override
    public Layout layout(Layout whole, long[] dims) {
      LongStream others =
          IntStream.range(0, whole.dims.length)
              .filter(axis -> axis != axis1 && axis != axis2)
              .mapToLong(axis -> whole.strides[axis]);
      LongStream last = LongStream.of(whole.strides[axis1] + whole.strides[axis2]);
      return new Layout(dims, LongStream.concat(others, last).toArray());
    }
  }

  /** Shows elements several times. */
  record Broadcast(org.tensorflow.ndarray.Shape shape) implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.broadcastTo(whole, shape);
    }

    @Override
    public Layout layout(Layout whole, long[] dims) {
      long[] strides = new long[dims.length];
      int added = dims.length - whole.dims.length;
      for (int axis = 0; axis < whole.dims.length; axis++) {
        strides[added + axis] = whole.dims[axis] == 1 ? 0 : whole.strides[axis];
      }
      return new Layout(dims, strides);
    }
  }

  /** Complex conjugates. */
  record Conjugate() implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.conj(whole);
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.conj(part);
    }

    @Override
    public Layout layout(Layout whole, long[] dims) {
      return whole;
    }
  }

  /** A long path as one step. */
  final class Positions implements Lens {
    private final long[] positions;
    private final org.tensorflow.ndarray.Shape shape;

    Positions(Tensor positions) {
      this.positions = positions.toLongArray();
      this.shape = positions.shape();
    }

    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.reshape(k.take(whole, k.array(positions)), shape);
    }
  }
}
