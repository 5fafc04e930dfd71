package io.isomer.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What an open file holds.
 *
 * @param shards the other files that hold its tensors
 * @param resource what to close when done
 */
record Contents(
    TensorFormat format,
    Map<String, Entry> entries,
    Map<String, String> metadata,
    List<Path> shards,
    Closeable resource) {
  /** Finds one tensor. An entry that cannot be read leaves the others readable. */
  @FunctionalInterface
  interface Entry {
    StoredTensor locate() throws IOException;
  }
}
