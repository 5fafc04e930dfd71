package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import io.isomer.Backend;
import io.isomer.Scanned;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs a cell over time, layers and directions. A layer has, for each direction, weights of the
 * input and of the state, and likewise biases. DJL's blocks give all its weights first, and PyTorch
 * one direction after the other.
 */
record RecurrentStack(
    Cell cell,
    boolean hasBiases,
    int layers,
    double dropRate,
    boolean bidirectional,
    boolean batchFirst) {
  /** Gives the next state, whose first part is also the output. */
  interface Cell {
    List<Tensor> step(Backend k, Tensor ofInput, Tensor ofHidden, List<Tensor> state);
  }

  NDList run(IsomerArray receiver, NDArray input, List<NDArray> states, NDList params) {
    int perLayer = 2 * directions() * (hasBiases ? 2 : 1);
    if (params.size() != layers * perLayer || input.getShape().dimension() != 3) {
      throw new IllegalArgumentException(
          "a recurrent network of "
              + layers
              + " layers takes an input of rank 3 and "
              + layers * perLayer
              + " parameters, not "
              + input.getShape()
              + " and "
              + params.size());
    }
    return receiver.call(
        call -> {
          Backend k = call.k;
          Tensor sequence = timeFirst(k, call.read(input));
          List<Tensor> initial = call.read(states);
          List<Tensor> weights = call.read(params);
          List<List<Tensor>> finals = new ArrayList<>();
          for (int layer = 0; layer < layers; layer++) {
            Tensor fed =
                layer > 0 && dropRate > 0 ? Layers.dropped(call, sequence, dropRate) : sequence;
            List<Tensor> weightsFirst =
                weights.subList(layer * perLayer, (layer + 1) * perLayer).stream()
                    .sorted(Comparator.comparing(parameter -> parameter.rank() < 2))
                    .toList();
            List<Tensor> outputs = new ArrayList<>();
            for (int direction = 0; direction < directions(); direction++) {
              int row = finals.size();
              Scanned pass =
                  pass(
                      k,
                      fed,
                      initial.stream().map(part -> part.get(row)).toList(),
                      weightsFirst,
                      direction);
              outputs.add(pass.outputs().get(0));
              finals.add(pass.carry());
            }
            sequence = k.concatenate(outputs, -1);
          }
          NDList results = new NDList(call.publish(timeFirst(k, sequence)));
          IntStream.range(0, initial.size())
              .forEach(
                  part ->
                      results.add(
                          call.publish(
                              k.stack(finals.stream().map(state -> state.get(part)).toList()))));
          return results;
        });
  }

  private Scanned pass(
      Backend k, Tensor sequence, List<Tensor> initial, List<Tensor> params, int direction) {
    int weights = 2 * direction;
    int biases = weights + 2 * directions();
    Tensor ofInputs =
        Layers.dense(k, sequence, params.get(weights), hasBiases ? params.get(biases) : null);
    return k.scan(
        (state, ofInput) -> {
          Tensor ofHidden =
              Layers.dense(
                  k,
                  state.get(0),
                  params.get(weights + 1),
                  hasBiases ? params.get(biases + 1) : null);
          List<Tensor> next = cell.step(k, ofInput.get(0), ofHidden, state);
          return new Scanned(next, List.of(next.get(0)));
        },
        initial,
        List.of(ofInputs),
        null,
        direction == 1);
  }

  private Tensor timeFirst(Backend k, Tensor sequence) {
    return batchFirst ? k.swapaxes(sequence, 0, 1) : sequence;
  }

  private int directions() {
    return bidirectional ? 2 : 1;
  }
}
