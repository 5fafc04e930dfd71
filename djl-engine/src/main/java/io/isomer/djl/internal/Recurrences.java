package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.nn.recurrent.RNN;
import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.List;

/** The recurrent cells, with PyTorch's order of gates. */
interface Recurrences extends Extension {
  @Override
  default NDList rnn(
      NDArray input,
      NDArray state,
      NDList params,
      boolean hasBiases,
      int numLayers,
      RNN.Activation activation,
      double dropRate,
      boolean training,
      boolean bidirectional,
      boolean batchFirst) {
    return new RecurrentStack(
            activation == RNN.Activation.RELU ? Recurrences::reluCell : Recurrences::tanhCell,
            hasBiases,
            numLayers,
            training ? dropRate : 0,
            bidirectional,
            batchFirst)
        .run(getArray(), input, List.of(state), params);
  }

  @Override
  default NDList gru(
      NDArray input,
      NDArray state,
      NDList params,
      boolean hasBiases,
      int numLayers,
      double dropRate,
      boolean training,
      boolean bidirectional,
      boolean batchFirst) {
    return new RecurrentStack(
            Recurrences::gruCell,
            hasBiases,
            numLayers,
            training ? dropRate : 0,
            bidirectional,
            batchFirst)
        .run(getArray(), input, List.of(state), params);
  }

  @Override
  default NDList lstm(
      NDArray input,
      NDList states,
      NDList params,
      boolean hasBiases,
      int numLayers,
      double dropRate,
      boolean training,
      boolean bidirectional,
      boolean batchFirst) {
    return new RecurrentStack(
            Recurrences::lstmCell,
            hasBiases,
            numLayers,
            training ? dropRate : 0,
            bidirectional,
            batchFirst)
        .run(getArray(), input, states, params);
  }

  private static List<Tensor> reluCell(
      Backend k, Tensor ofInput, Tensor ofHidden, List<Tensor> state) {
    return List.of(k.relu(ofInput.plus(ofHidden)));
  }

  private static List<Tensor> tanhCell(
      Backend k, Tensor ofInput, Tensor ofHidden, List<Tensor> state) {
    return List.of(k.tanh(ofInput.plus(ofHidden)));
  }

  /** The gates are reset, update and new. */
  private static List<Tensor> gruCell(
      Backend k, Tensor ofInput, Tensor ofHidden, List<Tensor> state) {
    List<Tensor> x = k.split(ofInput, 3, -1);
    List<Tensor> h = k.split(ofHidden, 3, -1);
    Tensor reset = k.sigmoid(x.get(0).plus(h.get(0)));
    Tensor update = k.sigmoid(x.get(1).plus(h.get(1)));
    Tensor proposed = k.tanh(x.get(2).plus(reset.times(h.get(2))));
    return List.of(proposed.plus(update.times(state.get(0).minus(proposed))));
  }

  /** The gates are input, forget, cell and output. */
  private static List<Tensor> lstmCell(
      Backend k, Tensor ofInput, Tensor ofHidden, List<Tensor> state) {
    List<Tensor> gates = k.split(ofInput.plus(ofHidden), 4, -1);
    Tensor added = k.sigmoid(gates.get(0)).times(k.tanh(gates.get(2)));
    Tensor cell = k.sigmoid(gates.get(1)).times(state.get(1)).plus(added);
    return List.of(k.sigmoid(gates.get(3)).times(k.tanh(cell)), cell);
  }
}
