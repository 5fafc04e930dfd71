package io.isomer.onnx.internal.graph;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the runs of one model share: the compiled form of each graph, and the counts of random
 * draws. Thread-safe.
 */
public final class Programs implements AutoCloseable {
  final Backend backend;
  private final Map<Graph, Stage> stages = new ConcurrentHashMap<>();
  private final Map<Node, Long> draws = new ConcurrentHashMap<>();

  public Programs(Backend backend) {
    this.backend = backend;
  }

  Stage stage(Graph graph) {
    return stages.computeIfAbsent(graph, unused -> new Stage(this, graph));
  }

  long nextDraw(Node node) {
    return draws.merge(node, 1L, Long::sum);
  }

  /** The outputs by name. */
  public Map<String, Tensor> outputs(Graph graph, List<Tensor> inputs) {
    Map<String, Tensor> outputs = new LinkedHashMap<>();
    try (Scope scope = backend.scope();
        Run run = new Run(this, false)) {
      List<Value> results = run.compiled(graph, inputs.stream().map(Value::of).toList());
      for (int i = 0; i < results.size(); i++) {
        put(outputs, graph.outputs.get(i).name, results.get(i));
      }
      outputs.values().forEach(scope::keep);
    }
    return outputs;
  }

  /** What each node gives, op by op. */
  public Map<String, Tensor> nodeOutputs(Graph graph, List<Tensor> inputs) {
    Map<String, Tensor> outputs = new LinkedHashMap<>();
    try (Scope scope = backend.scope();
        Run run = new Run(this, false)) {
      run.bind(graph.inputs, inputs.stream().map(Value::of).toList());
      run.nodes(graph.nodes, List.of(), (edge, value) -> put(outputs, edge.name, value));
      outputs.values().forEach(scope::keep);
    }
    return outputs;
  }

  private void put(Map<String, Tensor> outputs, String name, Value value) {
    if (value.isTensor()) {
      outputs.put(name, value.tensor(backend).duplicate());
    }
    for (int i = 0; value.isSequence() && i < value.items().size(); i++) {
      put(outputs, name + ":" + i, value.items().get(i));
    }
  }

  @Override
  public void close() {
    stages.values().forEach(Stage::close);
  }
}
