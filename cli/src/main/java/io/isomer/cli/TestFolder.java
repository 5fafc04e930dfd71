package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A folder in the layout of ONNX's own tests: model.onnx, and test_data_set_N with input_N.pb and
 * output_N.pb.
 */
final class TestFolder {
  private TestFolder() {}

  static boolean isOne(Path path) {
    return Files.exists(model(path));
  }

  static Path model(Path folder) {
    return folder.resolve("model.onnx");
  }

  static List<Path> dataSets(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> sets =
          files
              .filter(file -> String.valueOf(file.getFileName()).startsWith("test_data_set_"))
              .sorted()
              .toList();
      if (sets.isEmpty()) {
        throw new IllegalArgumentException(
            folder + ": it has no test_data_set_0; to compare backends, name its model.onnx");
      }
      return sets;
    }
  }

  /** The tensors of a kind, "input" or "output", which must be one for each of these names. */
  static List<Tensor> read(Backend k, Path set, String kind, List<String> names)
      throws IOException {
    List<Tensor> tensors = new ArrayList<>();
    while (Files.exists(set.resolve(kind + "_" + tensors.size() + ".pb"))) {
      tensors.add(OnnxModel.readTensor(k, set.resolve(kind + "_" + tensors.size() + ".pb")));
    }
    if (tensors.size() != names.size()) {
      throw new IllegalArgumentException(
          set
              + ": the model has the "
              + kind
              + "s "
              + names
              + ", but there are "
              + tensors.size()
              + " files named "
              + kind
              + "_N.pb");
    }
    return tensors;
  }
}
