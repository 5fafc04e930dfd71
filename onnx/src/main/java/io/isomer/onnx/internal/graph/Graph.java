package io.isomer.onnx.internal.graph;

import io.isomer.spi.TensorType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that some outputs need, in an order in which they can run. */
public final class Graph {
  public final List<Edge> inputs;
  public final List<Edge> outputs;

  /** What the file says of each output, where it says anything. A free dimension is 0. */
  public final List<@Nullable TensorType> declared;

  public final List<Node> nodes;

  /** What it reads of the graphs around it. */
  public final List<Edge> captures;

  /** Sorts the nodes, and throws if they form a cycle. */
  public Graph(
      List<Edge> inputs, List<Node> all, List<Edge> outputs, List<@Nullable TensorType> declared) {
    this.inputs = inputs;
    this.outputs = outputs;
    this.declared = declared;
    List<Node> sorted = sorted(all);
    Set<Edge> needed = new LinkedHashSet<>(outputs);
    Deque<Node> live = new ArrayDeque<>();
    for (int i = sorted.size() - 1; i >= 0; i--) {
      Node node = sorted.get(i);
      if (node.writes().stream().anyMatch(needed::contains)) {
        live.push(node);
        node.writes().forEach(needed::remove);
        needed.addAll(node.reads);
      }
    }
    inputs.forEach(needed::remove);
    this.nodes = List.copyOf(live);
    this.captures = needed.stream().filter(edge -> edge.fixed() == null).toList();
  }

  public static Map<Edge, Node> producers(List<Node> nodes) {
    Map<Edge, Node> producers = new HashMap<>();
    nodes.forEach(node -> node.writes().forEach(edge -> producers.put(edge, node)));
    return producers;
  }

  /** Keeps the file's order where that is valid. */
  private static List<Node> sorted(List<Node> nodes) {
    Map<Edge, Node> producers = producers(nodes);
    Set<Node> done = new LinkedHashSet<>();
    Map<Node, Iterator<Edge>> open = new HashMap<>();
    for (Node root : nodes) {
      Deque<Node> path = new ArrayDeque<>(List.of(root));
      for (Node node = root; node != null; node = path.peek()) {
        Iterator<Edge> reads = open.computeIfAbsent(node, own -> own.reads.iterator());
        if (!reads.hasNext()) {
          done.add(path.pop());
          continue;
        }
        Node before = producers.get(reads.next());
        if (before != null && !done.contains(before)) {
          if (open.containsKey(before)) {
            throw new IllegalArgumentException("the graph has a cycle through " + before);
          }
          path.push(before);
        }
      }
    }
    return List.copyOf(done);
  }

  /** The same graph, of other nodes. */
  public Graph with(List<Node> others) {
    return new Graph(inputs, others, outputs, declared);
  }

  /** Its nodes and those of the graphs inside them. */
  public Stream<Node> allNodes() {
    return nodes.stream()
        .flatMap(
            node ->
                Stream.concat(Stream.of(node), node.subgraphs().stream().flatMap(Graph::allNodes)));
  }
}
