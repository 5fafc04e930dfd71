package io.isomer.spark.examples;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;

/**
 * A cluster on this machine: a driver here, and Spark's own executors in JVMs of their own. It
 * stands in for {@code local-cluster}, whose master and workers serve web pages that cannot be
 * turned off.
 */
final class ExecutorProcesses implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  final SparkSession spark;
  private final List<Process> processes = new ArrayList<>();

  private ExecutorProcesses(SparkSession spark) {
    this.spark = spark;
  }

  static ExecutorProcesses start(String backend, int count)
      throws IOException, InterruptedException {
    ExecutorProcesses cluster =
        new ExecutorProcesses(
            Sessions.on(DriverOnly.MASTER, backend)
                .config("spark.executor.cores", 1)
                .getOrCreate());
    try {
      for (int id = 0; id < count; id++) {
        cluster.launch(id);
      }
      cluster.awaitExecutors();
      return cluster;
    } catch (IOException | InterruptedException | RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  List<Process> processes() {
    return List.copyOf(processes);
  }

  private void launch(int id) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC"));
    // The Vector API is for MLlib's own algebra, and only prints a warning here.
    Stream.of(JavaModuleOptions.defaultModuleOptionArray())
        .filter(
            option ->
                !option.startsWith("--add-modules") && !option.contains("sun.security.action"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            "org.apache.spark.executor.CoarseGrainedExecutorBackend",
            "--driver-url",
            "spark://CoarseGrainedScheduler@"
                + Sessions.LOOPBACK
                + ":"
                + spark.conf().get("spark.driver.port"),
            "--executor-id",
            String.valueOf(id),
            "--bind-address",
            Sessions.LOOPBACK,
            "--hostname",
            Sessions.LOOPBACK,
            "--cores",
            "1",
            "--app-id",
            spark.sparkContext().applicationId()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("SPARK_LOCAL_IP", Sessions.LOOPBACK);
    processes.add(builder.start());
  }

  private void awaitExecutors() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    // The driver is in this list too.
    while (spark.sparkContext().statusTracker().getExecutorInfos().length <= processes.size()) {
      if (!processes.stream().allMatch(Process::isAlive) || Instant.now().isAfter(deadline)) {
        throw new IOException("an executor did not start; its messages are above");
      }
      Thread.sleep(100);
    }
  }

  @Override
  public void close() {
    spark.stop();
    for (Process process : processes) {
      // Once told to stop, an executor removes its temporary files.
      process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join().destroyForcibly();
    }
  }
}
