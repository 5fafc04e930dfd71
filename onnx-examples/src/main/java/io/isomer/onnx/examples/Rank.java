package io.isomer.onnx.examples;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Tensor;
import io.isomer.examples.Commands;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code examples/rank}. */
@Command(
    name = "examples/rank",
    description = "Ranks sentences by how near their meaning is to a query's, in pure Java.")
public final class Rank implements Callable<Integer> {
  private static final List<String> SAMPLE =
      List.of(
          "How do I make my program run faster?",
          "The soup needs more salt.",
          "Profile the code before you optimize it.",
          "She ran a fast marathon on Sunday.",
          "Caching results can speed up an application.");

  @Parameters(
      arity = "0..*",
      paramLabel = "SENTENCE",
      description = "The query, and then the sentences to rank. By default, a sample.")
  private List<String> sentences = SAMPLE;

  @Option(
      names = "--int8",
      description = "Uses the quantized model, which is a quarter of the size.")
  private boolean quantized;

  private final PrintStream out;

  Rank(PrintStream out) {
    this.out = out;
  }

  /** Prints each sentence with its cosine similarity, the nearest first. */
  public static void main(String[] args) {
    System.exit(Commands.run(new Rank(System.out), args));
  }

  @Override
  public Integer call() throws IOException {
    if (sentences.size() < 2) {
      throw new IllegalArgumentException("give a query and at least one sentence, each in quotes");
    }
    try (Backend k = Backends.load("reference");
        Embedder embedder = new Embedder(k, quantized)) {
      Tensor vectors = k.stack(sentences.stream().map(embedder::embed).toList());
      float[] similarity = vectors.matmul(vectors.get(0)).toFloatArray();
      out.println(printable(0));
      IntStream.range(1, sentences.size())
          .boxed()
          .sorted(Comparator.comparingDouble(i -> -similarity[i]))
          .forEach(i -> out.printf(Locale.ROOT, "%6.3f  %s%n", similarity[i], printable(i)));
    }
    return 0;
  }

  private String printable(int sentence) {
    return sentences.get(sentence).replaceAll("\\p{Cc}", "?");
  }
}
