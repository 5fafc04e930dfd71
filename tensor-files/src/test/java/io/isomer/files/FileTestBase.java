package io.isomer.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.tensorflow.ndarray.Shape;

/** A backend, a scratch folder, and files both from NumPy and made to order. */
abstract class FileTestBase {
  static final Path FIXTURES = Path.of("src/test/resources/fixtures");

  final Backend k = Backends.load("reference");
  @TempDir Path folder;

  @AfterEach
  void closeBackend() {
    k.close();
  }

  /** What make_fixtures.py calls counting. */
  Tensor counting(DType dtype) {
    Tensor values = k.reshape(k.arange(24), 2, 3, 4);
    if (dtype.isComplex()) {
      double[] parts = IntStream.range(0, 48).mapToDouble(i -> i % 2 == 0 ? i / 2 : -1).toArray();
      values = k.view(k.array(parts, Shape.of(2, 3, 8)), DType.COMPLEX128);
    }
    return k.cast(values, dtype);
  }

  static void assertSame(Tensor actual, Tensor expected) {
    assertThat(actual.dtype()).isEqualTo(expected.dtype());
    assertThat(actual.shape().asArray()).isEqualTo(expected.shape().asArray());
    if (expected.dtype() == DType.STRING) {
      assertThat(actual.toStringArray()).isEqualTo(expected.toStringArray());
    } else {
      assertThat(actual.toBytes()).isEqualTo(expected.toBytes());
    }
  }

  static byte[] fixture(String name) throws IOException {
    return Files.readAllBytes(FIXTURES.resolve(name));
  }

  Path file(String name, byte[] bytes) throws IOException {
    // Some file systems flush a file that is overwritten, which is slow.
    Files.deleteIfExists(folder.resolve(name));
    return Files.write(folder.resolve(name), bytes);
  }

  static byte[] npy(String header, byte[] data) {
    return ByteBuffer.allocate(10 + header.length() + data.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
        .putShort((short) header.length())
        .put(header.getBytes(StandardCharsets.ISO_8859_1))
        .put(data)
        .array();
  }

  static byte[] npy(String descr, String shape, byte[] data) {
    return npy(
        "{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + ", }\n", data);
  }

  /** Single quotes in the header stand for double ones. */
  static byte[] safetensors(String header, byte[] data) {
    byte[] text = header.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    return ByteBuffer.allocate(8 + text.length + data.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(text.length)
        .put(text)
        .put(data)
        .array();
  }
}
