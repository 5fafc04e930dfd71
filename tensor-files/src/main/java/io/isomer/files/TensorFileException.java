package io.isomer.files;

import java.io.IOException;

/** A file is damaged, or holds something that no tensor can. The message starts with its path. */
public final class TensorFileException extends IOException {
  private static final long serialVersionUID = 1L;

  TensorFileException(String message) {
    super(message);
  }

  TensorFileException(String message, Throwable cause) {
    super(message, cause);
  }
}
