package io.isomer.internal.host;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Engine;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/**
 * Moves a tensor's bytes in and out. A user's stream sees only copies, because it could keep a
 * window of native memory past that memory's life.
 */
public final class RawBytes {
  private static final int CHUNK = 1 << 18;

  private RawBytes() {}

  public static Value upload(OpContext context, TensorType type, ByteBuffer bytes) {
    if (bytes.remaining() != requireRaw(type)) {
      throw invalid(type + " needs " + type.byteSize() + " bytes, not " + bytes.remaining());
    }
    ByteBuffer source = bytes.slice();
    return normalised(
        context,
        type,
        (offset, window) -> window.put(source.slice((int) offset, window.remaining())));
  }

  public static Value upload(OpContext context, TensorType type, InputStream stream) {
    byte[] chunk = new byte[(int) Math.min(CHUNK, requireRaw(type))];
    return normalised(
        context,
        type,
        (offset, window) -> {
          for (long done = offset; window.hasRemaining(); ) {
            int wanted = Math.min(chunk.length, window.remaining());
            int got = read(stream, chunk, wanted);
            done += got;
            if (got < wanted) {
              throw invalid(
                  type
                      + " needs "
                      + type.byteSize()
                      + " bytes, but the stream ended after "
                      + done);
            }
            window.put(chunk, 0, got);
          }
        });
  }

  private static int read(InputStream stream, byte[] chunk, int wanted) {
    try {
      return stream.readNBytes(chunk, 0, wanted);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Keeps the promise that a bool is the byte 0 or 1. */
  private static Value normalised(OpContext context, TensorType type, Engine.Source source) {
    if (type.dtype() != DType.BOOL) {
      return context.upload(type, source);
    }
    return context.upload(
        type,
        (offset, window) -> {
          ByteBuffer flags = window.slice();
          source.fill(offset, window);
          for (int i = 0; i < flags.limit(); i++) {
            flags.put(i, (byte) (flags.get(i) == 0 ? 0 : 1));
          }
        });
  }

  static ByteBuffer copy(Value value, long offset, ByteBuffer destination) {
    long total = requireRaw(value.type());
    int length = destination.remaining();
    if (offset < 0 || offset > total - length) {
      throw invalid(
          length
              + " bytes from offset "
              + offset
              + " are outside the "
              + total
              + " of "
              + value.type());
    }
    // Engines are asked for whole elements.
    int size = value.dtype().itemSize();
    long start = offset / size * size;
    long end = length == 0 ? start : (offset + length + size - 1) / size * size;
    value.download(
        start,
        end - start,
        (at, window) -> {
          int skipped = (int) Math.max(0, offset - at);
          destination.put(
              window.slice(
                  skipped, Math.min(window.remaining() - skipped, destination.remaining())));
        });
    return destination;
  }

  static OutputStream write(Value value, OutputStream stream) {
    byte[] chunk = new byte[(int) Math.min(CHUNK, requireRaw(value.type()))];
    value.download(
        0,
        value.type().byteSize(),
        (at, window) -> {
          while (window.hasRemaining()) {
            int count = Math.min(chunk.length, window.remaining());
            window.get(chunk, 0, count);
            try {
              stream.write(chunk, 0, count);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        });
    return stream;
  }

  static long requireRaw(TensorType type) {
    if (type.dtype() == DType.STRING) {
      throw invalid("strings have no raw bytes");
    }
    return type.byteSize();
  }
}
