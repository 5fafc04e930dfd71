package io.isomer.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Case files for tests, written with ' in place of ". */
final class CaseFiles {
  private CaseFiles() {}

  static Path write(Path folder, String... lines) {
    try {
      return Files.writeString(
          folder.resolve("cases.jsonl"), String.join("\n", lines).replace('\'', '"'));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String tensor(String dtype, Object... values) {
    return "{'dtype':'"
        + dtype
        + "','shape':["
        + values.length
        + "],'values':"
        + Arrays.toString(values)
        + "}";
  }

  static String call(String op, String args) {
    return "'op':'" + op + "','args':{" + args + "}";
  }
}
