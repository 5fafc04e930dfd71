package io.isomer.djl.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * Which of a tape's results were computed from which, to tell when nobody can need the tape. As on
 * PyTorch, a backward pass spends what it goes through, and so all that was computed from that.
 */
final class Graph {
  private final List<Node> nodes = new ArrayList<>();
  private int held;
  private int heldUnspent;

  /** One result. */
  static final class Node {
    private final List<Node> inputs;
    private int holders;
    private boolean reached;
    private boolean spent;

    private Node(List<Node> inputs) {
      this.inputs = new ArrayList<>(inputs);
    }
  }

  synchronized Node add(List<Node> inputs) {
    Node node = new Node(inputs);
    nodes.add(node);
    settle(node);
    return node;
  }

  synchronized void hold(Node node, int change) {
    node.holders += change;
    held += change;
    heldUnspent += node.spent ? 0 : change;
  }

  synchronized boolean hasResults() {
    return held > 0;
  }

  synchronized boolean hasUnspentResults() {
    return heldUnspent > 0;
  }

  synchronized void spend(List<Node> targets) {
    targets.forEach(target -> target.reached = true);
    for (int i = nodes.size() - 1; i >= 0; i--) {
      if (nodes.get(i).reached) {
        nodes.get(i).inputs.forEach(input -> input.reached = true);
      }
    }
    nodes.forEach(this::settle);
  }

  /** A result that is kept must not keep all that came before it. */
  synchronized void clear() {
    nodes.forEach(node -> node.inputs.clear());
    nodes.clear();
  }

  private void settle(Node node) {
    boolean spent = node.reached;
    for (Node input : node.inputs) {
      spent |= input.spent;
    }
    if (spent && !node.spent) {
      node.spent = true;
      heldUnspent -= node.holders;
    }
  }
}
