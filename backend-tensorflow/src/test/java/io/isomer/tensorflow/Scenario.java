package io.isomer.tensorflow;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.PoolOptions;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/** Programs that need a JVM of their own. Each prints what {@link OwnProcessTest} asserts on. */
final class Scenario {
  private Scenario() {}

  public static void main(String[] arguments) throws IOException {
    switch (arguments[0]) {
      case "settings" -> System.out.print(Backends.load().info().details());
      case "fallback" -> fallback();
      case "variants" -> variants(Backends.load("tensorflow"));
      case "overflow" -> overflow(Backends.load("tensorflow"));
      case "resident" -> {
        ByteBuffer held = ByteBuffer.allocateDirect(400 << 20);
        System.out.print(Backends.load("tensorflow").ones(2).size() + held.get(0));
      }
      case "functions" ->
          functions(
              Backends.load(arguments[1]),
              Integer.parseInt(arguments[2]),
              Integer.parseInt(arguments[3]));
      case "forget" -> forget(Backends.load(arguments[1]));
      default -> churn(Backends.load(arguments[1]));
    }
  }

  private static void fallback() {
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        Backends.load("tensorflow");
      } catch (BackendUnavailableException e) {
        System.out.println(e.getMessage());
      }
    }
    System.out.print(Backends.load().name());
  }

  /** Prints the growth of resident memory, in MiB, over 6 GiB of tensors that are never closed. */
  private static void forget(Backend k) throws IOException {
    long before = status("VmRSS");
    for (int i = 0; i < 100; i++) {
      k.full(Shape.of(16 << 20), (float) i);
    }
    System.out.print(status("VmHWM") - before);
  }

  /** Prints the growth of resident memory, in MiB, over three million small operations. */
  private static void churn(Backend k) throws IOException {
    Tensor x = k.arange(16f);
    String[] texts = {"a string that is too long to be stored inline".repeat(20)};
    long before = 0;
    try (Scope scope = k.scope()) {
      for (int i = -100_000; i < 1_000_000; i++) {
        before = i == 0 ? status("VmRSS") : before;
        k.add(x, x).close();
        k.cast(x, DType.FLOAT64).close();
        (i % 10 == 0 ? k.array(texts) : i % 10 == 1 ? k.fullLike(x, i) : k.reshape(x, 4, 4))
            .close();
      }
    }
    System.out.print(status("VmRSS") - before);
  }

  /**
   * Prints the growth of resident memory, in MiB, as two threads run kernels that are all
   * different.
   */
  private static void variants(Backend k) throws IOException {
    Tensor one = k.ones(1);
    Tensor line = k.ones(1, 400, 1);
    long before = status("VmRSS");
    IntStream.rangeClosed(1, 40_000)
        .parallel()
        .forEach(
            n -> {
              if (n % 16 == 0) {
                k.concatenate(Collections.nCopies(n / 16, one)).close();
              }
              k.averagePool(line, PoolOptions.size(1 + n % 200).withStrides(1 + n / 200)).close();
            });
    System.out.print(status("VmRSS") - before);
  }

  /** Calls each operation at every depth from the end of the stack up to where it succeeds. */
  private static void overflow(Backend k) {
    Tensor x = k.ones(1, 40, 40, 3);
    Tensor kernel = k.ones(3, 3, 3, 8);
    Tensor square = k.ones(300, 300);
    List<Supplier<Tensor>> calls =
        List.of(
            () -> k.add(x, x),
            () -> k.conv(x, kernel),
            () -> k.matmul(square, square),
            () -> k.sort(square),
            () -> k.array(new String[] {"a"}),
            () -> k.take(x, k.array(-1)),
            () -> k.concatenate(List.of(x, x)),
            () -> k.array(x.toFloatArray()));
    calls.forEach(call -> call.get().close());
    calls.forEach(Scenario::atTheEndOfTheStack);
    System.out.print(k.sum(x).toFloatArray()[0]);
  }

  private static void atTheEndOfTheStack(Supplier<Tensor> call) {
    try {
      atTheEndOfTheStack(call);
    } catch (StackOverflowError e) {
      call.get().close();
    } catch (InternalError e) {
      // How the JDK reports an overflow while it links a lambda on its first use.
      if (!(e.getCause() instanceof StackOverflowError)) {
        throw e;
      }
      call.get().close();
    }
  }

  private static long status(String key) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith(key))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        >> 10;
  }

  /**
   * Prints the growth of resident memory, in MiB, over functions that all differ, on about so many
   * elements.
   */
  private static void functions(Backend k, int count, int size) throws IOException {
    long before = 0;
    for (int i = -count / 10; i < count; i++) {
      before = i == 0 ? status("VmRSS") : before;
      try (Scope scope = k.scope();
          Compiled chain = k.compile(in -> List.of(k.tanh(in.get(0).times(2)).plus(in.get(0))))) {
        chain.apply(List.of(k.ones(size + count + i)));
      }
    }
    System.out.print(status("VmRSS") - before);
  }
}
