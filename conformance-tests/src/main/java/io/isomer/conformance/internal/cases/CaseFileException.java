package io.isomer.conformance.internal.cases;

import io.isomer.conformance.internal.data.Text;
import org.jspecify.annotations.Nullable;

/** An input file is at fault. The message is one line: the file, the line and the cause. */
public final class CaseFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CaseFileException(String origin, @Nullable String cause) {
    super(Text.printable(origin + ": " + cause));
  }
}
