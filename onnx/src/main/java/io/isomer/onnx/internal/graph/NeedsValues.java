package io.isomer.onnx.internal.graph;

/**
 * A node must read a tensor that is only being traced. {@link Stage} then runs it after the
 * program.
 */
final class NeedsValues extends RuntimeException {
  private static final long serialVersionUID = 1;

  NeedsValues() {
    super(null, null, false, false);
  }
}
