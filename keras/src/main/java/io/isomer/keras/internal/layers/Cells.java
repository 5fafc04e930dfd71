package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.Padding;
import io.isomer.Scanned;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.Formula;
import io.isomer.keras.Initializer;
import io.isomer.keras.Layer;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.rules.Activations;
import io.isomer.keras.internal.rules.Initializers;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * The recurrent cells. Each runs over a whole sequence, so that its inputs are multiplied once, for
 * all steps. It gives the sequence of outputs, and then the last states.
 */
final class Cells {
  private static final String COMMON =
      " activation=tanh use_bias=true @kernel=glorot_uniform @recurrent=orthogonal @bias=zeros dropout=0"
          + " recurrent_dropout=0 seed=null";

  private static final String GATED = COMMON + " recurrent_activation=sigmoid ~implementation";

  static final String SIMPLE = "units" + COMMON;
  static final String GRU = "units reset_after=true" + GATED;
  static final String LSTM = "units unit_forget_bias=true" + GATED;
  static final String CONV_LSTM = "filters unit_forget_bias=true" + Convolutions.WINDOW + GATED;

  private final Call call;
  private final Backend k;
  private final Config c;
  private final int gates;

  /** Null unless the products are convolutions. */
  private final @Nullable Layout layout;

  private final int axis;
  private final long units;
  private final Tensor kernel;
  private final Tensor recurrentKernel;

  private Cells(Call call, int gates, @Nullable Layout layout) {
    this.call = call;
    this.k = call.backend();
    this.c = call.config();
    this.gates = gates;
    this.layout = layout;
    this.axis = layout == null ? -1 : layout.channelAxis();
    this.units = c.positive(layout == null ? "units" : "filters");
    int rank = layout == null ? 3 : layout.rank() + 3;
    LongFunction<long[]> shape =
        from ->
            layout == null
                ? new long[] {from, gates * units}
                : Convolutions.kernelShape(c, layout, from, gates * units);
    this.kernel = call.weight("kernel", shape.apply(Dims.dim(call.input(rank, rank), axis)));
    this.recurrentKernel = call.weight("recurrent_kernel", shape.apply(units));
  }

  static void addTo(Table<Kind> table) {
    table.add("SimpleRNNCell", SIMPLE, kind(call -> new Cells(call, 1, null).simple()));
    table.add("GRUCell", GRU, kind(call -> new Cells(call, 3, null).gru()));
    table.add("LSTMCell", LSTM, kind(call -> new Cells(call, 4, null).lstm()));
    table.add(
        "ConvLSTMCell",
        CONV_LSTM,
        kind(call -> new Cells(call, 4, Layout.of(call.config(), call.input().rank() - 3)).lstm()));
    table.add("StackedRNNCells", "cells", kind(Cells::stacked));
  }

  private static Kind kind(Formula formula) {
    return Kind.dropsMask(formula).taking("sequences", "first_states", "mask");
  }

  /** How many states a cell has. */
  static int states(Layer cell) {
    return cell.config().has("cells")
        ? Trees.leaves(cell.config().get("cells"), Layer.class).stream()
            .mapToInt(Cells::states)
            .sum()
        : cell.className().endsWith("LSTMCell") ? 2 : 1;
  }

  static List<Tensor> run(
      Call call, Layer cell, Tensor sequences, List<Tensor> states, @Nullable Tensor mask) {
    if (!cell.className().matches(".*Cells?") || !cell.config().module().startsWith("keras")) {
      throw new IllegalArgumentException(
          "its cell must be one of Keras's, but is a " + cell.className());
    }
    if (!states.isEmpty() && states.size() != states(cell)) {
      throw new IllegalArgumentException(
          "it has " + states(cell) + " states, but initial_state has " + states.size());
    }
    return call.apply(cell, sequences, Trees.of("first_states", states, "mask", mask));
  }

  private static Tensor stacked(Call call) {
    Tensor x = call.input();
    List<Tensor> left = call.tensors("first_states");
    for (Layer cell : call.sublayers("cells")) {
      int own = Math.min(left.size(), states(cell));
      List<Tensor> results = run(call, cell, x, left.subList(0, own), call.tensor("mask"));
      left = left.subList(own, left.size());
      call.alsoReturn(results.subList(1, results.size()));
      x = results.get(0);
    }
    return x;
  }

  private Tensor simple() {
    Tensor inputs = project(c.flag("use_bias") ? call.weight("bias", units) : null);
    List<Tensor> masks = recurrentMasks(inputs);
    return scan(
        inputs,
        1,
        (x, states) ->
            List.of(activate(x.plus(product(states.get(0), recurrentKernel, masks, true)))));
  }

  private Tensor gru() {
    boolean after = c.flag("reset_after");
    Tensor bias =
        !c.flag("use_bias")
            ? null
            : after ? call.weight("bias", 2, 3 * units) : call.weight("bias", 3 * units);
    Tensor inputs = project(bias != null && after ? bias.get(0) : bias);
    Tensor recurrentBias = bias != null && after ? bias.get(1) : null;
    List<Tensor> masks = recurrentMasks(inputs);
    List<Tensor> kernels =
        after ? List.of(recurrentKernel) : k.split(recurrentKernel, new long[] {2 * units}, 1);
    int early = after ? masks.size() : Math.min(2, masks.size());
    return scan(
        inputs,
        1,
        (x, states) -> {
          Tensor h = states.get(0);
          Tensor inner = product(h, kernels.get(0), masks.subList(0, early), true);
          List<Tensor> fromH =
              k.split(recurrentBias == null ? inner : inner.plus(recurrentBias), after ? 3 : 2, -1);
          List<Tensor> fromX = k.split(x, 3, -1);
          Tensor update = gate(fromX.get(0).plus(fromH.get(0)));
          Tensor reset = gate(fromX.get(1).plus(fromH.get(1)));
          Tensor kept =
              after
                  ? reset.times(fromH.get(2))
                  : product(
                      reset.times(h), kernels.get(1), masks.subList(early, masks.size()), true);
          return List.of(
              update
                  .times(h)
                  .plus(Dims.complement(update).times(activate(fromX.get(2).plus(kept)))));
        });
  }

  private Tensor lstm() {
    Initializer plain = Initializers.of(c.get("bias_initializer"));
    Initializer opened =
        (on, key, shape) ->
            on.setItem(plain.draw(on, key, shape), on.ones(units), Span.of(units, 2 * units));
    Tensor inputs =
        project(
            c.flag("use_bias")
                ? call.weight("bias", c.flag("unit_forget_bias") ? opened : plain, 4 * units)
                : null);
    List<Tensor> masks = recurrentMasks(inputs);
    return scan(
        inputs,
        2,
        (x, states) -> {
          List<Tensor> z =
              k.split(x.plus(product(states.get(0), recurrentKernel, masks, true)), 4, axis);
          Tensor carry =
              gate(z.get(1)).times(states.get(1)).plus(gate(z.get(0)).times(activate(z.get(2))));
          return List.of(gate(z.get(3)).times(activate(carry)), carry);
        });
  }

  private Tensor activate(Tensor x) {
    return Activations.apply(call, "activation", x);
  }

  private Tensor gate(Tensor x) {
    return Activations.apply(call, "recurrent_activation", x);
  }

  /** The inputs times the kernel, with time as the first axis. */
  private Tensor project(@Nullable Tensor bias) {
    Tensor x = k.swapaxes(call.input().cast(call.dtype()), 0, 1);
    List<Tensor> masks = masks("dropout", Dims.between(x, 1, x.rank()));
    Tensor y = product(x, kernel, masks, false);
    return bias == null ? y : y.plus(axis == -1 ? bias : bias.reshape(Dims.along(y, axis)));
  }

  private long[] stateShape(Tensor inputs) {
    long[] shape = Dims.between(inputs, 1, inputs.rank());
    shape[shape.length + axis] = units;
    return shape;
  }

  private List<Tensor> recurrentMasks(Tensor inputs) {
    return masks("recurrent_dropout", stateShape(inputs));
  }

  /** A mask holds for all steps. With recurrent dropout, each gate has its own. */
  private List<Tensor> masks(String rate, long[] shape) {
    if (!call.training() || c.number(rate) == 0) {
      return List.of();
    }
    return Stream.generate(() -> Dropouts.drop(call, rate, k.ones(Shape.of(shape), call.dtype())))
        .limit(c.number("recurrent_dropout") > 0 || layout != null ? gates : 1)
        .toList();
  }

  private Tensor product(Tensor x, Tensor weights, List<Tensor> masks, boolean recurrent) {
    if (!masks.isEmpty()) {
      List<Tensor> parts = k.split(weights, masks.size(), -1);
      return k.concatenate(
          IntStream.range(0, masks.size())
              .mapToObj(i -> product(x.times(masks.get(i)), parts.get(i), List.of(), recurrent))
              .toList(),
          axis);
    } else if (layout == null) {
      return x.matmul(weights);
    } else if (recurrent) {
      return k.conv(
          x,
          weights,
          ConvOptions.defaults().withPadding(Padding.SAME).withDataFormat(layout.format()));
    }
    Tensor y = k.conv(CoreLayers.merged(x), weights, Convolutions.options(c, layout));
    return y.reshape(Dims.join(Dims.at(x, 0, 1), Dims.between(y, 1, y.rank())));
  }

  /** A masked step keeps the states. The first state is the output. */
  private Tensor scan(
      Tensor inputs, int count, BiFunction<Tensor, List<Tensor>, List<Tensor>> step) {
    List<Tensor> given = call.tensors("first_states");
    List<Tensor> first =
        given.isEmpty()
            ? Collections.nCopies(count, k.zeros(Shape.of(stateShape(inputs)), call.dtype()))
            : given;
    Tensor mask = call.tensor("mask");
    Scanned scanned =
        k.scan(
            (states, row) -> {
              List<Tensor> next = step.apply(row.get(0), states);
              List<Tensor> kept =
                  IntStream.range(0, count)
                      .mapToObj(
                          i ->
                              mask == null
                                  ? next.get(i)
                                  : k.where(row.get(1), next.get(i), states.get(i)))
                      .toList();
              return new Scanned(kept, kept.subList(0, 1));
            },
            first,
            mask == null
                ? List.of(inputs)
                : List.of(inputs, Dims.extended(k.transpose(mask), inputs.rank())));
    call.alsoReturn(scanned.carry());
    return k.swapaxes(scanned.outputs().get(0), 0, 1);
  }
}
