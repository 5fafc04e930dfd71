package io.isomer.files;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file is damaged, or holds something that no tensor can. The message starts with its path. */
public final class TensorFileException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean unknownDtype;

  TensorFileException(String message) {
    this(message, null, false);
  }

  TensorFileException(String message, Throwable cause) {
    this(message, cause, cause instanceof TensorFileException inner && inner.unknownDtype);
  }

  private TensorFileException(String message, @Nullable Throwable cause, boolean unknownDtype) {
    super(message, cause);
    this.unknownDtype = unknownDtype;
  }

  static TensorFileException unknownDtype(String message) {
    return new TensorFileException(message, null, true);
  }

  /** Whether nothing is damaged, but an array has a type of elements that no tensor has. */
  public boolean isUnknownDtype() {
    return unknownDtype;
  }
}
