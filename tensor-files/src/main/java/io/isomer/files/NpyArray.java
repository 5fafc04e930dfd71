package io.isomer.files;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.tensorflow.ndarray.Shape;

/**
 * A NumPy array, in a file of its own or in an archive.
 *
 * @param data the bytes after the header, as they are stored
 */
record NpyArray(NpyHeader header, ByteSource data) implements StoredTensor {
  static Contents open(OpenFile file, String name) throws IOException {
    long size = file.size();
    NpyHeader header = NpyHeader.read(ExactStream.of(file, 0, size), size);
    long end = header.length() + header.dataLength();
    byte[] after = ExactStream.of(file, end, size - end).readNBytes(NpyHeader.MAGIC.length());
    if (new String(after, StandardCharsets.ISO_8859_1).equals(NpyHeader.MAGIC)) {
      // Reading the first alone would let a comparison pass, or a conversion lose the rest.
      throw new TensorFileException(
          "it holds several arrays, one after another; save them with np.savez");
    }
    NpyArray array =
        new NpyArray(header, () -> ExactStream.of(file, header.length(), header.dataLength()));
    return new Contents(TensorFormat.NPY, Map.of(name, () -> array), Map.of(), List.of(), file);
  }

  @Override
  public TensorType type() {
    return header.type();
  }

  @Override
  public InputStream openBytes() throws IOException {
    NpyElement element = header.element();
    InputStream ordered =
        header.fortranOrder()
            ? RowMajorStream.open(data, type().dims(), element.size(), header.dataLength())
            : data.open();
    return element.bigEndian()
        ? new SwappedStream(ordered, header.dataLength(), element.wordSize())
        : ordered;
  }

  @Override
  public Tensor read(Backend backend) throws IOException {
    if (type().dtype() != DType.STRING) {
      return StoredTensor.super.read(backend);
    }
    try (InputStream bytes = openBytes()) {
      return backend.array(
          NpyStrings.read(bytes, header.element(), type().size()),
          Shape.of(type().dims()),
          DType.STRING);
    }
  }
}
