package io.isomer.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/**
 * What an open file holds.
 *
 * @param resource what to close when done
 */
record Contents(
    TensorFormat format,
    Map<String, Entry> entries,
    Map<String, String> metadata,
    Closeable resource) {
  /** Finds one tensor. An entry that cannot be read leaves the others readable. */
  @FunctionalInterface
  interface Entry {
    StoredTensor locate() throws IOException;
  }
}
