package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.files.TensorFile;
import io.isomer.files.TensorFileException;
import io.isomer.spi.TensorType;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** A tensor in an open file. Numbers are read a chunk at a time, so its size does not matter. */
record FileTensor(TensorFile file, String name, TensorType type) {
  private static final int CHUNK_ELEMENTS = 1 << 15;

  static FileTensor of(TensorFile file, String name) throws IOException {
    return new FileTensor(file, name, TensorType.of(file.dtype(name), file.shape(name).asArray()));
  }

  /**
   * Checks every header, so that a damaged one is rejected before any work. A tensor of an unknown
   * dtype goes into {@code unreadable}, with the reason.
   */
  static Map<String, FileTensor> allOf(TensorFile file, Map<String, String> unreadable)
      throws IOException {
    Map<String, FileTensor> tensors = new LinkedHashMap<>();
    for (String name : file.names()) {
      try {
        tensors.put(name, of(file, name));
      } catch (TensorFileException e) {
        if (!e.isUnknownDtype()) {
          throw e;
        }
        unreadable.putIfAbsent(name, String.valueOf(e.getMessage()));
      }
    }
    return tensors;
  }

  static long elements(Collection<FileTensor> tensors) {
    return tensors.stream().mapToLong(tensor -> tensor.type.size()).sum();
  }

  /** An element as a double, which rounds 64-bit integers; of a complex element, the real part. */
  static double real(HostTensor chunk, int index) {
    DType dtype = chunk.dtype();
    if (FloatFormat.covers(dtype)) {
      return chunk.part(index * chunk.partsPerElement());
    }
    long value = integer(chunk, index);
    return dtype == DType.UINT64 && value < 0 ? chunk.integer(index).doubleValue() : (double) value;
  }

  static double imaginary(HostTensor chunk, int index) {
    return chunk.dtype().isComplex() ? chunk.part(2 * index + 1) : 0;
  }

  /** An integer or bool element. A uint64 keeps its bits. */
  static long integer(HostTensor chunk, int index) {
    int unused =
        chunk.dtype().isSignedInteger() ? Long.SIZE - Byte.SIZE * chunk.dtype().itemSize() : 0;
    return (chunk.bits(index) << unused) >> unused;
  }

  Chunks chunks() throws IOException {
    return new Chunks(
        this, type.dtype() == DType.STRING ? InputStream.nullInputStream() : file.openBytes(name));
  }

  /**
   * Flat runs of elements, in order. Numeric tensors of one shape are cut at the same places;
   * strings come whole.
   */
  static final class Chunks implements Closeable {
    private final FileTensor tensor;
    private final InputStream bytes;
    private long remaining;

    private Chunks(FileTensor tensor, InputStream bytes) {
      this.tensor = tensor;
      this.bytes = bytes;
      this.remaining = tensor.type.size();
    }

    boolean hasNext() {
      return remaining > 0;
    }

    HostTensor next() throws IOException {
      DType dtype = tensor.type.dtype();
      if (dtype == DType.STRING) {
        remaining = 0;
        try (Backend reference = Backends.load("reference")) {
          return HostTensor.download(tensor.file.read(reference, tensor.name));
        }
      }
      int count = (int) Math.min(remaining, CHUNK_ELEMENTS);
      remaining -= count;
      byte[] chunk = new byte[count * dtype.itemSize()];
      bytes.readNBytes(chunk, 0, chunk.length);
      for (int i = 0; dtype == DType.BOOL && i < count; i++) {
        chunk[i] = (byte) (chunk[i] == 0 ? 0 : 1);
      }
      return HostTensor.ofBytes(TensorType.of(dtype, count), chunk);
    }

    @Override
    public void close() throws IOException {
      bytes.close();
    }
  }
}
