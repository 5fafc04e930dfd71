package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.Formula;
import io.isomer.keras.Layer;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Signature;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.rules.Initializers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The recurrent layers, which run a cell over time. */
final class Recurrences {
  private static final String LOOP =
      " return_sequences=false return_state=false go_backwards=false stateful=false unroll=false"
          + " zero_output_for_mask=false use_cudnn=auto !time_major=false";

  private static final String ZEROES = "zero_output_for_mask";

  private Recurrences() {}

  static void addTo(Table<Kind> table) {
    table.add("RNN", "cell" + LOOP, kind(call -> loop(call, call.sublayer("cell"))));
    table.add("SimpleRNN", Cells.SIMPLE + LOOP, withCell("SimpleRNNCell", Cells.SIMPLE));
    table.add("GRU", Cells.GRU + LOOP, withCell("GRUCell", Cells.GRU));
    table.add("LSTM", Cells.LSTM + LOOP, withCell("LSTMCell", Cells.LSTM));
    table.add("ConvLSTM1D", Cells.CONV_LSTM + LOOP, withCell("ConvLSTMCell", Cells.CONV_LSTM));
    table.add("ConvLSTM2D", Cells.CONV_LSTM + LOOP, withCell("ConvLSTMCell", Cells.CONV_LSTM));
    table.add("ConvLSTM3D", Cells.CONV_LSTM + LOOP, withCell("ConvLSTMCell", Cells.CONV_LSTM));
    table.add(
        "Bidirectional",
        "layer backward_layer=null merge_mode=concat",
        kind(Recurrences::bidirectional).preparedBy(Recurrences::withBothLayers));
  }

  private static Kind kind(Formula formula) {
    return Kind.dropsMask(formula).taking("sequences", "initial_state", "mask");
  }

  private static Kind withCell(String cell, String options) {
    return kind(
        call -> {
          Config own = new Signature(options, Map.of()).trimmed(call.config());
          return loop(
              call,
              call.sublayer(
                  "cell", Config.of(cell).with(own.options()).with("name", Names.snakeCase(cell))));
        });
  }

  /** As in Keras 3, a call with an initial state only passes its input's mask on. */
  private static @Nullable Tensor skipping(Call call) {
    return call.tensors("initial_state").isEmpty() || call.config().flag(Catalog.KERAS_2)
        ? call.mask()
        : call.tensor("mask");
  }

  private static Tensor loop(Call call, Layer cell) {
    Backend k = call.backend();
    Config c = call.config();
    Tensor x = call.input(3, Integer.MAX_VALUE);
    Tensor mask = skipping(call);
    UnaryOperator<Tensor> ordered = steps -> c.flag("go_backwards") ? k.flip(steps, 1) : steps;
    Tensor seen =
        mask == null ? null : ordered.apply(mask.cast(DType.BOOL).reshape(Dims.at(x, 0, 1)));
    List<Tensor> first = call.tensors("initial_state");
    if (first.isEmpty() && c.flag("stateful")) {
      first = call.ownWeights().stream().map(state -> call.read(state).cast(call.dtype())).toList();
      if (!first.isEmpty() && Dims.dim(first.get(0), 0) != Dims.dim(x, 0)) {
        throw new IllegalArgumentException(
            "it is stateful, so a batch must have "
                + Dims.dim(first.get(0), 0)
                + " rows, not "
                + Dims.dim(x, 0));
      }
    }
    List<Tensor> results = Cells.run(call, cell, ordered.apply(x), first, seen);
    List<Tensor> states = results.subList(1, results.size());
    for (int i = 0; c.flag("stateful") && i < states.size(); i++) {
      call.assign(
          call.state("rnn_state_" + i, Initializers.of("zeros"), Dims.of(states.get(i))),
          states.get(i));
    }
    if (c.flag("return_state")) {
      call.alsoReturn(states);
    }
    Tensor y = results.get(0);
    boolean zeroes =
        seen != null && (c.flag(ZEROES) || (c.flag(Catalog.KERAS_2) && !first.isEmpty()));
    if (seen != null && zeroes) {
      // Keras 2 gives zeros before the first step that counts, and not the initial state.
      Tensor kept = c.flag(ZEROES) ? seen : k.greater(k.cumsum(seen.cast(DType.INT32), 1), 0);
      y = k.where(Dims.extended(kept, y.rank()), y, 0);
    }
    if (c.flag("return_sequences")) {
      return call.withMask(y, call.mask());
    }
    // The state saves stacking every step's output.
    return zeroes || cell.config().has("cells") ? y.get(Span.all(), -1) : states.get(0);
  }

  /** As Keras does, it copies the layer that it is given, once for each direction. */
  private static Config withBothLayers(Config c) {
    if (!(c.get("layer") instanceof Layer layer) || !layer.config().options().containsKey(ZEROES)) {
      throw c.invalid("layer", "a recurrent layer");
    }
    String name = layer.name().replaceFirst("^forward_", "");
    boolean zeroes = layer.config().flag("return_sequences");
    Layer backward =
        c.get("backward_layer") instanceof Layer given
            ? given
            : layer
                .with("go_backwards", !layer.config().flag("go_backwards"))
                .named("backward_" + name);
    return c.with("layer", layer.with(ZEROES, zeroes).named("forward_" + name))
        .with("backward_layer", backward.with(ZEROES, zeroes));
  }

  private static Tensor bidirectional(Call call) {
    Backend k = call.backend();
    List<Tensor> first = call.tensors("initial_state");
    List<Tensor> outputs = new ArrayList<>();
    List<Tensor> states = new ArrayList<>();
    boolean sequences = false;
    for (int side = 0; side < 2; side++) {
      Layer layer =
          side == 0 ? call.sublayer("forward_layer", "layer") : call.sublayer("backward_layer");
      List<Tensor> own = first.subList(side * first.size() / 2, (side + 1) * first.size() / 2);
      List<Tensor> results =
          call.apply(layer, call.input(), Trees.of("initial_state", own, "mask", skipping(call)));
      sequences = layer.config().flag("return_sequences");
      Tensor y = results.get(0).cast(call.dtype());
      outputs.add(
          call.withMask(side == 1 && sequences ? k.flip(y, 1) : y, sequences ? call.mask() : null));
      states.addAll(results.subList(1, results.size()));
    }
    Tensor y = outputs.get(0);
    if (call.config().has("merge_mode")) {
      y =
          switch (call.config().choice("merge_mode", "concat", "sum", "ave", "mul")) {
            case "concat" -> k.concatenate(outputs, -1);
            case "sum" -> y.plus(outputs.get(1));
            case "ave" -> y.plus(outputs.get(1)).div(2);
            default -> y.times(outputs.get(1));
          };
    } else {
      call.alsoReturn(outputs.subList(1, 2));
    }
    call.alsoReturn(states);
    return call.withMask(y, sequences ? call.mask() : null);
  }
}
