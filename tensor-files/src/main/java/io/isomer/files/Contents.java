package io.isomer.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
  /**
   * A stored tensor, or the one that a tied weight stands for. The safetensors package stores
   * shared weights once, and maps their other names to that one in the metadata.
   */
  @Nullable Entry find(String name) {
    return entries.get(entries.containsKey(name) ? name : metadata.getOrDefault(name, name));
  }

  /** Finds one tensor. An entry that cannot be read leaves the others readable. */
  @FunctionalInterface
  interface Entry {
    StoredTensor locate() throws IOException;

    /** Its bytes, which a tensor of an unknown dtype may have too. */
    default StoredTensor locateBytes() throws IOException {
      return locate();
    }

    default long[] dims() throws IOException {
      return locate().type().dims();
    }
  }
}
