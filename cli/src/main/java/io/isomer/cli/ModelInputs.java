package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.onnx.TensorInfo;
import io.isomer.onnx.internal.AnyModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/** The inputs of a model, from a tensor file or made up. */
final class ModelInputs {
  private static final long FREE_BATCH = 2;
  private static final long FREE_LENGTH = 96;

  private ModelInputs() {}

  /**
   * Takes each input from the tensor with its name, or else from x0, x1 and so on. One input may
   * also be a file's only tensor.
   */
  static List<Tensor> read(AnyModel model, Path path) throws IOException {
    try (TensorFile file = TensorFile.open(path)) {
      List<String> wanted = model.inputNames();
      List<String> names =
          Stream.of(
                  wanted,
                  numbered("x", wanted.size()),
                  numbered("arr_", wanted.size()),
                  wanted.size() == 1 ? file.names() : wanted)
              .filter(each -> each.size() == wanted.size() && file.names().containsAll(each))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          path
                              + ": the model needs the tensors "
                              + wanted
                              + ", or else "
                              + numbered("x", wanted.size())
                              + ", but it has "
                              + file.names()));
      List<Tensor> inputs = new ArrayList<>();
      for (String name : names) {
        inputs.add(file.read(model.backend(), name));
      }
      return inputs;
    }
  }

  static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  /** Numbers from 0 to below 2, which are the same on every backend and are valid tokens too. */
  static List<Tensor> random(AnyModel model) {
    Backend k = model.backend();
    List<Tensor> inputs = new ArrayList<>();
    for (TensorInfo input : model.inputs()) {
      if (input.dims() == null || input.dtype() == DType.STRING) {
        throw new IllegalArgumentException(
            "the input " + input + " cannot be made up; give it with --input");
      }
      long[] dims = input.shape().asArray();
      Arrays.setAll(dims, i -> dims[i] >= 0 ? dims[i] : i == 0 ? FREE_BATCH : FREE_LENGTH);
      inputs.add(
          k.random()
              .uniform(k.random().key(inputs.size()), Shape.of(dims))
              .times(2)
              .cast(Objects.requireNonNull(input.dtype())));
    }
    return inputs;
  }
}
