package io.isomer.benchmarks;

import io.isomer.Backends;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The JVM of one library. To "start MODEL" it answers with the first call's time and the length of
 * its result, and to "time MILLISECONDS" with a median. With a second argument it serves all
 * requests from a cold start, and gives their time, that of the slowest after the first, and the
 * sum of their lengths.
 */
final class ModelWorker {
  private ModelWorker() {}

  public static void main(String[] arguments) throws Exception {
    String name = arguments[0];

    ModelLibrary<?> library =
        name.equals("djl")
            ? Class.forName("io.isomer.benchmarks.DjlModels")
                .asSubclass(ModelLibrary.class)
                .getDeclaredConstructor()
                .newInstance()
            : new IsomerModels(
                Backends.load(name.replace(ModelComparison.COMPILED, "")),
                name.endsWith(ModelComparison.COMPILED));
    if (arguments.length > 1) {
      answerRequests(new Workloads<>(library).server());
    }
    serve(model -> new Workloads<>(library).runner(model));
  }

  private static void answerRequests(IntFunction<Supplier<float[]>> server) {
    long total = 0;
    long slowest = 0;
    double lengths = 0;
    for (int request = 0; request < Workloads.REQUESTS; request++) {
      Supplier<float[]> call = server.apply(request);
      long began = System.nanoTime();
      float[] answer = call.get();
      long time = System.nanoTime() - began;
      total += time;
      slowest = request == 0 ? 0 : Math.max(slowest, time);
      lengths += length(answer);
    }
    System.out.println(Worker.MARK + total + " " + slowest + " " + lengths);
    System.exit(0);
  }

  static void serve(Function<String, Supplier<float[]>> models) throws IOException {
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    Supplier<float[]> model = () -> new float[0];
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] words = line.split(" ", -1);
      if (words[0].equals("start")) {
        model = models.apply(words[1]);
        long began = System.nanoTime();
        float[] first = model.get();
        System.out.println(Worker.MARK + (System.nanoTime() - began) + " " + length(first));
      } else {
        System.out.println(Worker.MARK + median(model, Long.parseLong(words[1])));
      }
    }
    System.exit(0);
  }

  static double length(float[] vector) {
    return Math.sqrt(
        IntStream.range(0, vector.length).mapToDouble(i -> (double) vector[i] * vector[i]).sum());
  }

  /** In the first half of a turn, the library before may still have threads that spin. */
  private static long median(Supplier<float[]> model, long milliseconds) {
    List<Long> times = new ArrayList<>();
    long began = System.nanoTime();
    for (long last = began; times.size() < 2 || last - began < milliseconds * 1_000_000; ) {
      Objects.requireNonNull(model.get());
      times.add(System.nanoTime() - last);
      last += times.get(times.size() - 1);
    }
    return times.stream().skip(times.size() / 2).sorted().toList().get(times.size() / 4);
  }
}
