package io.isomer.onnx.internal.graph;

import io.isomer.Compiled;
import io.isomer.Tensor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A graph as a compiled program, and the nodes that must run eagerly after it: those that read a
 * tensor's values, as NonZero does, and all that follow from them. Tracing finds out which they
 * are.
 */
final class Stage implements AutoCloseable {
  private final Programs programs;
  private final Graph graph;
  private final List<Edge> arguments;

  /** The nodes that have needed values in some trace. */
  private final Set<Node> eager = ConcurrentHashMap.newKeySet();

  /** The last is in use. Other threads may still run the ones before. */
  private final Deque<Split> splits = new ArrayDeque<>();

  Stage(Programs programs, Graph graph) {
    this.programs = programs;
    this.graph = graph;
    this.arguments = Stream.concat(graph.inputs.stream(), graph.captures.stream()).toList();
  }

  private final class Split {
    final int eagerCount = eager.size();
    final List<Node> early = new ArrayList<>();
    final List<Node> late = new ArrayList<>();

    /** What the program gives. */
    final List<Edge> results;

    final Compiled program = programs.backend.compile(this::trace);

    Split() {
      Set<Edge> lateEdges = new HashSet<>();
      Set<Edge> wanted = new HashSet<>(graph.outputs);
      for (Node node : graph.nodes) {
        if (eager.contains(node) || node.reads.stream().anyMatch(lateEdges::contains)) {
          late.add(node);
          lateEdges.addAll(node.writes());
          wanted.addAll(node.reads);
        } else {
          early.add(node);
        }
      }
      results =
          early.stream().flatMap(node -> node.writes().stream()).filter(wanted::contains).toList();
    }

    /** It goes on past a node that needs values, to find all such at once. */
    private List<Tensor> trace(List<Tensor> inputs) {
      Run run = new Run(programs, true);
      run.bind(arguments, inputs.stream().map(Value::of).toList());
      List<Node> failed = new ArrayList<>();
      for (Node node : early) {
        try {
          if (failed.isEmpty() || node.reads.stream().allMatch(run::has)) {
            run.node(node);
          }
        } catch (NeedsValues e) {
          failed.add(node);
        }
      }
      if (failed.isEmpty() && !results.stream().allMatch(edge -> run.get(edge).isTensor())) {
        // A program cannot give a sequence.
        early.stream()
            .filter(node -> !run.get(node.writes()).stream().allMatch(Value::isTensor))
            .forEach(failed::add);
      }
      if (!failed.isEmpty()) {
        eager.addAll(failed);
        throw new NeedsValues();
      }
      return results.stream().map(edge -> run.get(edge).tensor(programs.backend)).toList();
    }
  }

  private synchronized Split split() {
    if (splits.isEmpty() || splits.getLast().eagerCount != eager.size()) {
      splits.add(new Split());
    }
    return splits.getLast();
  }

  /** Gives the graph's outputs their values in a run. */
  void run(Run run) {
    List<Value> inputs = run.get(arguments);
    List<Node> left = inputs.stream().allMatch(Value::isTensor) ? null : graph.nodes;
    while (left == null) {
      Split split = split();
      try {
        if (!split.results.isEmpty()) {
          List<Tensor> results =
              split.program.apply(
                  inputs.stream().map(input -> input.tensor(programs.backend)).toList());
          run.bind(split.results, results.stream().map(Value::of).toList());
        }
        left = split.late;
      } catch (NeedsValues e) {
        // The next split runs those nodes eagerly.
      }
    }
    run.nodes(left, graph.outputs, (edge, value) -> {});
  }

  @Override
  public synchronized void close() {
    splits.forEach(split -> split.program.close());
  }
}
