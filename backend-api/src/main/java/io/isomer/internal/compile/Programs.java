package io.isomer.internal.compile;

import io.isomer.internal.prims.Definitions;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Static analyses of programs. */
public final class Programs {

  private Programs() {}

  /** The number of each step's first result, and then the number of values. */
  static int[] firstResults(Program program) {
    int[] firsts = new int[program.steps().size() + 1];
    firsts[0] = program.arguments().size();
    for (int i = 1; i < firsts.length; i++) {
      firsts[i] = firsts[i - 1] + program.steps().get(i - 1).results().size();
    }
    return firsts;
  }

  /** Removes dead code: the ops that neither lead to a result nor can throw. */
  public static Program pruned(Program program) {
    int[] firsts = firstResults(program);
    BitSet needed = new BitSet();
    BitSet kept = new BitSet();
    program.results().forEach(needed::set);
    for (int i = program.steps().size() - 1; i >= 0; i--) {
      Program.Step step = program.steps().get(i);
      if (IntStream.range(firsts[i], firsts[i + 1]).anyMatch(needed::get) || mayThrow(step)) {
        kept.set(i);
        step.inputs().forEach(needed::set);
      }
    }
    Rewriter rewriter = Rewriter.withSameArguments(program);
    kept.stream().forEach(i -> rewriter.add(program.steps().get(i), firsts[i]));
    return rewriter.finish(program.results());
  }

  private static boolean mayThrow(Program.Step step) {
    Operation operation = step.action().operation();
    return operation != null
        ? Definitions.mayThrow(operation)
        : step.action().bodies().stream()
            .flatMap(body -> body.steps().stream())
            .anyMatch(Programs::mayThrow);
  }

  /** The most bytes that its steps hold at once, if each value is freed at its last use. */
  public static long peakBytes(Program program) {
    int[] firsts = firstResults(program);
    int[] last = program.lastUses();
    long[] freedAfter = new long[program.steps().size()];
    long live = 0;
    long peak = 0;
    for (int i = 0; i < freedAfter.length; i++) {
      Program.Step step = program.steps().get(i);
      for (int value = firsts[i]; value < firsts[i + 1]; value++) {
        long bytes = step.results().get(value - firsts[i]).byteSize();
        live = Shapes.sum(live, bytes);
        if (last[value] != Integer.MAX_VALUE) {
          freedAfter[last[value]] += bytes;
        }
      }
      long inside = step.action().bodies().stream().mapToLong(Programs::peakBytes).max().orElse(0);
      peak = Math.max(peak, Shapes.sum(live, inside));
      live -= freedAfter[i];
    }
    return peak;
  }
}
