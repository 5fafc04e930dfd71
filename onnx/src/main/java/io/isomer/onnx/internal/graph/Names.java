package io.isomer.onnx.internal.graph;

/** Text from a file. */
public final class Names {
  private Names() {}

  /** Safe for a terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }
}
