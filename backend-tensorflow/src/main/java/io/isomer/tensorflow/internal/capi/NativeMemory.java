package io.isomer.tensorflow.internal.capi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/**
 * Native memory that JavaCPP does not manage. Its own allocations fail once the process outgrows a
 * multiple of the Java heap, which large tensors soon do.
 */
final class NativeMemory {
  private static final Map<String, BytePointer> NAMES = new ConcurrentHashMap<>();

  /** At least 4 KiB of stack, however the JIT packs them. */
  private static final int HEADROOM_CALLS = 512;

  private NativeMemory() {}

  /** A copy that lives as long as the returned pointer, with a NUL after it. */
  static BytePointer copyOf(byte[] bytes) {
    return new Pinned(ByteBuffer.allocateDirect(bytes.length + 1).put(0, bytes));
  }

  /**
   * One of the few names of kernels, attributes and devices, encoded once. No Java string may go to
   * JavaCPP, which aborts the process if the stack runs out while it encodes one.
   */
  static BytePointer name(String name) {
    BytePointer known = NAMES.get(name);
    return known != null
        ? known
        : NAMES.computeIfAbsent(name, text -> copyOf(text.getBytes(StandardCharsets.UTF_8)));
  }

  static ByteBuffer window(Pointer memory, long offset, int length) {
    descend(HEADROOM_CALLS);
    return new Span(memory.address() + offset, length)
        .asByteBuffer()
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Overflows a nearly full stack here, in Java. JavaCPP calls back into Java to make a buffer, and
   * crashes if it overflows there.
   */
  private static int descend(int calls) {
    return calls == 0 ? 0 : descend(calls - 1) + calls;
  }

  /** Starts at its own address, because JavaCPP's buffers wrap a position near 2 GiB. */
  private static final class Span extends BytePointer {
    Span(long start, int length) {
      address = start;
      limit = length;
      capacity = length;
    }
  }

  private static final class Pinned extends BytePointer {
    @SuppressWarnings("UnusedVariable") // Keeps the memory from the garbage collector.
    private final ByteBuffer memory;

    Pinned(ByteBuffer memory) {
      super(memory);
      this.memory = memory;
    }
  }
}
