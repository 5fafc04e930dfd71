package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.AbstractSymbolBlock;
import ai.djl.nn.ParameterList;
import ai.djl.training.ParameterStore;
import ai.djl.util.PairList;
import io.isomer.Scope;
import io.isomer.onnx.TensorInfo;
import io.isomer.onnx.internal.AnyModel;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Keras or ONNX model as a block, for inference. */
final class LoadedBlock extends AbstractSymbolBlock {
  private static final List<String> ENDINGS = List.of("", ".onnx", ".keras", ".h5");

  final AnyModel model;

  LoadedBlock(AnyModel model) {
    this.model = model;
    inputNames = model.inputNames();
  }

  /** The model that a path is, or that a folder has under a name, its own name or "model". */
  static Optional<Path> find(Path path, String name) throws IOException {
    List<Path> candidates = new ArrayList<>(List.of(path));
    for (String stem : List.of(name, String.valueOf(path.getFileName()), "model")) {
      ENDINGS.forEach(ending -> candidates.add(path.resolve(stem + ending)));
    }
    for (Path candidate : candidates) {
      if (Files.exists(candidate) && AnyModel.isOne(candidate)) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  /** Arrays that have the names of the inputs go by those, and others by their order. */
  @Override
  protected NDList forwardInternal(
      ParameterStore store,
      NDList inputs,
      boolean training,
      @Nullable PairList<String, Object> params) {
    if (training) {
      throw new UnsupportedOperationException(
          "DJL cannot train a Keras or ONNX file: use Model.fit in isomer-keras, or OnnxModel.loadTrainable");
    }
    List<String> names = inputs.stream().map(NDArray::getName).toList();
    boolean byName = names.size() == inputNames.size() && names.containsAll(inputNames);
    for (int i = 0; !byName && i < names.size(); i++) {
      if (names.get(i) != null
          && inputNames.contains(names.get(i))
          && inputNames.indexOf(names.get(i)) != i) {
        throw new IllegalArgumentException(
            "the model's inputs are " + inputNames + ", but the arrays are named " + names);
      }
    }
    Scope scope = model.backend().scope();
    try (scope) {
      NDManager manager = inputs.isEmpty() ? store.getManager() : inputs.head().getManager();
      NDList outputs = new NDList();
      model
          .predict(
              (byName ? inputNames.stream().map(inputs::get) : inputs.stream())
                  .map(Bridge::toTensor)
                  .toList())
          .forEach(
              (name, tensor) -> {
                NDArray array = Bridge.toArray(manager, tensor);
                array.setName(name);
                outputs.add(array);
              });
      return outputs;
    }
  }

  private static PairList<String, Shape> described(List<TensorInfo> tensors) {
    return new PairList<>(
        tensors.stream().map(TensorInfo::name).toList(),
        tensors.stream()
            .map(
                tensor ->
                    new Shape(tensor.dims() == null ? new long[] {-1} : tensor.shape().asArray()))
            .toList());
  }

  @Override
  public PairList<String, Shape> describeInput() {
    return described(model.inputs());
  }

  @Override
  public PairList<String, Shape> describeOutput() {
    return described(model.outputs());
  }

  @Override
  public ParameterList getDirectParameters() {
    return new ParameterList();
  }

  @Override
  public void saveParameters(DataOutputStream stream) {
    throw notSavable();
  }

  /** DJL would write a file without any of the weights. */
  static UnsupportedOperationException notSavable() {
    return new UnsupportedOperationException(
        "a model from a Keras or ONNX file has no DJL parameters to save: copy that file");
  }

  @Override
  public String toString() {
    return model.summaryText();
  }
}
