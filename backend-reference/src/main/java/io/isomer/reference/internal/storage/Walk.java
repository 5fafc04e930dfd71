package io.isomer.reference.internal.storage;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * An order in which to read a tensor: a transpose, a broadcast and a slice are each just strides.
 */
public final class Walk {
  private final DType dtype;
  private final int size;
  private final int first;
  private final int[] dims;
  private final int[] strides;
  private int rank;

  /** Drops axes of length 1, and merges neighbours that together read at one stride. */
  public Walk(DType dtype, long first, long[] dims, long[] strides) {
    this.dtype = dtype;
    this.first = (int) first;
    this.dims = new int[dims.length + 1];
    this.strides = new int[dims.length + 1];
    int elements = 1;
    for (int axis = 0; axis < dims.length; axis++) {
      int length = (int) dims[axis];
      elements *= length;
      if (length == 1) {
        continue;
      }
      if (rank > 0 && this.strides[rank - 1] == strides[axis] * length) {
        length *= this.dims[--rank];
      }
      this.dims[rank] = length;
      this.strides[rank++] = (int) strides[axis];
    }
    if (rank == 0) {
      this.dims[rank++] = 1;
    }
    this.size = elements;
  }

  public static long[] strides(long[] dims) {
    long[] strides = new long[dims.length];
    long stride = 1;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      strides[axis] = dims[axis] == 1 ? 0 : stride;
      stride *= dims[axis];
    }
    return strides;
  }

  public static Walk transposed(TensorType source, int[] order) {
    long[] strides = strides(source.dims());
    return new Walk(
        source.dtype(),
        0,
        Arrays.stream(order).mapToLong(source::dim).toArray(),
        Arrays.stream(order).mapToLong(axis -> strides[axis]).toArray());
  }

  public static Walk broadcast(TensorType source, TensorType target) {
    long[] strides = new long[target.rank()];
    System.arraycopy(
        strides(source.dims()), 0, strides, target.rank() - source.rank(), source.rank());
    return new Walk(source.dtype(), 0, target.dims(), strides);
  }

  public static Walk sliced(Operation slice) {
    Attributes.Strided strided = slice.attributes(Attributes.Strided.class);
    long[] strides = strides(slice.input(0).dims());
    long first = 0;
    for (int axis = 0; axis < strides.length; axis++) {
      first += strided.starts().get(axis) * strides[axis];
      strides[axis] *= strided.steps().get(axis);
    }
    return new Walk(slice.dtype(), first, slice.result().dims(), strides);
  }

  /** The source's index of the element at this position of the walk. */
  public int indexAt(int position) {
    int index = first;
    int rest = position;
    for (int axis = rank - 1; axis > 0; axis--) {
      index += rest % dims[axis] * strides[axis];
      rest /= dims[axis];
    }
    return index + rest * strides[0];
  }

  /** How many positions in a row read the same element. */
  public int repeats() {
    return strides[rank - 1] == 0 ? dims[rank - 1] : 1;
  }

  public Walk withoutRepeats() {
    int kept = repeats() > 1 ? rank - 1 : rank;
    return new Walk(
        dtype,
        first,
        IntStream.of(dims).limit(kept).asLongStream().toArray(),
        IntStream.of(strides).limit(kept).asLongStream().toArray());
  }

  /** Whether it reads the elements in their order, each so many times. */
  public boolean repeatsEach(int times) {
    return repeats() == times && (rank == 1 || (rank == 2 && strides[0] == 1));
  }

  /** Reads float32 or bools as floats, at {@code count} positions from {@code from} on. */
  public void load(Store source, int from, int count, float[] target) {
    int rowLength = dims[rank - 1];
    int stride = strides[rank - 1];
    byte[] bytes = source.bytes();
    for (int done = 0; done < count; ) {
      int run = Math.min(count - done, rowLength - (from + done) % rowLength);
      int index = indexAt(from + done);
      if (stride == 0) {
        Arrays.fill(
            target,
            done,
            done + run,
            dtype == DType.BOOL ? bytes[index] : Bytes.getFloat(bytes, index));
      } else if (dtype == DType.FLOAT32) {
        source.floats().get(index, target, done, run);
      } else {
        for (int i = 0; i < run; i++) {
          target[done + i] = bytes[index + i];
        }
      }
      done += run;
    }
  }

  public Store copyOf(Store source) {
    return copyOf(source, Allocator.FRESH);
  }

  public Store copyOf(Store source, Allocator allocator) {
    Store result = allocator.take(dtype, size);
    Parallel.forRanges(size, 1, (from, to) -> copy(source, from, to - from, result, from));
    return result;
  }

  /** The reverse of {@link #copyOf}, for a walk that reads no element twice. */
  public void overwrite(Store target, Store block) {
    int run = strides[rank - 1] == 1 ? dims[rank - 1] : 1;
    for (int position = 0; position < size; position += run) {
      copyRun(block, position, 1, target, indexAt(position), run, Store.width(dtype));
    }
  }

  /** Copies the elements at {@code count} positions from {@code from} on. */
  public void copy(Store source, int from, int count, Store target, int at) {
    int rowLength = dims[rank - 1];
    for (int done = 0; done < count; ) {
      int run = Math.min(count - done, rowLength - (from + done) % rowLength);
      copyRun(
          source,
          indexAt(from + done),
          strides[rank - 1],
          target,
          at + done,
          run,
          Store.width(dtype));
      done += run;
    }
  }

  public static void copyRun(
      Store source, int index, int stride, Store target, int at, int count, int width) {
    if (stride == 1) {
      System.arraycopy(source.cells, index * width, target.cells, at * width, count * width);
    } else if (width == 4) {
      for (int i = 0; i < count; i++) {
        Bytes.setInt(target.bytes(), at + i, Bytes.getInt(source.bytes(), index + i * stride));
      }
    } else if (width == 8) {
      for (int i = 0; i < count; i++) {
        Bytes.setLong(target.bytes(), at + i, Bytes.getLong(source.bytes(), index + i * stride));
      }
    } else {
      for (int i = 0; i < count; i++) {
        System.arraycopy(
            source.cells, (index + i * stride) * width, target.cells, (at + i) * width, width);
      }
    }
  }
}
