package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.files.TensorFile;
import io.isomer.onnx.internal.AnyModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description = "Summarises the tensors in a tensor file, or a Keras or ONNX model.",
    footer =
        """

      Min, max and mean are of the finite values; of complex ones, by modulus.

      Example:
        isomer show model.safetensors""")
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
final class ShowCommand extends Subcommand {
  @Parameters(
      paramLabel = "FILE",
      description = "A .npy, .npz or .safetensors file, an index of shards, or a model.")
  Path path;

  @Override
  int run(Terminal terminal) throws IOException {
    if (AnyModel.isOne(path)) {
      try (Backend k = Backends.load("reference");
          AnyModel model = AnyModel.load(k, path)) {
        terminal.out().print(model.summaryText());
      }
      return Exit.AGREE;
    }
    try (TensorFile file = TensorFile.open(path)) {
      Map<String, String> unreadable = new LinkedHashMap<>();
      Map<String, FileTensor> tensors = FileTensor.allOf(file, unreadable);
      long elements = FileTensor.elements(tensors.values());
      Table table = new Table();
      table.add("name", "dtype", "shape", "min", "max", "mean", "not finite", "values");
      try (Progress progress = Progress.start(terminal, "show", elements)) {
        for (String name : file.names()) {
          FileTensor tensor = tensors.get(name);
          table.add(tensor == null ? List.of(name, "unknown") : row(tensor, progress));
        }
      }
      table.print(terminal.out());
      terminal
          .out()
          .println(
              Terminal.count(tensors.size(), "tensor")
                  + ", "
                  + Terminal.count(elements, "element")
                  + (unreadable.isEmpty()
                      ? ""
                      : "; " + unreadable.size() + " more of an unknown dtype"));
      unreadable.values().forEach(terminal::note);
      file.metadata()
          .forEach(
              (key, value) ->
                  terminal.out().println(Text.printable("metadata " + key + ": " + value)));
    }
    return Exit.AGREE;
  }

  private static List<String> row(FileTensor tensor, Progress progress) throws IOException {
    Summary summary = new Summary(tensor.type());
    try (FileTensor.Chunks chunks = tensor.chunks()) {
      while (chunks.hasNext()) {
        HostTensor chunk = chunks.next();
        summary.add(chunk);
        progress.advance(chunk.size());
      }
    }
    List<String> row =
        new ArrayList<>(
            List.of(
                tensor.name(),
                tensor.type().dtype().toString(),
                Arrays.toString(tensor.type().dims())));
    row.addAll(summary.cells());
    return row;
  }
}
