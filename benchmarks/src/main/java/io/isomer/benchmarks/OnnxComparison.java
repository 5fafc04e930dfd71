package io.isomer.benchmarks;

import io.isomer.onnx.examples.Embedder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the same ONNX files in ONNX Runtime's Java API and in Isomer. */
@Command(
    name = "onnx",
    mixinStandardHelpOptions = true,
    description =
        "Times MiniLM, its int8 form and ResNet-50 beside ONNX Runtime, and rewrites their part of the chart.")
final class OnnxComparison implements Callable<Integer> {
  static final String PEER = "onnxruntime";
  static final String RESNET = "resnet50";

  private static final List<String> OWN = List.of("tensorflow", "reference");
  private static final List<String> LIBRARIES = List.of(PEER, "tensorflow", "reference");
  private static final List<String> ENCODERS = List.of("minilm", "minilm-int8");
  private static final List<String> BATCHES = List.of(RESNET + "-batch-1", RESNET + "-batch-16");
  private static final List<String> FIGURES =
      List.of(", loading", ", memory when loaded", "", ", memory after serving");
  private static final double AGREEMENT = 0.01;

  @Option(
      names = "--python",
      description = "A Python with torchvision and onnx (default: ${DEFAULT-VALUE}).")
  private String python = "python3";

  @Option(names = "--turns", description = "The rounds that count (default: ${DEFAULT-VALUE}).")
  private int turns = 3;

  static Path file(String model) {
    return Path.of("benchmarks/target/onnx", model + ".onnx");
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Files.createDirectories(file(RESNET).resolveSibling(""));
    for (String encoder : ENCODERS) {
      Embedder.copyModel(encoder.endsWith("int8"), file(encoder));
    }
    if (!Files.exists(file(RESNET))
        && new ProcessBuilder(python, "benchmarks/export_resnet.py", file(RESNET).toString())
                .inheritIO()
                .start()
                .waitFor()
            != 0) {
      throw new IOException(python + " could not export ResNet-50");
    }
    Results results =
        Turns.measure(LIBRARIES, library -> worker(library, List.of()), BATCHES, turns, AGREEMENT);
    List<String> models = Stream.concat(ENCODERS.stream(), Stream.of(RESNET)).toList();
    for (int round = 0; round < turns; round++) {
      for (String model : models) {
        fromAColdStart(model, results);
      }
    }
    List<String> timed = Stream.concat(ENCODERS.stream(), BATCHES.stream()).toList();
    StringBuilder table =
        new StringBuilder(
            Comparison.machine()
                + "\n\n"
                + Tables.header(
                    "work",
                    List.of(
                        "ONNX Runtime",
                        "Isomer TensorFlow",
                        "÷ ONNX Runtime",
                        "Isomer reference",
                        "÷ ONNX Runtime")));
    Stream.of(
            timed.stream(),
            models.stream().map(model -> model + FIGURES.get(0)),
            models.stream().map(model -> model + FIGURES.get(1)),
            ENCODERS.stream().map(model -> model + FIGURES.get(3)))
        .flatMap(rows -> rows)
        .forEach(row -> table.append(line(row, results)));
    System.out.print(table);
    Tables.putOnPage("onnx", table.toString());
    Chart.putOnPage(
        "onnx",
        "ONNX files, as a multiple of ONNX Runtime's time.",
        timed,
        OWN.stream().map(library -> library + ModelComparison.COMPILED).toList(),
        (library, row) ->
            results.get(library.replace(ModelComparison.COMPILED, ""), row)
                / results.get(PEER, row));
    return 0;
  }

  private static ProcessBuilder worker(String library, List<String> more) {
    return Processes.java(
        OnnxWorker.class,
        library,
        Turns.HEAP,
        Stream.concat(Stream.of(library), more.stream()).toList());
  }

  private static void fromAColdStart(String model, Results results) throws IOException {
    List<Double> lengths = new ArrayList<>();
    for (String library : LIBRARIES) {
      Process process = worker(library, List.of(model)).start();
      try {
        double[] figures = Turns.answer(process);
        IntStream.range(0, FIGURES.size())
            .forEach(i -> results.add(library, model + FIGURES.get(i), figures[i]));
        lengths.add(figures[FIGURES.size()]);
      } finally {
        process.destroy();
      }
    }
    if (ENCODERS.contains(model)) {
      Turns.requireAgreement(LIBRARIES, model, lengths, AGREEMENT);
    }
  }

  private static String line(String row, Results results) {
    DoubleFunction<String> shown =
        figure ->
            row.contains("memory") ? Math.round(figure / (1 << 20)) + " MiB" : Tables.time(figure);
    double peer = results.get(PEER, row);
    return Tables.line(
        row,
        Stream.concat(
            Stream.of(shown.apply(peer)),
            OWN.stream()
                .map(library -> results.get(library, row))
                .flatMap(own -> Stream.of(shown.apply(own), Tables.digits(own / peer, 2)))));
  }
}
