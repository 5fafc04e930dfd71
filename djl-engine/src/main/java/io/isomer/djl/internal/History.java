package io.isomer.djl.internal;

import io.isomer.Tensor;

/**
 * A result as its tape knows it, and its store's version then. It keeps the tape until released.
 */
record History(Recording recording, Graph.Node node, Tensor value, long version) {
  static History held(Call call, Recording recording, Graph.Node node, Tensor value, long version) {
    recording.graph.hold(node, 1);
    return new History(recording, node, call.own(value), version);
  }

  void release() {
    recording.graph.hold(node, -1);
    value.close();
  }
}
