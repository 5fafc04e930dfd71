package io.isomer.spark.examples;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.examples.Commands;
import io.isomer.spark.HostTensors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code examples/spark}. */
@Command(
    name = "examples/spark",
    description = "Trains the digits classifier on two Spark executors, and again in one process.",
    showDefaultValues = true)
public final class SparkDigits implements Callable<Integer> {
  private static final double AGREEMENT = 1e-4;

  @Parameters(index = "0", paramLabel = "BACKEND", description = "Such as reference or tensorflow.")
  private String backend = "";

  @Parameters(index = "1", paramLabel = "FOLDER", description = "Where both sets of weights go.")
  private Path folder = Path.of("");

  @Option(names = "--steps", description = "Steps of about 72 images.")
  private int steps = 8 * DigitsJob.BATCHES;

  private SparkDigits() {}

  /** Exits with 1 if the two sets of weights differ by more than 1e-4. */
  public static void main(String[] args) {
    System.exit(Commands.run(new SparkDigits(), args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (steps < 1) {
      throw new IllegalArgumentException("--steps is " + steps + ", but must be at least 1");
    }
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IllegalArgumentException(folder + " is not a folder");
    }
    try (Backend k = Backends.load(backend)) {
      Files.createDirectories(folder);
      DigitsJob job = new DigitsJob(k);
      try (ExecutorProcesses cluster = ExecutorProcesses.start(backend, 2)) {
        cluster
            .processes()
            .forEach(process -> System.out.println("executor process " + process.pid()));
        HostTensors onSpark = job.trainOn(cluster.spark, steps, SparkDigits::report);
        job.save(folder.resolve("spark.safetensors"), onSpark);
        HostTensors single = job.trainHere(steps);
        job.save(folder.resolve("single.safetensors"), single);
        double difference = job.largestDifference(onSpark, single);
        System.out.printf(
            Locale.ROOT, "largest difference between the weights: %.1e%n", difference);
        System.out.printf(
            Locale.ROOT,
            "accuracy on the held-out digits: %.1f%%%n",
            100 * job.accuracy(cluster.spark, onSpark));
        return difference <= AGREEMENT ? 0 : 1;
      }
    }
  }

  private static void report(long step, double loss) {
    if (step % DigitsJob.BATCHES == 0) {
      System.out.printf(Locale.ROOT, "step %d: loss %.4f%n", step, loss);
    }
  }
}
