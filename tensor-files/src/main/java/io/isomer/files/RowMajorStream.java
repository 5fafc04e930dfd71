package io.isomer.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Turns Fortran-ordered elements into row-major ones without a second copy of the tensor: each
 * block of the result is gathered in one pass over the source.
 */
final class RowMajorStream extends BlockStream {
  private static final int PASSES = 8;
  private static final long SMALLEST_BLOCK = 32 << 20;
  private static final long LARGEST_BLOCK = 1 << 30;

  private final ByteSource source;
  private final long[] dims;
  private final long[] strides;
  private final int itemSize;
  private final long length;

  RowMajorStream(ByteSource source, long[] dims, int itemSize, long length, long blockSize) {
    super(length, wholeItems(blockSize, itemSize));
    this.source = source;
    this.dims = dims;
    this.itemSize = itemSize;
    this.length = length;
    this.strides = new long[dims.length];
    long stride = itemSize;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= dims[axis];
    }
  }

  static InputStream open(ByteSource source, long[] shape, int itemSize, long length)
      throws IOException {
    long[] dims = Arrays.stream(shape).filter(dim -> dim != 1).toArray();
    if (dims.length < 2 || length == 0) {
      return source.open();
    }
    long blockSize = Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, length / PASSES + 1));
    return new RowMajorStream(source, dims, itemSize, length, blockSize);
  }

  @Override
  void fill(long position, byte[] block, int count) throws IOException {
    byte[] chunk = new byte[(int) Math.min(length, wholeItems(CHUNK, itemSize))];
    long[] index = new long[dims.length];
    long target = -position;
    try (InputStream in = source.open()) {
      for (long done = 0; done < length; done += chunk.length) {
        int size = (int) Math.min(chunk.length, length - done);
        readFully(in, chunk, size);
        for (int item = 0; item < size; item += itemSize) {
          if (target >= 0 && target < count) {
            System.arraycopy(chunk, item, block, (int) target, itemSize);
          }
          target += advance(index);
        }
      }
    }
  }

  /** Steps the index in Fortran order, and returns how far the row-major offset moves. */
  private long advance(long[] index) {
    long move = 0;
    for (int axis = 0; axis < dims.length; axis++) {
      move += strides[axis];
      if (++index[axis] < dims[axis]) {
        break;
      }
      index[axis] = 0;
      move -= strides[axis] * dims[axis];
    }
    return move;
  }

  private static long wholeItems(long bytes, int itemSize) {
    return (bytes + itemSize - 1) / itemSize * itemSize;
  }
}
