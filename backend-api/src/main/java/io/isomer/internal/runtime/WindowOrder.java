package io.isomer.internal.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Checks that an engine transfers every byte of a range once, in order. A gap would be silent data
 * loss.
 */
final class WindowOrder {
  private final long start;
  private final long end;
  private long next;

  WindowOrder(long offset, long length) {
    this.start = offset;
    this.next = offset;
    this.end = offset + length;
  }

  /** Checks the next window, and returns its bytes as a little-endian buffer from position 0. */
  ByteBuffer admit(long offset, ByteBuffer window) {
    if (offset != next || window.remaining() > end - next) {
      throw broken("lent " + window.remaining() + " bytes at offset " + offset);
    }
    next += window.remaining();
    return window.slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  boolean isUntouched() {
    return next == start;
  }

  void requireComplete() {
    if (next != end) {
      throw broken("stopped");
    }
  }

  private IllegalStateException broken(String what) {
    return new IllegalStateException(
        "the engine " + what + " when bytes " + next + " to " + end + " were due");
  }
}
