package io.isomer.onnx.internal.proto;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files of a model's external data, which must be in its folder. */
public final class DataFiles {
  /** Tensors may share bytes, but not so many that a small file fills the memory. */
  private static final int MAX_SHARING = 16;

  private final Path model;
  private final Map<Path, Long> left = new HashMap<>();

  public DataFiles(Path model) {
    this.model = model.toAbsolutePath();
  }

  Message.Extent find(List<Message> entries, long wanted) throws IOException {
    Map<String, String> keys = new HashMap<>();
    entries.forEach(entry -> keys.put(entry.text(1), entry.text(2)));
    String location = keys.getOrDefault("location", "");
    Path file = resolve(location);
    long offset = Long.parseLong(keys.getOrDefault("offset", "0"));
    long length = Long.parseLong(keys.getOrDefault("length", Long.toString(wanted)));
    long size = Files.size(file);
    if (offset < 0 || length < 0 || length > size - offset) {
      throw new IllegalArgumentException(
          "its data lies past the end of " + location + ", which may be truncated");
    }
    left.putIfAbsent(file, MAX_SHARING * size);
    if (left.merge(file, -length, Long::sum) < 0) {
      throw new IllegalArgumentException(
          "the tensors in " + location + " are more than " + MAX_SHARING + " times as large as it");
    }
    return new Message.Extent(file, offset, length);
  }

  /**
   * Where the model is a link, as in a download cache, its data may be a link to the same folder.
   */
  private Path resolve(String location) throws IOException {
    Path folder = model.resolveSibling(".").toRealPath();
    Path file = folder.resolve(location).normalize();
    if (file.startsWith(folder) && !Files.isRegularFile(file)) {
      throw new IllegalArgumentException(
          "its external data, " + location + ", is not beside the model");
    } else if (!file.startsWith(folder)
        || !(file.toRealPath().startsWith(folder)
            || file.toRealPath().startsWith(model.toRealPath().resolveSibling(".").normalize()))) {
      throw new IllegalArgumentException(
          "its external data, " + location + ", must be inside the model's folder");
    }
    return file.toRealPath();
  }
}
