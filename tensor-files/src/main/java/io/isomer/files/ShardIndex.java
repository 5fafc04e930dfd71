package io.isomer.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the index of a sharded checkpoint: JSON whose weight_map gives each tensor's file. */
final class ShardIndex implements Closeable {
  private final Path folder;
  private final Map<Path, Contents> shards = new LinkedHashMap<>();

  private ShardIndex(Path folder) {
    this.folder = folder;
  }

  /**
   * A .safetensors file may start with a brace too, but the length that it starts with has zero
   * bytes.
   */
  static boolean isOne(Path path, String start) {
    return !start.startsWith("\0\0\0\0", Integer.BYTES)
        && (start.stripLeading().startsWith("{")
            || path.toString().toLowerCase(Locale.ROOT).endsWith(".json"))
        && !start.startsWith("version https://git-lfs")
        && !start.isEmpty();
  }

  static Contents open(Path path, OpenFile file) throws IOException {
    if (file.size() > Safetensors.MAX_HEADER) {
      throw new TensorFileException(
          "an index of " + file.size() + " bytes is above the limit of " + Safetensors.MAX_HEADER);
    }
    Map<String, @Nullable Object> json = HeaderJson.read(ExactStream.of(file, 0, file.size()));
    if (!(json.get("weight_map") instanceof Map<?, ?> weightMap)) {
      throw new TensorFileException(
          "this JSON has no weight_map, so it is not the index of a sharded checkpoint");
    }
    ShardIndex index = new ShardIndex(path.resolveSibling(""));
    try {
      Map<String, Contents> homes = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : weightMap.entrySet()) {
        homes.put((String) entry.getKey(), index.shard((String) entry.getKey(), entry.getValue()));
      }
      Map<String, String> metadata = new LinkedHashMap<>();
      index.shards.values().forEach(shard -> shard.metadata().forEach(metadata::putIfAbsent));
      if (json.get("metadata") instanceof Map<?, ?> own) {
        // Some writers list the tied weights here, and not in the shards.
        own.forEach(
            (key, value) -> {
              if (value instanceof String target && homes.containsKey(target)) {
                metadata.putIfAbsent((String) key, target);
              }
            });
      }
      Map<String, Contents.Entry> entries = new LinkedHashMap<>();
      for (Map.Entry<String, Contents> home : homes.entrySet()) {
        String name = home.getKey();
        Contents.Entry entry = home.getValue().find(name);
        if (entry == null) {
          String target = metadata.getOrDefault(name, name);
          entry = homes.getOrDefault(target, home.getValue()).entries().get(target);
        }
        if (entry == null) {
          throw new TensorFileException(
              "shard "
                  + Faults.quote(weightMap.get(name))
                  + " lacks the tensor "
                  + Faults.quote(name)
                  + "; copy the checkpoint again");
        }
        entries.put(name, entry);
      }
      return new Contents(
          TensorFormat.SAFETENSORS,
          entries,
          Collections.unmodifiableMap(metadata),
          List.copyOf(index.shards.keySet()),
          index);
    } catch (IOException | RuntimeException e) {
      index.close();
      throw e;
    }
  }

  private Contents shard(String name, @Nullable Object file) throws IOException {
    Path path = folder.resolve(inside(name, file));
    Contents shard = shards.get(path);
    if (shard == null) {
      try {
        shard = FormatDetector.open(path, false);
      } catch (IOException e) {
        throw new TensorFileException(
            String.valueOf(Faults.at("shard " + Faults.quote(file), e).getMessage()), e);
      }
      shards.put(path, shard);
    }
    if (shard.format() != TensorFormat.SAFETENSORS) {
      throw new TensorFileException("shard " + Faults.quote(file) + " is not a .safetensors file");
    }
    return shard;
  }

  /** Goes by the name alone: a download cache makes each shard a link to somewhere else. */
  private Path inside(String name, @Nullable Object file) throws TensorFileException {
    String why = "is not the name of a file in the index's folder";
    if (file instanceof String text && !text.isEmpty()) {
      try {
        Path relative = folder.getFileSystem().getPath(text).normalize();
        if (relative.getRoot() == null && !relative.startsWith("..")) {
          return relative;
        }
      } catch (InvalidPathException e) {
        why = "is no file name here: " + e.getReason();
      }
    }
    throw new TensorFileException(
        "the shard of " + Faults.quote(name) + ", " + Faults.quote(file) + ", " + why);
  }

  @Override
  public void close() throws IOException {
    for (Contents shard : shards.values()) {
      shard.resource().close();
    }
  }
}
