package io.isomer.conformance.internal.kit;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/**
 * Finds memory that an engine keeps after {@code release}, which no count of calls can show.
 *
 * <p>A pool or a cache stops growing; a leak grows in every round. The Java heap is watched
 * everywhere, and native memory where the system reports the resident size.
 */
final class LeakCheck {
  private static final int TENSOR_BYTES = 1 << 20;
  private static final int TURNS = 16;
  private static final int ROUNDS = 8;
  private static final int FLAT_ROUNDS_TO_PASS = 3;
  private static final Path STATUS = Path.of("/proc/self/status");

  private LeakCheck() {}

  static Check check() {
    return Check.of("leaks/released-storage", "LIFE-1", subject -> run(subject.backend()));
  }

  private static void run(Backend k) {
    byte[] bytes = new byte[TENSOR_BYTES];
    new SplittableRandom(1).nextBytes(bytes);
    long[] before = memoryInUse();
    int[] flatRounds = new int[before.length];
    for (int round = 0; round < ROUNDS; round++) {
      for (int turn = 0; turn < TURNS; turn++) {
        Scope scope = k.scope();
        try (scope) {
          Tensor x = k.fromBytes(bytes, DType.INT64, Shape.of(TENSOR_BYTES / Long.BYTES));
          k.view(k.reshape(k.cast(x, DType.FLOAT64), 2, -1), DType.INT64);
          k.onesLike(x);
        }
      }
      long[] after = memoryInUse();
      for (int kind = 0; kind < after.length; kind++) {
        flatRounds[kind] += after[kind] - before[kind] < TURNS * TENSOR_BYTES / 2 ? 1 : 0;
      }
      if (Arrays.stream(flatRounds).allMatch(flat -> flat >= FLAT_ROUNDS_TO_PASS)) {
        return;
      }
      before = after;
    }
    throw new AssertionError(
        (flatRounds[0] < FLAT_ROUNDS_TO_PASS ? "the Java heap" : "resident memory")
            + " kept growing, although every storage was released");
  }

  private static long[] memoryInUse() {
    System.gc();
    return new long[] {
      Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory(), residentBytes()
    };
  }

  private static long residentBytes() {
    if (!Files.isReadable(STATUS)) {
      return 0;
    }
    try (Stream<String> lines = Files.lines(STATUS, StandardCharsets.ISO_8859_1)) {
      return 1024
          * lines
              .filter(line -> line.startsWith("VmRSS:"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
