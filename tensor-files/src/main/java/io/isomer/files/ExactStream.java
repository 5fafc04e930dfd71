package io.isomer.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** A stream of a known length, which fails if its source ends early. */
abstract class ExactStream extends InputStream {
  /** Each read is copied through a native buffer of the same size, so reads stay small. */
  static final int CHUNK = 1 << 18;

  private final long length;
  private long position;

  ExactStream(long length) {
    this.length = length;
  }

  /** Reads at least one of the bytes from {@code position} on, or returns -1. */
  abstract int readAt(long position, byte[] into, int offset, int count) throws IOException;

  /** A range of a file. Any number may be read at once. */
  static InputStream of(OpenFile file, long start, long length) {
    return new ExactStream(length) {
      @Override
      int readAt(long position, byte[] into, int offset, int count) throws IOException {
        return file.read(start + position, into, offset, count);
      }
    };
  }

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public final int read(byte[] into, int offset, int count) throws IOException {
    Objects.checkFromIndexSize(offset, count, into.length);
    if (count == 0) {
      return 0;
    }
    if (position == length) {
      return -1;
    }
    int read =
        readAt(position, into, offset, (int) Math.min(Math.min(count, CHUNK), length - position));
    if (read < 0) {
      throw Faults.truncated("the data", length, position);
    }
    position += read;
    return read;
  }
}
