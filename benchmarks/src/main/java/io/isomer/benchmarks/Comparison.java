package io.isomer.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times every library in a JVM of its own, and writes the performance page. */
@Command(
    name = "compare",
    mixinStandardHelpOptions = true,
    description = "Times both backends beside the peers, and rewrites the performance page.")
final class Comparison implements Callable<Integer> {

  private static final int STARTS = 7;

  private final Path root = Path.of("");
  private final Results results = new Results();

  @Option(
      names = "--python",
      description = "A Python with numpy and ml_dtypes (default: ${DEFAULT-VALUE}).")
  private String python = "python3";

  @Option(
      names = "--only",
      description =
          "Times only the rows whose title matches this pattern, and leaves the page alone.")
  private @Nullable Pattern only;

  @Override
  public Integer call() throws Exception {
    List<Row> rows = chosen(Row.compared());
    List<String> peers = Results.PEERS.stream().filter(Comparison::isBuilt).toList();
    measure(worker("time", "tensorflow,bare,arraycopy", rows), "");
    measure(worker("time", "reference", rows), "");
    for (String peer : peers) {
      measure(worker("time", peer, rows), "");
    }
    numpy(rows);
    for (int round = 0; round < STARTS && !chosen(List.of(Row.START)).isEmpty(); round++) {
      for (String library :
          Stream.concat(Stream.of("tensorflow", "reference"), peers.stream()).toList()) {
        timeStart(library);
      }
    }
    List<Row> shown = Stream.concat(rows.stream(), chosen(List.of(Row.START)).stream()).toList();
    if (only == null) {
      measureTheRest();
    }
    String tables = Tables.of(results, shown, machine(), only == null);
    System.out.print(tables);
    if (only == null) {
      Tables.putOnPage("operations", tables);
    }
    return 0;
  }

  private List<Row> chosen(List<Row> rows) {
    return rows.stream().filter(row -> only == null || only.matcher(row.title()).find()).toList();
  }

  private void measureTheRest() throws IOException, InterruptedException {
    List<Row> large = Row.STREAMING.stream().map(work -> new Row(work, Row.LARGE)).toList();
    for (boolean pooled : List.of(false, true)) {
      ProcessBuilder worker = worker("time", "tf-java", large);
      // On some processors oneDNN is on by default, and brings a pool of its own.
      worker
          .environment()
          .putAll(
              Map.of(
                  "TF_ENABLE_ONEDNN_OPTS",
                  "0",
                  "TF_CPU_ALLOCATOR_USE_BFC",
                  String.valueOf(pooled)));
      measure(worker, pooled ? Results.POOLED : Results.UNPOOLED);
    }
    for (String backend : List.of("tensorflow", "reference")) {
      measure(worker("time", backend, Row.scaled()), "");
      ProcessBuilder worker = worker("memory", backend, large);
      // The pool would hide the temporaries from the operating system.
      worker.environment().put("TF_CPU_ALLOCATOR_USE_BFC", "false");
      measure(worker, Results.MEMORY);
    }
  }

  static boolean isBuilt(String peer) {
    try {
      return peer.equals("tf-java") || Library.class.isAssignableFrom(Library.peer(peer));
    } catch (ClassNotFoundException e) {
      System.err.println(peer + " is left out: it needs the Maven profile peers");
      return false;
    }
  }

  private static ProcessBuilder worker(String task, String libraries, List<Row> rows) {
    return Processes.java(
        Worker.class,
        libraries,
        List.of(),
        Stream.concat(Stream.of(task, libraries), rows.stream().map(Row::key)).toList());
  }

  private void numpy(List<Row> rows) throws InterruptedException {
    try {
      measure(
          Processes.withDefaults(
              Stream.concat(
                      Stream.of(python, root.resolve("benchmarks/time_numpy.py").toString()),
                      rows.stream().map(Row::key))
                  .toList()),
          "");
    } catch (IOException e) {
      System.err.println("NumPy is left out: " + e.getMessage());
    }
  }

  private void measure(ProcessBuilder builder, String suffix)
      throws IOException, InterruptedException {
    run(
        builder,
        line -> {
          String[] words = line.split(" ", -1);
          results.add(words[1] + suffix, Row.parse(words[2]), Double.parseDouble(words[3]));
          System.err.println(line + suffix);
        });
  }

  private void timeStart(String library) throws IOException, InterruptedException {
    long start = System.nanoTime();
    run(
        worker("start", library, List.of()),
        line -> results.add(library, Row.START, (double) (System.nanoTime() - start)));
  }

  private static void run(ProcessBuilder builder, Consumer<String> figures)
      throws IOException, InterruptedException {
    Process process = builder.start();
    StringBuilder log = new StringBuilder();
    try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
      output
          .lines()
          .forEach(
              line -> {
                if (line.startsWith(Worker.MARK)) {
                  figures.accept(line);
                } else {
                  log.append('\n').append(line);
                }
              });
    }
    if (process.waitFor() != 0) {
      throw new IOException("a measurement failed:" + log);
    }
  }

  static String machine() throws IOException {
    String processor =
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 2))
            .findFirst()
            .orElse(System.getProperty("os.arch"));
    return "Measured on "
        + LocalDate.now(ZoneOffset.UTC)
        + ": "
        + Runtime.getRuntime().availableProcessors()
        + " cores of "
        + processor
        + ", Linux, JDK "
        + System.getProperty("java.version")
        + ", no GPU.";
  }
}
