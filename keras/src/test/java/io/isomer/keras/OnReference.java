package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.tensorflow.ndarray.Shape;

/** Gives each test of a subclass the reference backend, a scope and a folder. */
abstract class OnReference {
  @TempDir Path folder;
  Backend k;
  private Scope scope;

  @BeforeEach
  void open() {
    k = Backends.load("reference");
    scope = k.scope();
  }

  @AfterEach
  void close() {
    scope.close();
    k.close();
  }

  Tensor noise(long... dims) {
    return k.random().normal(k.random().key(Arrays.hashCode(dims)), Shape.of(dims));
  }

  static List<List<Byte>> bits(Model model) {
    return model.weights().stream()
        .map(weight -> weight.value().toBytes())
        .map(bytes -> IntStream.range(0, bytes.length).mapToObj(i -> bytes[i]).toList())
        .toList();
  }
}
