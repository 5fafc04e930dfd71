package io.isomer.files;

import io.isomer.Tensor;
import io.isomer.files.internal.PendingFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Writes a tensor file one tensor at a time, in the format that its extension names.
 *
 * <pre>{@code
 * try (TensorFileWriter writer = TensorFileWriter.create(Path.of("model.safetensors"))) {
 *   writer.write("dense.weight", weight);
 *   writer.commit();
 * }
 * }</pre>
 *
 * <p>The file appears whole at {@link #commit()}, or not at all; until then an existing one is
 * untouched and may be read. What the format cannot hold gives an {@link IllegalArgumentException}.
 * Once a write has failed for any reason, the writer can only be closed. It is for one thread at a
 * time.
 */
public final class TensorFileWriter implements AutoCloseable {
  private final Path path;
  private final TensorFormat format;
  private final PendingFile pending;
  private final Encoder encoder;
  private final Set<String> names = new HashSet<>();
  private final Map<String, String> metadata = new LinkedHashMap<>();
  private boolean usable = true;

  private TensorFileWriter(Path path, TensorFormat format, PendingFile pending, boolean deflate)
      throws IOException {
    this.path = path;
    this.format = format;
    this.pending = pending;
    try {
      this.encoder =
          switch (format) {
            case NPY -> new NpyEncoder(PendingFile.streamTo(pending.channel()));
            case NPZ -> new NpzEncoder(PendingFile.streamTo(pending.channel()), deflate);
            case SAFETENSORS -> new SafetensorsEncoder(pending.channel(), pending.openScratch());
          };
    } catch (IOException e) {
      pending.close();
      throw e;
    }
  }

  /** Starts a .npy, .npz or .safetensors file, in a folder that exists. */
  public static TensorFileWriter create(Path path) throws IOException {
    return start(path, false);
  }

  /** Starts a deflated .npz file, as {@code np.savez_compressed} writes. */
  public static TensorFileWriter createCompressed(Path path) throws IOException {
    if (TensorFormat.of(path) != TensorFormat.NPZ) {
      throw new IllegalArgumentException(path + ": only .npz can be compressed");
    }
    return start(path, true);
  }

  private static TensorFileWriter start(Path path, boolean deflate) throws IOException {
    TensorFormat format = TensorFormat.of(path);
    try {
      return new TensorFileWriter(path, format, PendingFile.create(path), deflate);
    } catch (IOException e) {
      throw Faults.at(path.toString(), e);
    }
  }

  /** Sets an item of text metadata, which only .safetensors holds. */
  public void putMetadata(String key, String value) {
    requireUsable();
    if (format != TensorFormat.SAFETENSORS) {
      throw new IllegalArgumentException(
          path + ": " + format + " cannot hold metadata; write .safetensors");
    }
    if (!Utf8.isWellFormed(key) || !Utf8.isWellFormed(value)) {
      throw new IllegalArgumentException(
          path + ": metadata " + Faults.quote(key) + " is not valid Unicode");
    }
    metadata.put(key, value);
  }

  /**
   * Adds a tensor of any backend, which may be closed straight afterwards. A .npy file keeps no
   * name.
   */
  public void write(String name, Tensor tensor) throws IOException {
    attempt(
        path + ": tensor " + Faults.quote(name),
        () -> {
          Optional<String> refusal = format.refusal(tensor.dtype());
          if (refusal.isPresent()) {
            throw new IllegalArgumentException(refusal.get());
          }
          if (!Utf8.isWellFormed(name)) {
            throw new IllegalArgumentException("the name is not valid Unicode");
          }
          if (!names.add(name)) {
            throw new IllegalArgumentException("the name is already taken");
          }
          encoder.add(name, tensor);
        });
    usable = true;
  }

  /** Completes the file, flushes it to disk and moves it into place in one step. */
  public void commit() throws IOException {
    attempt(
        path.toString(),
        () -> {
          encoder.finish(metadata);
          pending.commit();
        });
  }

  /** Drops everything written, unless it was committed. Closing twice is harmless. */
  @Override
  public void close() throws IOException {
    usable = false;
    try (pending) {
      encoder.close();
    }
  }

  /** Runs a step and leaves the writer unusable, so that half a step can never be committed. */
  private void attempt(String location, Step step) throws IOException {
    requireUsable();
    usable = false;
    try {
      step.run();
    } catch (IOException e) {
      throw Faults.at(location, e);
    } catch (UncheckedIOException e) {
      throw Faults.at(location, Objects.requireNonNull(e.getCause()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(location + ": " + e.getMessage(), e);
    }
  }

  private void requireUsable() {
    if (!usable) {
      throw new IllegalStateException(
          path + ": the writer is committed or closed, or a write has failed");
    }
  }

  private interface Step {
    void run() throws IOException;
  }
}
