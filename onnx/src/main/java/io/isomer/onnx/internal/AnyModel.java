package io.isomer.onnx.internal;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.KerasTensor;
import io.isomer.keras.Model;
import io.isomer.onnx.OnnxModel;
import io.isomer.onnx.TensorInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Keras or an ONNX model, for the command line, DJL and Spark, which take either. */
public interface AnyModel extends AutoCloseable {
  /** Whether a file starts as a model, or is named as an ONNX one. */
  static boolean isOne(Path file) throws IOException {
    return Model.isKerasFile(file)
        || OnnxModel.isOnnxFile(file)
        || file.toString().endsWith(".onnx");
  }

  /** Its content says which kind it is. If it is neither, its name chooses the error message. */
  static AnyModel load(Backend k, Path file) throws IOException {
    return Model.isKerasFile(file) || !isOne(file)
        ? new Keras(Model.load(k, file))
        : new Onnx(OnnxModel.load(k, file));
  }

  Backend backend();

  List<TensorInfo> inputs();

  List<TensorInfo> outputs();

  /** Runs it, compiled, on all rows at once. */
  Map<String, Tensor> predict(List<Tensor> inputs);

  /** What each layer or node gives, op by op. It leaves no state behind. */
  Map<String, Tensor> steps(List<Tensor> inputs);

  String summaryText();

  @Override
  void close();

  default List<String> inputNames() {
    return inputs().stream().map(TensorInfo::name).toList();
  }

  default List<String> outputNames() {
    return outputs().stream().map(TensorInfo::name).toList();
  }

  static Map<String, Tensor> named(List<String> names, List<Tensor> tensors) {
    if (names.size() != tensors.size()) {
      throw new IllegalArgumentException(
          "the model needs " + names + ", but gets " + tensors.size() + " tensors");
    }
    Map<String, Tensor> named = new LinkedHashMap<>();
    IntStream.range(0, names.size()).forEach(i -> named.put(names.get(i), tensors.get(i)));
    return named;
  }

  record Onnx(OnnxModel model) implements AnyModel {
    @Override
    public Backend backend() {
      return model.backend();
    }

    @Override
    public List<TensorInfo> inputs() {
      return model.inputs();
    }

    @Override
    public List<TensorInfo> outputs() {
      return model.outputs();
    }

    @Override
    public Map<String, Tensor> predict(List<Tensor> inputs) {
      return model.predict(named(inputNames(), inputs));
    }

    @Override
    public Map<String, Tensor> steps(List<Tensor> inputs) {
      return model.nodeOutputs(named(inputNames(), inputs));
    }

    @Override
    public String summaryText() {
      return model.summaryText();
    }

    @Override
    public void close() {
      model.close();
    }
  }

  record Keras(Model model) implements AnyModel {
    private static List<TensorInfo> described(List<String> names, List<KerasTensor> tensors) {
      return IntStream.range(0, names.size())
          .mapToObj(
              i ->
                  new TensorInfo(
                      names.get(i),
                      tensors.get(i).dtype(),
                      Arrays.stream(tensors.get(i).shape().asArray())
                          .mapToObj(dim -> dim < 0 ? "?" : Long.toString(dim))
                          .toList()))
          .toList();
    }

    @Override
    public Backend backend() {
      return model.backend();
    }

    @Override
    public List<TensorInfo> inputs() {
      return described(model.inputNames(), model.inputs());
    }

    @Override
    public List<TensorInfo> outputs() {
      return described(model.outputNames(), model.outputs());
    }

    @Override
    public Map<String, Tensor> predict(List<Tensor> inputs) {
      return named(model.outputNames(), model.compiled().apply(inputs));
    }

    @Override
    public Map<String, Tensor> steps(List<Tensor> inputs) {
      Map<String, Tensor> outputs = model.layerOutputs(inputs);
      model.resetStates();
      return outputs;
    }

    @Override
    public String summaryText() {
      return model.summaryText()
          + Stream.concat(
                  inputs().stream().map(input -> "input " + input),
                  outputs().stream().map(output -> "output " + output))
              .collect(Collectors.joining("\n", "", "\n"));
    }

    @Override
    public void close() {
      model.close();
    }
  }
}
