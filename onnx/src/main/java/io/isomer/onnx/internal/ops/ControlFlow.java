package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scanned;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Graph;
import io.isomer.onnx.internal.graph.Known;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/**
 * Branches and loops. Java decides them, while tracing where shapes suffice, and else as they run.
 */
final class ControlFlow {
  /** A longer loop runs eagerly, since its trace would cost more than it saves. */
  private static final int MAX_UNROLLED = 32;

  private ControlFlow() {}

  static void addTo(Table t) {
    t.addStructural(
        "If",
        "#cond; then_branch! else_branch!; *",
        c -> c.run.compiled(c.graph(c.flag("cond") ? "then_branch" : "else_branch"), List.of()));
    t.addStructural("Loop", "#M? #cond? initial*; body!; *", ControlFlow::loop);
    t.addStructural(
        "Scan@8",
        "#sequence_lens? inputs*; body! num_scan_inputs! directions; *",
        c -> {
          Dims.require(!c.has("sequence_lens"), "sequence_lens is not supported");
          // This version has a batch axis in front.
          return Dims.values(
              c.k.map(
                  row -> scan(c, row, "directions"),
                  c.values(1).stream().map(input -> input.tensor(c.k)).toList()));
        });
    t.addStructural(
        "Scan@9",
        "inputs*; body! num_scan_inputs! scan_input_axes scan_input_directions scan_output_axes scan_output_directions; *",
        c ->
            Dims.values(
                scan(
                    c,
                    c.values(0).stream().map(input -> input.tensor(c.k)).toList(),
                    "scan_input_directions")));
  }

  private static List<Value> loop(Call c) {
    Graph body = c.graph("body");
    long most = c.integer("M", Long.MAX_VALUE);
    List<Value> state = new ArrayList<>(c.values(2));
    int carried = state.size();
    Dims.require(body.outputs.size() > carried, "its body has too few outputs");
    List<List<Tensor>> stacks =
        Stream.<List<Tensor>>generate(ArrayList::new)
            .limit(body.outputs.size() - carried - 1)
            .toList();
    boolean goesOn = !c.has("cond") || c.flag("cond");
    for (long turn = 0; turn < most && goesOn; turn++) {
      if (turn >= MAX_UNROLLED || (most > MAX_UNROLLED && most < Integer.MAX_VALUE)) {
        c.run.requireEager();
      }
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("Loop: the thread was interrupted");
      }
      List<Value> inputs =
          new ArrayList<>(List.of(Value.of(Known.of(turn)), Value.of(Known.of(true))));
      inputs.addAll(state);
      try (Scope scope = c.k.scope()) {
        List<Value> results = c.run.graph(body, inputs);
        // ONNX Runtime obeys the body's condition even where the node has none.
        goesOn = c.run.read(results.get(0)).longs()[0] != 0;
        for (int i = 0; i < stacks.size(); i++) {
          stacks.get(i).add(scope.keep(results.get(1 + carried + i).tensor(c.k).duplicate()));
        }
        List<Value> next =
            results.subList(1, 1 + carried).stream().map(value -> value.kept(scope::keep)).toList();
        if (turn > 0) {
          state.forEach(Value::release);
        }
        state = next;
      }
    }
    List<Value> outputs = new ArrayList<>(state);
    for (List<Tensor> stack : stacks) {
      TensorType row =
          Objects.requireNonNullElse(
              body.declared.get(outputs.size() + 1), TensorType.of(DType.FLOAT32));
      outputs.add(
          Value.of(
              stack.isEmpty()
                  ? c.k.zeros(Shape.of(Dims.join(new long[] {0}, row.dims())), row.dtype())
                  : c.k.stack(stack)));
    }
    return outputs;
  }

  private static List<Tensor> scan(Call c, List<Tensor> inputs, String directions) {
    Backend k = c.k;
    int scanned = c.positive("num_scan_inputs");
    int carried = inputs.size() - scanned;
    long[] axes = c.ints("scan_input_axes", scanned, 0);
    long[] backwards = c.ints(directions, scanned, 0);
    List<Tensor> rows =
        IntStream.range(0, scanned)
            .mapToObj(
                i -> flipped(k.moveaxis(inputs.get(carried + i), (int) axes[i], 0), backwards[i]))
            .toList();
    Scanned done =
        k.scan(
            (state, row) -> {
              List<Tensor> results =
                  c.run.tensors(
                      c.graph("body"), Stream.concat(state.stream(), row.stream()).toList());
              return new Scanned(
                  results.subList(0, carried), results.subList(carried, results.size()));
            },
            inputs.subList(0, carried),
            rows);
    long[] places = c.ints("scan_output_axes", done.outputs().size(), 0);
    long[] prepended = c.ints("scan_output_directions", places.length, 0);
    return Stream.concat(
            done.carry().stream(),
            IntStream.range(0, places.length)
                .mapToObj(
                    i ->
                        k.moveaxis(
                            flipped(done.outputs().get(i), prepended[i]), 0, (int) places[i])))
        .toList();
  }

  private static Tensor flipped(Tensor x, long backwards) {
    return backwards != 0 ? x.backend().flip(x, 0) : x;
  }
}
