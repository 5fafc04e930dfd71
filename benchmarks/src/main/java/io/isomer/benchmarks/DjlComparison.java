package io.isomer.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the same DJL code on its PyTorch engine and on Isomer's, in turns. */
@Command(
    name = "djl",
    mixinStandardHelpOptions = true,
    description = "Times DJL on Isomer beside DJL on PyTorch.")
final class DjlComparison implements Callable<Integer> {
  private static final List<String> ENGINES = List.of("PyTorch", "tensorflow", "reference");
  private static final double AGREEMENT = 1e-3;

  /** The JIT takes some 2,000 training steps to settle. */
  private static final int TURNS = 41;

  @Option(
      names = "--models",
      split = ",",
      description = "Times only these, and leaves the page alone.")
  private List<String> models = DjlWorker.MODELS;

  @Override
  public Integer call() throws IOException {
    Results results =
        Turns.measure(
            ENGINES,
            engine -> Processes.java(DjlWorker.class, engine, Turns.HEAP, List.of(engine)),
            models,
            TURNS,
            AGREEMENT);
    StringBuilder table =
        new StringBuilder(
            Comparison.machine()
                + "\n\n"
                + Tables.header(
                    "DJL code",
                    List.of(
                        "PyTorch",
                        "Isomer TensorFlow",
                        "÷ PyTorch",
                        "Isomer reference",
                        "÷ PyTorch")));
    for (String model : models) {
      double peer = results.get(ENGINES.get(0), model);
      Stream<String> own =
          ENGINES.stream()
              .skip(1)
              .map(engine -> results.get(engine, model))
              .flatMap(time -> Stream.of(Tables.time(time), Tables.digits(time / peer, 2)));
      table.append(Tables.line(model, Stream.concat(Stream.of(Tables.time(peer)), own)));
    }
    System.out.print(table);
    if (models.equals(DjlWorker.MODELS)) {
      Tables.putOnPage("djl", table.toString());
    }
    return 0;
  }
}
