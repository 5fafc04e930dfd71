package io.isomer.files;

import io.isomer.Tensor;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** Lays tensors out in one format. */
interface Encoder extends Closeable {
  /** Adds a tensor whose dtype the format holds. */
  void add(String name, Tensor tensor) throws IOException;

  /** Completes the output. */
  void finish(Map<String, String> metadata) throws IOException;
}
