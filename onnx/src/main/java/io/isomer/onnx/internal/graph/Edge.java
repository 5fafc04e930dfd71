package io.isomer.onnx.internal.graph;

import org.jspecify.annotations.Nullable;

/** A name in a graph, after scopes are resolved. Edges compare by identity. */
public final class Edge {
  public final String name;

  // The file gives its value as one of these, or not at all.
  public @Nullable Constant constant;
  public @Nullable Known literal;

  public Edge(String name) {
    this.name = name;
  }

  /** Null unless the file gives its value. */
  public @Nullable Value fixed() {
    return constant != null ? Value.of(constant) : literal != null ? Value.of(literal) : null;
  }
}
