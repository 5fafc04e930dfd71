package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times a loss and its gradient in turns, so that a busy machine slows both alike. */
@Command(
    name = "gradients",
    mixinStandardHelpOptions = true,
    description = "Times the gradients of three models against their forward passes.")
final class GradientCost implements Callable<Integer> {
  @Option(names = "--seconds", description = "How long each row runs (default: ${DEFAULT-VALUE}).")
  private int seconds = 10;

  @Override
  public Integer call() throws IOException {
    System.out.println(Comparison.machine());
    System.out.println("\n| model | backend | forward | gradient | ratio |\n|---|---|---|---|---|");
    for (String backend : List.of("tensorflow", "reference")) {
      try (Backend k = Backends.load(backend)) {
        Workloads.NAMES.stream()
            .filter(name -> name.startsWith("train"))
            .forEach(name -> time(k, name));
      }
    }
    return 0;
  }

  private void time(Backend k, String name) {
    Workloads.Loss<Tensor> model = new Workloads<>(new IsomerModels(k, false)).loss(name);
    UnaryOperator<List<Tensor>> gradient = k.grad(model.function());
    List<Long> forward = new ArrayList<>();
    List<Long> both = new ArrayList<>();
    long start = System.nanoTime();
    do {
      forward.add(nanos(k, () -> model.function().apply(model.weights()).toFloat()));
      both.add(nanos(k, () -> gradient.apply(model.weights()).get(0).toFloatArray()));
    } while (System.nanoTime() - start < seconds * 1e9);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %.3g ms | %.3g ms | %.1f |%n",
        name,
        k.name(),
        millis(forward),
        millis(both),
        millis(both) / millis(forward));
  }

  private static long nanos(Backend k, Runnable work) {
    long start = System.nanoTime();
    Scope scope = k.scope();
    try (scope) {
      work.run();
    }
    return System.nanoTime() - start;
  }

  /** The median of the second half; the first is warm-up. */
  private static double millis(List<Long> nanos) {
    return nanos.stream().skip(nanos.size() / 2).sorted().toList().get(nanos.size() / 4) / 1e6;
  }
}
