package io.isomer.files;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/**
 * An open .npy, .npz or .safetensors file, whose tensors are read one at a time. The index of a
 * sharded checkpoint, such as {@code model.safetensors.index.json}, opens as one .safetensors file.
 *
 * <pre>{@code
 * try (TensorFile file = TensorFile.open(Path.of("model.safetensors"))) {
 *   Tensor weight = file.read(backend, "dense.weight");
 * }
 * }</pre>
 *
 * <p>A damaged or unsupported file gives a {@link TensorFileException}, and a name that the file
 * lacks an {@link IllegalArgumentException}. Tensors outlive the file. Several threads may read at
 * once, and an interrupt of one does not disturb the others.
 */
public final class TensorFile implements AutoCloseable {
  private static final int NAMES_LISTED = 20;

  private final Path path;
  private final Contents contents;
  private final List<String> names;
  private volatile boolean closed;

  private TensorFile(Path path, Contents contents) {
    this.path = path;
    this.contents = contents;
    this.names = List.copyOf(contents.entries().keySet());
  }

  /** Opens a file and checks its header. Its first bytes decide the format, not its name. */
  public static TensorFile open(Path path) throws IOException {
    try {
      return new TensorFile(path, FormatDetector.open(path, true));
    } catch (IOException e) {
      throw Faults.at(path.toString(), e);
    }
  }

  /** Reads the only tensor of a file. */
  public static Tensor load(Backend backend, Path path) throws IOException {
    try (TensorFile file = open(path)) {
      return file.read(backend);
    }
  }

  /**
   * Reads every tensor of a file, in the file's order, and then the tied weights whose names have a
   * dot, as those of a PyTorch module's layers do. These share the storage of what they are tied
   * to. A failure leaves none open.
   */
  public static Map<String, Tensor> loadAll(Backend backend, Path path) throws IOException {
    try (TensorFile file = open(path);
        Scope scope = backend.scope()) {
      Map<String, Tensor> tensors = new LinkedHashMap<>();
      for (String name : file.names()) {
        tensors.put(name, file.read(backend, name));
      }
      for (String name : file.tiedNames()) {
        tensors.put(
            name, Objects.requireNonNull(tensors.get(file.metadata().get(name))).duplicate());
      }
      tensors.replaceAll((name, tensor) -> scope.keep(tensor));
      return Collections.unmodifiableMap(tensors);
    }
  }

  /** Writes one tensor, named after the file, as {@link TensorFileWriter} does. */
  public static void save(Path path, Tensor tensor) throws IOException {
    saveAll(path, Map.of(FormatDetector.stem(path), tensor));
  }

  /** Writes named tensors, in the map's order, as {@link TensorFileWriter} does. */
  public static void saveAll(Path path, Map<String, Tensor> tensors) throws IOException {
    try (TensorFileWriter writer = TensorFileWriter.create(path)) {
      for (Map.Entry<String, Tensor> entry : tensors.entrySet()) {
        writer.write(entry.getKey(), entry.getValue());
      }
      writer.commit();
    }
  }

  /** The format that the file turned out to have. */
  public TensorFormat format() {
    return contents.format();
  }

  /** The files that it reads: the one that was opened, then any shards. */
  public List<Path> paths() {
    return Stream.concat(Stream.of(path), contents.shards().stream()).toList();
  }

  /**
   * The stored tensors' names, in the file's order. That of a .npy file is the file's, without
   * extension. A tied weight is not among them, but can be read by its name: the {@link #metadata}
   * maps that to a stored one.
   */
  public List<String> names() {
    return names;
  }

  /**
   * The names of the tied weights that have a dot, which tells them from a remark in the metadata.
   */
  public List<String> tiedNames() {
    Set<String> stored = contents.entries().keySet();
    return metadata().entrySet().stream()
        .filter(item -> stored.contains(item.getValue()))
        .map(Map.Entry::getKey)
        .filter(name -> name.contains(".") && !stored.contains(name))
        .toList();
  }

  /** The text metadata, which only .safetensors has. */
  public Map<String, String> metadata() {
    return contents.metadata();
  }

  /** The dtype of a tensor, from its header alone. */
  public DType dtype(String name) throws IOException {
    return with(name, entry -> entry.locate().type().dtype());
  }

  /** The shape of a tensor, from its header alone. */
  public Shape shape(String name) throws IOException {
    return with(name, entry -> Shape.of(entry.dims()));
  }

  /** Reads the file's only tensor. */
  public Tensor read(Backend backend) throws IOException {
    if (names.size() != 1) {
      throw new IllegalArgumentException(path + ": a tensor's name is needed; " + listNames());
    }
    return read(backend, names.get(0));
  }

  /** Reads a tensor onto the backend's device. Its size is bounded only by the backend. */
  public Tensor read(Backend backend, String name) throws IOException {
    return with(name, entry -> entry.locate().read(backend));
  }

  /**
   * Streams a numeric tensor's bytes, little-endian and row-major however they are stored, with no
   * backend and without holding it all. That works for a .safetensors dtype that Isomer lacks too.
   * Close the stream before the file.
   */
  public InputStream openBytes(String name) throws IOException {
    return with(
        name,
        entry -> {
          StoredTensor stored = entry.locateBytes();
          if (stored.type().dtype() == DType.STRING) {
            throw new IllegalArgumentException(location(name) + ": strings have no raw bytes");
          }
          InputStream bytes = stored.openBytes();
          return new ExactStream(stored.type().byteSize()) {
            @Override
            int readAt(long position, byte[] into, int offset, int count) throws IOException {
              try {
                return bytes.read(into, offset, count);
              } catch (IOException e) {
                throw Faults.at(location(name), e);
              }
            }

            @Override
            public void close() throws IOException {
              bytes.close();
            }
          };
        });
  }

  /** Closes the file. Closing twice is harmless. */
  @Override
  public void close() throws IOException {
    closed = true;
    contents.resource().close();
  }

  private <T> T with(String name, Access<T> access) throws IOException {
    if (closed) {
      throw new IllegalStateException(path + ": the file is closed");
    }
    Contents.Entry entry = contents.find(name);
    if (entry == null) {
      throw new IllegalArgumentException(
          path + ": no tensor is named " + Faults.quote(name) + "; " + listNames());
    }
    try {
      return access.apply(entry);
    } catch (IOException e) {
      throw Faults.at(location(name), e);
    }
  }

  private String location(String name) {
    return format() == TensorFormat.NPY ? path.toString() : path + ": tensor " + Faults.quote(name);
  }

  private String listNames() {
    String more =
        names.size() > NAMES_LISTED ? " and " + (names.size() - NAMES_LISTED) + " more" : "";
    return names.isEmpty()
        ? "the file holds none"
        : names.stream()
            .limit(NAMES_LISTED)
            .map(Faults::quote)
            .collect(Collectors.joining(", ", "the file holds ", more));
  }

  private interface Access<T> {
    T apply(Contents.Entry entry) throws IOException;
  }
}
