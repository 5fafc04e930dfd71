package io.isomer.onnx;

import io.isomer.Backend;
import io.isomer.files.internal.PendingFile;
import io.isomer.onnx.internal.graph.Constant;
import io.isomer.onnx.internal.proto.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a model's own messages again, with the values that its tensors have now. */
final class ModelWriter {
  /** Readers map external data by pages. */
  private static final int ALIGNMENT = 1 << 12;

  private final Backend k;
  private final ModelFile model;

  private ModelWriter(Backend k, ModelFile model) {
    this.k = k;
    this.model = model;
  }

  /** The tensors go into a second file if the first would have more than so many bytes. */
  static void save(Backend k, ModelFile model, Path file, long maxBytes) throws IOException {
    ModelWriter writer = new ModelWriter(k, model);
    Message whole = model.message.mapTensors(writer::inline);
    try (PendingFile pending = PendingFile.create(file)) {
      if (whole.size() <= maxBytes) {
        write(whole, pending);
      } else {
        // A new name, so that the model that this replaces keeps its data until the last step.
        writer.saveApart(
            pending,
            file.resolveSibling(
                file.getFileName()
                    + "."
                    + Long.toHexString(ThreadLocalRandom.current().nextLong())
                    + ".data"));
      }
    } catch (UncheckedIOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private static void write(Message message, PendingFile pending) throws IOException {
    try (OutputStream out = PendingFile.streamTo(pending.channel())) {
      message.write(out);
    }
    pending.commit();
  }

  private Message inline(Message tensor) {
    Constant constant = Objects.requireNonNull(model.constants.get(tensor));
    return constant.stored.withBytes(out -> constant.write(k, out));
  }

  private void saveApart(PendingFile pending, Path data) throws IOException {
    Map<Message, Message> moved = new HashMap<>();
    try (PendingFile tensors = PendingFile.create(data)) {
      for (Map.Entry<Message, Constant> each : model.constants.entrySet()) {
        if (each.getValue().stored.isLarge()) {
          long offset = (tensors.channel().size() + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
          try (OutputStream out = PendingFile.streamTo(tensors.channel().position(offset))) {
            each.getValue().write(k, out);
          }
          moved.put(
              each.getKey(),
              each.getValue().stored.withExternal(String.valueOf(data.getFileName()), offset));
        }
      }
      tensors.commit();
    }
    try {
      write(
          model.message.mapTensors(
              tensor -> moved.containsKey(tensor) ? moved.get(tensor) : inline(tensor)),
          pending);
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(data);
      throw e;
    }
  }
}
