package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.files.TensorFileWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** All that a run needs to go on: what a checkpoint holds. */
record Progress(long step, HostTensors weights, HostTensors state) {
  static final String STATE_PREFIX = "optimizer/";
  private static final String STEP = "isomer.step";
  private static final String BATCHES = "isomer.batches";

  /** Refuses a checkpoint of another model, or of data in another number of batches. */
  static Progress load(Backend k, Path path, HostTensors initial, int batches) throws IOException {
    Scope scope = k.scope();
    try (scope;
        TensorFile file = TensorFile.open(path)) {
      String step = file.metadata().getOrDefault(STEP, "");
      if (!step.matches("\\d{1,18}")) {
        throw new IllegalArgumentException(path + " is no checkpoint: its metadata has no " + STEP);
      }
      if (!String.valueOf(batches).equals(file.metadata().get(BATCHES))) {
        throw new IllegalArgumentException(
            path
                + " was trained on "
                + file.metadata().get(BATCHES)
                + " batches, but the data has "
                + batches);
      }
      Map<String, Tensor> weights = new LinkedHashMap<>();
      Map<String, Tensor> state = new LinkedHashMap<>();
      for (String name : file.names()) {
        if (name.startsWith(STATE_PREFIX)) {
          state.put(name.substring(STATE_PREFIX.length()), file.read(k, name));
        } else {
          weights.put(name, file.read(k, name));
        }
      }
      return new Progress(
          Long.parseLong(step),
          like(initial, weights, path + " is of another model"),
          HostTensors.of(state));
    }
  }

  void save(Backend k, Path path, int batches) throws IOException {
    Scope scope = k.scope();
    try (scope;
        TensorFileWriter writer = TensorFileWriter.create(path)) {
      writer.putMetadata(STEP, String.valueOf(step));
      writer.putMetadata(BATCHES, String.valueOf(batches));
      for (Map.Entry<String, Tensor> weight : weights.toTensors(k).entrySet()) {
        writer.write(weight.getKey(), weight.getValue());
      }
      for (Map.Entry<String, Tensor> part : state.toTensors(k).entrySet()) {
        writer.write(STATE_PREFIX + part.getKey(), part.getValue());
      }
      writer.commit();
    }
  }

  Progress next(Backend k, Optimizer optimizer, HostTensors gradients) {
    Scope scope = k.scope();
    try (scope) {
      Map<String, Tensor> moved = weights.toTensors(k);
      Map<String, Tensor> kept = state.toTensors(k);
      optimizer.update(
          k,
          step + 1,
          moved,
          Maps.mapValues(
              gradients.toTensors(k),
              (name, gradient) -> gradient.cast(Maps.get(moved, name).dtype())),
          kept);
      return new Progress(
          step + 1, like(weights, moved, "the optimizer changed the model"), HostTensors.of(kept));
    }
  }

  /**
   * The tensors in the order of a model's weights, whose names, dtypes and shapes they must have.
   */
  private static HostTensors like(
      HostTensors model, Map<String, Tensor> tensors, String otherwise) {
    Map<String, String> wanted = Maps.mapValues(model.asMap(), (name, weight) -> weight.toString());
    Map<String, String> found =
        Maps.mapValues(
            tensors, (name, tensor) -> tensor.dtype() + Arrays.toString(tensor.shape().asArray()));
    for (String name : Stream.concat(wanted.keySet().stream(), found.keySet().stream()).toList()) {
      if (!Objects.equals(wanted.get(name), found.get(name))) {
        throw new IllegalArgumentException(
            otherwise
                + ": the weight \""
                + name
                + "\" is "
                + found.getOrDefault(name, "missing")
                + ", but should be "
                + wanted.getOrDefault(name, "absent"));
      }
    }
    return HostTensors.of(Maps.mapValues(wanted, (name, type) -> Maps.get(tensors, name)));
  }
}
