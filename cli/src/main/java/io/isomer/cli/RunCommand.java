package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.files.TensorFileWriter;
import io.isomer.files.TensorFormat;
import io.isomer.onnx.internal.AnyModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Predicts with a Keras or ONNX model, from one tensor file to another.",
    footer =
        """

      Inputs go by their names in the model, or as x0, x1 and so on.
      Outputs are saved under their names, in the model's order.

      Example:
        isomer run model.keras --input images.npy --output scores.npy""")
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
final class RunCommand extends Subcommand {
  @Parameters(
      paramLabel = "MODEL",
      description = "An .onnx or .keras file, or a model in Keras 2's .h5.")
  Path path;

  @Option(
      names = "--input",
      required = true,
      paramLabel = "FILE",
      description = "A .npy, .npz or .safetensors file.")
  Path input;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description = "Where the outputs go. A .npy file holds only one.")
  Path output;

  @Option(
      names = "--backend",
      paramLabel = "NAME[@DEVICE]",
      description = "By default the one that ISOMER_BACKEND names, or the best that starts.")
  @Nullable String backend;

  @Option(
      names = "--batch-size",
      paramLabel = "ROWS",
      description = "The rows that a Keras model gets at once (default: 32).")
  @Nullable Integer batchSize;

  @Mixin final BackendFinder finder = new BackendFinder();

  @Override
  int run(Terminal terminal) throws IOException {
    TensorFormat format = TensorFormat.of(output);
    if (ReportOptions.isSameFile(output, input) || ReportOptions.isSameFile(output, path)) {
      throw new IllegalArgumentException(
          output + ": the output cannot overwrite the input or the model");
    }
    try (Target.Started started = start();
        AnyModel model = AnyModel.load(started.backend(), path)) {
      List<String> names = model.outputNames();
      if (format == TensorFormat.NPY && names.size() > 1) {
        throw new IllegalArgumentException(
            output
                + ": the model has the outputs "
                + names
                + ", so name a .npz or .safetensors file");
      }
      try (TensorFileWriter writer = TensorFileWriter.create(output)) {
        for (Map.Entry<String, Tensor> each :
            predict(model, ModelInputs.read(model, input)).entrySet()) {
          Tensor y = each.getValue();
          // NumPy's formats have no bfloat16.
          writer.write(
              each.getKey(),
              y.dtype() == DType.BFLOAT16 && format != TensorFormat.SAFETENSORS
                  ? y.cast(DType.FLOAT32)
                  : y);
          terminal.out().println(Text.printable(each.getKey() + ": " + y.dtype() + y.shape()));
        }
        writer.commit();
      }
      terminal
          .out()
          .println(Text.printable("saved " + output + " (" + started.description() + ")"));
    }
    return Exit.AGREE;
  }

  private Map<String, Tensor> predict(AnyModel model, List<Tensor> inputs) {
    if (model instanceof AnyModel.Keras keras) {
      return AnyModel.named(
          model.outputNames(),
          batchSize == null
              ? keras.model().predict(inputs)
              : keras.model().predict(inputs, batchSize));
    }
    if (batchSize != null) {
      throw new IllegalArgumentException(
          "--batch-size is for Keras: an ONNX model's answers may depend on its batch, so it gets the inputs whole");
    }
    return model.predict(inputs);
  }

  private Target.Started start() throws IOException {
    if (backend != null) {
      return Target.named(finder, backend, null).start();
    }
    Backend best = Backends.load();
    return new Target.Started(best, best);
  }
}
