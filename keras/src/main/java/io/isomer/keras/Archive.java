package io.isomer.keras;

import io.isomer.keras.internal.Hdf5;
import io.isomer.keras.internal.Json;
import io.isomer.keras.internal.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * A file that Keras saved, opened by what it holds and not by its name.
 *
 * @param config the model's; null if there are only weights
 * @param keras2 whether Keras 2 wrote it
 */
record Archive(@Nullable Object config, Hdf5 weights, boolean keras2) {
  private static final String CONFIG = "config.json";
  private static final String WEIGHTS = "model.weights.h5";
  private static final String HDF5 = "\u0089HDF\r\n\u001a\n";
  private static final String ZIP = "PK\3\4";
  private static final int MAX_JSON = 64 << 20;

  static boolean isOne(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return Files.exists(file.resolve(CONFIG)) || Files.exists(file.resolve("saved_model.pb"));
    }
    String start = start(file);
    // A zip that is cut short has lost its list of entries, but starts with the name of the first.
    if (!start.startsWith(ZIP) || start.contains("metadata.json")) {
      return start.startsWith(ZIP) || start.startsWith(HDF5);
    }
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return folder(zip).isPresent();
    } catch (ZipException e) {
      return false;
    }
  }

  private static String start(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return new String(bytes.readNBytes(64), StandardCharsets.ISO_8859_1);
    }
  }

  static Archive open(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      return ofFolder(file);
    } else if (!Files.isRegularFile(file)) {
      throw new IOException(
          Files.exists(file) ? "it is a pipe or device; save it to a file first" : "no such file");
    }
    String start = start(file);
    if (start.startsWith(ZIP)) {
      return ofZip(file);
    } else if (!start.startsWith(HDF5)) {
      throw new IOException(describe(start));
    }
    Hdf5 hdf5 = copy(file);
    try {
      String version = String.join("", hdf5.strings("", "keras_version"));
      Object config = json(hdf5, "model_config");
      Map<String, @Nullable Object> root = Trees.object(config);
      root.put("compile_config", json(hdf5, "training_config"));
      return new Archive(config == null ? null : root, hdf5, version.matches("[12]\\..*"));
    } catch (RuntimeException e) {
      hdf5.close();
      throw e;
    }
  }

  private static @Nullable Object json(Hdf5 hdf5, String attribute) {
    return hdf5.strings("", attribute).stream().findFirst().map(Json::parse).orElse(null);
  }

  private static Hdf5 copy(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return Hdf5.copyOf(bytes, Files.size(file));
    }
  }

  private static String describe(String start) {
    if (start.startsWith("version https://git-lfs")) {
      return "it is a Git LFS pointer, not the model; run git lfs pull";
    } else if (start.startsWith("\u0093NUMPY") || start.startsWith("{", Long.BYTES)) {
      return "it holds tensors, not a model; TensorFile opens it";
    } else if (start.startsWith("\b")) {
      return "it may be an ONNX model, which OnnxModel.load in isomer-onnx opens";
    } else if (start.contains("\"class_name\"") || start.contains("\"module\"")) {
      return "it is a model's JSON, without the weights; in Keras, load both and call model.save(\"model.keras\")";
    }
    return start.isEmpty() ? "the file is empty" : "not a .keras or HDF5 file";
  }

  private static Archive ofFolder(Path folder) throws IOException {
    if (!Files.isRegularFile(folder.resolve(CONFIG))
        || !Files.isRegularFile(folder.resolve(WEIGHTS))) {
      throw new IOException(
          Files.exists(folder.resolve("saved_model.pb"))
              ? "it is a TensorFlow SavedModel; in Keras, save the model with model.save(\"model.keras\")"
              : "it is a folder without " + CONFIG + " and " + WEIGHTS);
    }
    try (InputStream config = Files.newInputStream(folder.resolve(CONFIG))) {
      Path metadata = folder.resolve("metadata.json");
      boolean keras2 = Files.isRegularFile(metadata) && isKeras2(Files.newInputStream(metadata));
      return new Archive(json(config), copy(folder.resolve(WEIGHTS)), keras2);
    }
  }

  /**
   * Where in a zip the model is: at the top, or in a folder if it was unpacked and packed again.
   */
  private static Optional<String> folder(ZipFile zip) {
    return zip.stream()
        .map(ZipEntry::getName)
        .filter(name -> name.equals(CONFIG) || name.endsWith("/" + CONFIG))
        .min(Comparator.comparing(String::length))
        .map(name -> name.substring(0, name.length() - CONFIG.length()));
  }

  private static Archive ofZip(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      String folder =
          folder(zip)
              .orElseThrow(
                  () ->
                      new IOException(
                          "it is a zip without "
                              + CONFIG
                              + ", so not a Keras model; if it is an .npz, TensorFile opens it"));
      ZipEntry metadata = zip.getEntry(folder + "metadata.json");
      boolean keras2 = metadata != null && isKeras2(zip.getInputStream(metadata));
      Object config = checked(zip, zip.getEntry(folder + CONFIG), bytes -> json(bytes));
      ZipEntry weights = zip.getEntry(folder + WEIGHTS);
      if (weights == null) {
        throw new IOException("it has no " + WEIGHTS);
      } else if (weights.getSize() / Hdf5.MAX_RATIO > Files.size(file)) {
        throw new IOException(
            "its weights unpack to more than " + Hdf5.MAX_RATIO + " times its size");
      }
      return new Archive(
          config, checked(zip, weights, bytes -> Hdf5.copyOf(bytes, weights.getSize())), keras2);
    } catch (ZipException e) {
      throw new IOException("the zip is damaged or truncated: " + e.getMessage(), e);
    }
  }

  private interface Reader<T> {
    T read(InputStream bytes) throws IOException;
  }

  /** ZipFile does not look at an entry's checksum. This throws as the last byte is read. */
  private static <T> T checked(ZipFile zip, ZipEntry entry, Reader<T> reader) throws IOException {
    try (InputStream bytes =
        new CheckedInputStream(zip.getInputStream(entry), new CRC32()) {
          private long left = entry.getSize();

          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            left -= Math.max(0, count);
            if ((left == 0 || count < 0)
                && (left != 0 || getChecksum().getValue() != entry.getCrc())) {
              throw new ZipException(entry.getName() + " does not match its checksum");
            }
            return count;
          }
        }) {
      return reader.read(bytes);
    }
  }

  private static boolean isKeras2(InputStream metadata) throws IOException {
    try (metadata) {
      return String.valueOf(Trees.at(json(metadata), "keras_version")).startsWith("2.");
    }
  }

  private static Object json(InputStream bytes) throws IOException {
    byte[] text = bytes.readNBytes(MAX_JSON + 1);
    if (text.length > MAX_JSON) {
      throw new IOException("its JSON is past the limit of 64 MiB");
    }
    return Trees.object(Json.parse(text));
  }
}
