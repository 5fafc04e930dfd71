package io.isomer.files;

import java.io.IOException;
import java.io.InputStream;

/** A stream whose bytes are made a block at a time. */
abstract class BlockStream extends ExactStream {
  private final long length;
  private final byte[] block;
  private int next;
  private int end;

  BlockStream(long length, long blockSize) {
    super(length);
    this.length = length;
    this.block = new byte[(int) Math.min(length, blockSize)];
  }

  /** Puts the {@code count} bytes from {@code position} on at the start of the block. */
  abstract void fill(long position, byte[] block, int count) throws IOException;

  @Override
  final int readAt(long position, byte[] into, int offset, int count) throws IOException {
    if (next == end) {
      int size = (int) Math.min(block.length, length - position);
      fill(position, block, size);
      next = 0;
      end = size;
    }
    int read = Math.min(count, end - next);
    System.arraycopy(block, next, into, offset, read);
    next += read;
    return read;
  }

  static void readFully(InputStream in, byte[] into, int count) throws IOException {
    int read = in.readNBytes(into, 0, count);
    if (read < count) {
      throw Faults.truncated("a block of data", count, read);
    }
  }
}
