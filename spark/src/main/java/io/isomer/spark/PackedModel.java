package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.onnx.internal.AnyModel;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files of a Keras or ONNX model, on their way to the executors. */
final class PackedModel implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int CHUNK = 1 << 28;
  private static final String MAIN = "model";

  /** The file that each chunk is part of. */
  private final String[] names;

  private final byte[][] chunks;

  private interface FolderUse<T> {
    T apply(Path folder) throws IOException;
  }

  private PackedModel(Map<String, Path> files) throws IOException {
    List<String> ofChunks = new ArrayList<>();
    List<byte[]> read = new ArrayList<>();
    for (Map.Entry<String, Path> file : files.entrySet()) {
      try (InputStream in = Files.newInputStream(file.getValue())) {
        for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
          ofChunks.add(file.getKey());
          read.add(chunk);
        }
      }
    }
    names = ofChunks.toArray(String[]::new);
    chunks = read.toArray(byte[][]::new);
  }

  /** A model that may be in several files is saved anew. */
  static PackedModel of(AnyModel model, Path source) throws IOException {
    if (model instanceof AnyModel.Keras && Files.isRegularFile(source)) {
      return new PackedModel(Map.of(MAIN, source));
    }
    return inFolder(
        folder -> {
          if (model instanceof AnyModel.Onnx onnx) {
            onnx.model().save(folder.resolve(MAIN));
          } else {
            Path saved = folder.resolve(MAIN + ".keras");
            ((AnyModel.Keras) model).model().save(saved);
            Files.move(saved, folder.resolve(MAIN));
          }
          return new PackedModel(
              list(folder).stream()
                  .collect(
                      Collectors.toMap(file -> String.valueOf(file.getFileName()), file -> file)));
        });
  }

  AnyModel load(Backend k) {
    try {
      return inFolder(
          folder -> {
            for (int i = 0; i < names.length; i++) {
              Files.write(
                  folder.resolve(names[i]),
                  chunks[i],
                  StandardOpenOption.CREATE,
                  StandardOpenOption.APPEND);
            }
            return AnyModel.load(k, folder.resolve(MAIN));
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static <T> T inFolder(FolderUse<T> use) throws IOException {
    Path folder = Files.createTempDirectory("isomer-model");
    try {
      return use.apply(folder);
    } finally {
      for (Path file : list(folder)) {
        Files.delete(file);
      }
      Files.delete(folder);
    }
  }
}
