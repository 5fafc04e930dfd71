package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.Backend;
import io.isomer.Scanned;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/** One direction of an RNN, a GRU or an LSTM. Its inputs are multiplied once, for all steps. */
final class Recurrences {
  private static final String INPUTS = "X W R B? #sequence_lens? #initial_h?";
  private static final String COMMON =
      "; activations activation_alpha activation_beta clip direction=forward|reverse|bidirectional hidden_size layout output_sequence";

  /** Of the gates' inputs at one step, and the states before it. */
  private interface Cell {
    List<Tensor> next(Recurrences side, Tensor x, List<Tensor> states);
  }

  private final Call c;
  private final Backend k;
  private final int side;
  private final List<UnaryOperator<Tensor>> activations;
  private final Tensor recurrent;

  /** Those of the input, and of the state. */
  private final List<Tensor> biases;

  private Recurrences(Call c, int side, List<UnaryOperator<Tensor>> activations) {
    this.c = c;
    this.k = c.k;
    this.side = side;
    this.activations = activations;
    this.recurrent = weights("R");
    this.biases =
        k.split(
            c.has("B")
                ? c.in("B").get(side)
                : k.zeros(Shape.of(2 * Dims.dim(recurrent, 1)), c.value(0).dtype()),
            2);
  }

  static void addTo(Table t) {
    t.addSeveral(
        "RNN",
        INPUTS + COMMON + "; 2",
        c -> run(c, List.of("Tanh"), List.of("initial_h"), Recurrences::simple));
    t.addSeveral(
        "GRU",
        INPUTS + COMMON + " linear_before_reset; 2",
        c -> run(c, List.of("Sigmoid", "Tanh"), List.of("initial_h"), Recurrences::gru));
    BiConsumer<String, String> lstm =
        (name, more) ->
            t.addSeveral(
                name,
                INPUTS + " #initial_c? P?" + more + COMMON + " input_forget; 3",
                c ->
                    run(
                        c,
                        List.of("Sigmoid", "Tanh", "Tanh"),
                        List.of("initial_h", "initial_c"),
                        Recurrences::lstm));
    lstm.accept("LSTM", "");
    lstm.accept(
        MICROSOFT + "DynamicQuantizeLSTM", " #W_scale #W_zero_point #R_scale #R_zero_point");
  }

  /** With a row for each input. A quantized layer stores them so. */
  private Tensor weights(String name) {
    Tensor own = c.in(name).get(side);
    return c.has("W_scale") ? own : k.transpose(own);
  }

  private Tensor product(Tensor x, String name, Tensor weights) {
    if (!c.has("W_scale")) {
      return x.matmul(weights);
    }
    return QuantizedProducts.dynamic(
        c,
        x,
        Value.of(weights),
        c.in(name + "_scale").get(side),
        Value.of(c.in(name + "_zero_point").get(side)));
  }

  private static List<Value> run(Call c, List<String> defaults, List<String> states, Cell cell) {
    int sides = c.is("direction", "bidirectional") ? 2 : 1;
    List<UnaryOperator<Tensor>> all =
        activations(
            c,
            c.has("activations")
                ? c.texts("activations")
                : Collections.nCopies(sides, defaults).stream().flatMap(List::stream).toList());
    Dims.require(
        all.size() >= sides * defaults.size(),
        "it needs " + defaults.size() + " activations for each direction");
    long units = c.value("R").dim(c.has("W_scale") ? 1 : 2);
    Dims.require(
        c.value("R").dim(0) == sides && c.integer("hidden_size", units) == units,
        "R does not fit the direction or hidden_size");
    List<List<Tensor>> results =
        IntStream.range(0, sides)
            .mapToObj(
                side ->
                    new Recurrences(c, side, all.subList(side * defaults.size(), all.size()))
                        .scan(states, cell))
            .toList();
    List<Value> outputs = new ArrayList<>();
    for (int i = 0; i <= states.size(); i++) {
      int output = i;
      Tensor both =
          c.k.stack(results.stream().map(result -> result.get(output)).toList(), i == 0 ? 1 : 0);
      outputs.add(Value.of(c.flag("layout") ? c.k.moveaxis(both, -2, 0) : both));
    }
    return outputs;
  }

  /** Each takes as many of the alphas and betas as it needs, in turn. */
  private static List<UnaryOperator<Tensor>> activations(Call c, List<String> names) {
    List<Iterator<Double>> given =
        Stream.of("activation_alpha", "activation_beta")
            .<Iterator<Double>>map(
                name -> Arrays.stream(c.has(name) ? c.numbers(name) : new double[0]).iterator())
            .toList();
    List<UnaryOperator<Tensor>> functions = new ArrayList<>();
    for (String name : names) {
      Activations.Activation activation = Activations.SHARED.get(name);
      if (activation == null) {
        throw new IllegalArgumentException("unknown activation " + name);
      }
      double[] numbers = new double[2];
      Arrays.setAll(
          numbers,
          i ->
              i < activation.attributes().size() && given.get(i).hasNext()
                  ? given.get(i).next()
                  : activation.byDefault(i));
      functions.add(x -> activation.formula().of(c.k, x, numbers[0], numbers[1]));
    }
    return functions;
  }

  /**
   * The outputs of all steps, and the last states. A step past a row's length keeps the states, and
   * gives zeros.
   */
  private List<Tensor> scan(List<String> names, Cell cell) {
    Tensor x = c.flag("layout") ? k.swapaxes(c.in(0), 0, 1) : c.in(0);
    List<Tensor> first =
        names.stream()
            .map(
                name ->
                    !c.has(name)
                        ? k.zeros(Shape.of(Dims.dim(x, 1), Dims.dim(recurrent, 0)), x.dtype())
                        : c.flag("layout")
                            ? c.in(name).get(Span.all(), side)
                            : c.in(name).get(side))
            .toList();
    Tensor bias = c.flag("linear_before_reset") ? biases.get(0) : biases.get(0).plus(biases.get(1));
    List<Tensor> rows = new ArrayList<>(List.of(product(x, "W", weights("W")).plus(bias)));
    if (c.has("sequence_lens")) {
      rows.add(
          k.less(Dims.positions(k, Dims.dim(x, 0), 0, 3), Dims.along(c.in("sequence_lens"), 1, 3)));
    }
    Scanned scanned =
        k.scan(
            (states, row) -> {
              List<Tensor> next = cell.next(this, row.get(0), states);
              return row.size() == 1
                  ? new Scanned(next, next.subList(0, 1))
                  : new Scanned(
                      IntStream.range(0, next.size())
                          .mapToObj(i -> k.where(row.get(1), next.get(i), states.get(i)))
                          .toList(),
                      List.of(k.where(row.get(1), next.get(0), 0)));
            },
            first,
            rows,
            null,
            side == 1 || c.is("direction", "reverse"));
    return Stream.concat(scanned.outputs().stream(), scanned.carry().stream()).toList();
  }

  private Tensor activate(int which, Tensor x) {
    return activations
        .get(which)
        .apply(c.has("clip") ? k.clip(x, -c.number("clip"), c.number("clip")) : x);
  }

  private List<Tensor> simple(Tensor x, List<Tensor> states) {
    return List.of(activate(0, x.plus(states.get(0).matmul(recurrent))));
  }

  /** The gates are z, r and h. */
  private List<Tensor> gru(Tensor x, List<Tensor> states) {
    Tensor h = states.get(0);
    boolean linear = c.flag("linear_before_reset");
    long gated = 2 * Dims.dim(h, 1);
    List<Tensor> fromX = k.split(x, 3, 1);
    List<Tensor> fromH =
        linear
            ? k.split(h.matmul(recurrent).plus(biases.get(1)), 3, 1)
            : k.split(h.matmul(Dims.slice(recurrent, 1, Span.to(gated))), 2, 1);
    Tensor update = activate(0, fromX.get(0).plus(fromH.get(0)));
    Tensor reset = activate(0, fromX.get(1).plus(fromH.get(1)));
    Tensor kept =
        linear
            ? reset.times(fromH.get(2))
            : reset.times(h).matmul(Dims.slice(recurrent, 1, Span.from(gated)));
    return List.of(
        update.times(h).plus(k.subtract(1, update).times(activate(1, fromX.get(2).plus(kept)))));
  }

  /** The gates are i, o, f and c, and the first three may peep at the cell. */
  private List<Tensor> lstm(Tensor x, List<Tensor> states) {
    List<Tensor> z = k.split(x.plus(product(states.get(0), "R", recurrent)), 4, 1);
    BiFunction<Integer, Tensor, Tensor> gate =
        (i, cell) ->
            activate(
                0,
                Dims.plus(
                    z.get(i),
                    c.has("P") ? k.split(c.in("P").get(side), 3).get(i).times(cell) : null));
    Tensor input = gate.apply(0, states.get(1));
    Tensor forget = c.flag("input_forget") ? k.subtract(1, input) : gate.apply(2, states.get(1));
    Tensor cell = forget.times(states.get(1)).plus(input.times(activate(1, z.get(3))));
    return List.of(gate.apply(1, cell).times(activations.get(2).apply(cell)), cell);
  }
}
