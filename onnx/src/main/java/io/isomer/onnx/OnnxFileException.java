package io.isomer.onnx;

import io.isomer.onnx.internal.graph.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A file is damaged, is no ONNX model, or has what cannot be run. The message starts with its path.
 */
public final class OnnxFileException extends IOException {
  private static final long serialVersionUID = 1L;

  OnnxFileException(Path file, String message, @Nullable Throwable cause) {
    super(
        file + ": " + message.lines().map(Names::printable).collect(Collectors.joining("\n")),
        cause);
  }
}
