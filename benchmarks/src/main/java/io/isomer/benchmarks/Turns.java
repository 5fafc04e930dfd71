package io.isomer.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Times models in worker processes, which take short turns so that a slow moment does not fall on
 * one of them.
 */
final class Turns {
  static final String FIRST_CALL = "+first";

  /** While a heap still grows, its page faults would be most of the time of a small model. */
  static final List<String> HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

  private static final int MILLISECONDS = 300;

  private final Map<String, Process> workers = new LinkedHashMap<>();
  private final Results results = new Results();

  private Turns() {}

  /** Refuses to time libraries whose results differ by more than the agreement. */
  static Results measure(
      List<String> libraries,
      Function<String, ProcessBuilder> worker,
      List<String> models,
      int count,
      double agreement)
      throws IOException {
    Turns turns = new Turns();
    try {
      for (String library : libraries) {
        turns.workers.put(library, worker.apply(library).start());
      }
      for (String model : models) {
        turns.start(model, agreement);
        turns.time(model, count);
      }
    } finally {
      turns.workers.values().forEach(Process::destroy);
    }
    return turns.results;
  }

  private void start(String model, double agreement) throws IOException {
    List<Double> lengths = new ArrayList<>();
    for (Map.Entry<String, Process> worker : workers.entrySet()) {
      double[] first = ask(worker.getValue(), "start " + model);
      results.add(worker.getKey() + FIRST_CALL, model, first[0]);
      lengths.add(first[1]);
    }
    requireAgreement(workers.keySet(), model, lengths, agreement);
  }

  static void requireAgreement(
      Collection<String> libraries, String model, List<Double> lengths, double agreement) {
    if (!lengths.stream().allMatch(length -> Math.abs(length / lengths.get(0) - 1) < agreement)) {
      throw new IllegalStateException(libraries + " disagree on " + model + ": " + lengths);
    }
  }

  private void time(String model, int count) throws IOException {
    for (int turn = -count; turn < count; turn++) {
      for (Map.Entry<String, Process> worker : workers.entrySet()) {
        double time = ask(worker.getValue(), "time " + MILLISECONDS)[0];
        if (turn >= 0) {
          results.add(worker.getKey(), model, time);
        }
      }
    }
  }

  private static double[] ask(Process worker, String request) throws IOException {
    Writer requests = worker.outputWriter(StandardCharsets.UTF_8);
    requests.append(request).append('\n').flush();
    return answer(worker);
  }

  static double[] answer(Process worker) throws IOException {
    BufferedReader answers = worker.inputReader(StandardCharsets.UTF_8);
    StringBuilder log = new StringBuilder();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(Worker.MARK)) {
        return Stream.of(line.split(" ", -1)).skip(1).mapToDouble(Double::parseDouble).toArray();
      }
      log.append('\n').append(line);
    }
    throw new IOException("a measurement failed:" + log);
  }
}
