package io.isomer.files;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.tensorflow.ndarray.Shape;

/** A tensor in a file, whose header has been checked against the file's size. */
interface StoredTensor {
  TensorType type();

  /** The little-endian, row-major elements. */
  InputStream openBytes() throws IOException;

  default Tensor read(Backend backend) throws IOException {
    try (InputStream bytes = openBytes()) {
      return backend.fromBytes(bytes, type().dtype(), Shape.of(type().dims()));
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }
}
