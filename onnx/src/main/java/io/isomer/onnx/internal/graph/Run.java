package io.isomer.onnx.internal.graph;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass through a model's nodes: eager, or as part of a trace. */
public final class Run implements AutoCloseable {
  private final Programs programs;
  private final Backend k;
  private final boolean tracing;
  private final Map<Edge, Value> values = new HashMap<>();
  private final List<Value> held = new ArrayList<>();

  Run(Programs programs, boolean tracing) {
    this.programs = programs;
    this.k = programs.backend;
    this.tracing = tracing;
  }

  /** Ends the trace of the node that calls it, which will run eagerly. */
  public void requireEager() {
    if (tracing) {
      throw new NeedsValues();
    }
  }

  public Known read(Value value) {
    Known known = value.readIfFixed(k);
    if (known != null) {
      return known;
    }
    requireEager();
    return Known.of(value.tensor(k));
  }

  Tensor key(Backend on, Node node, @Nullable Double seed) {
    requireEager();
    long key =
        seed == null ? ThreadLocalRandom.current().nextLong() : Double.doubleToLongBits(seed);
    return on.random().foldIn(on.random().key(key), programs.nextDraw(node));
  }

  /** A copy that lasts as long as this run, for a sequence. */
  public Value hold(Value value) {
    if (tracing) {
      return value;
    }
    try (Scope scope = k.scope()) {
      Value kept = value.kept(scope::detach);
      held.add(kept);
      return kept;
    }
  }

  boolean has(Edge edge) {
    return values.containsKey(edge) || edge.fixed() != null;
  }

  Value get(Edge edge) {
    Value value = values.get(edge);
    return value != null ? value : Objects.requireNonNull(edge.fixed());
  }

  List<Value> get(List<Edge> edges) {
    return edges.stream().map(this::get).toList();
  }

  void bind(List<Edge> edges, List<Value> given) {
    if (edges.size() != given.size()) {
      throw new IllegalArgumentException(
          "its graph has " + edges.size() + " inputs, but gets " + given.size());
    }
    for (int i = 0; i < edges.size(); i++) {
      values.put(edges.get(i), given.get(i));
    }
  }

  /** Runs a graph node by node. Its results are in the current scope, or are its inputs. */
  public List<Value> graph(Graph graph, List<Value> inputs) {
    bind(graph.inputs, inputs);
    nodes(graph.nodes, graph.outputs, (edge, value) -> {});
    return get(graph.outputs);
  }

  /** Runs a graph on tensors. */
  public List<Tensor> tensors(Graph graph, List<Tensor> inputs) {
    return graph(graph, inputs.stream().map(Value::of).toList()).stream()
        .map(result -> result.tensor(k))
        .toList();
  }

  /** Runs a graph as a compiled program, as far as it can be one. */
  public List<Value> compiled(Graph graph, List<Value> inputs) {
    if (tracing) {
      return graph(graph, inputs);
    }
    bind(graph.inputs, inputs);
    programs.stage(graph).run(this);
    return get(graph.outputs);
  }

  /** Frees each value at its last use. */
  void nodes(List<Node> nodes, List<Edge> results, BiConsumer<Edge, Value> observer) {
    if (tracing) {
      nodes.forEach(this::node);
      return;
    }
    Map<Edge, Node> last = new HashMap<>();
    for (Node node : nodes) {
      node.writes().forEach(edge -> last.put(edge, node));
      node.reads.forEach(edge -> last.replace(edge, node));
    }
    results.forEach(last::remove);
    for (Node node : nodes) {
      try (Scope scope = k.scope()) {
        node(node);
        node.writes().forEach(edge -> values.put(edge, get(edge).kept(scope::keep)));
      }
      node.writes().forEach(edge -> observer.accept(edge, get(edge)));
      Stream.concat(node.reads.stream(), node.writes().stream())
          .filter(edge -> node.equals(last.get(edge)))
          .forEach(edge -> Objects.requireNonNull(values.remove(edge)).release());
    }
  }

  void node(Node node) {
    List<@Nullable Value> inputs = new ArrayList<>(node.inputs.size());
    boolean known = !node.operator.structural && !node.reads.isEmpty();
    for (Edge edge : node.inputs) {
      Value value = edge == null ? null : get(edge);
      inputs.add(value);
      known &= value == null || value.known() != null;
    }
    try {
      List<? extends @Nullable Value> results = known ? onHost(node, inputs) : null;
      results =
          results != null ? results : node.operator.formula.apply(new Call(k, this, node, inputs));
      for (int i = 0; i < node.outputs.size(); i++) {
        Edge edge = node.outputs.get(i);
        Value result = i < results.size() ? results.get(i) : null;
        if (edge != null && result == null) {
          throw new IllegalArgumentException("it does not give output " + i + " here");
        } else if (edge != null && result != null) {
          values.put(edge, result);
        }
      }
    } catch (IllegalArgumentException | ArithmeticException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(
          Names.printable(node + " of " + inputs + ": " + e.getMessage()), e);
    } catch (CancellationException e) {
      throw e;
    } catch (IllegalStateException e) {
      throw new IllegalStateException(Names.printable(node + ": " + e.getMessage()), e);
    }
  }

  /** Null if a result is too large to be {@link Known}. */
  private @Nullable List<@Nullable Value> onHost(Node node, List<@Nullable Value> inputs) {
    Backend host = Known.host();
    Scope scope = host.scope();
    try (scope) {
      List<@Nullable Value> results = new ArrayList<>();
      for (Value result : node.operator.formula.apply(new Call(host, this, node, inputs))) {
        if (result != null && (result.size() > Known.MAX_SIZE || result.dtype() == DType.STRING)) {
          return null;
        }
        results.add(result == null ? null : Value.of(Known.of(result.tensor(host))));
      }
      return results;
    } catch (MemoryLimitException tooLarge) {
      return null;
    }
  }

  @Override
  public void close() {
    held.forEach(Value::release);
  }
}
