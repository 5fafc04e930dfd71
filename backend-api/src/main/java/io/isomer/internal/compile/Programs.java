package io.isomer.internal.compile;

import io.isomer.internal.prims.Definitions;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
    program.results().forEach(needed::set);
    Program.@Nullable Step[] kept = new Program.Step[program.steps().size()];
    boolean changed = false;
    for (int i = kept.length - 1; i >= 0; i--) {
      Program.Step step = program.steps().get(i);
      int next = needed.nextSetBit(firsts[i]);
      if ((next >= 0 && next < firsts[i + 1]) || mayThrow(step)) {
        Program.Step less =
            step.action() instanceof Program.Scan scan
                ? prunedScan(step, scan, firsts[i], needed)
                : step;
        less.inputs().forEach(needed::set);
        needed.set(
            firsts[i],
            firsts[i]
                + (less.action() instanceof Program.Scan scan
                    ? scan.carried()
                    : less.results().size()));
        kept[i] = less;
      }
      changed |= kept[i] == null || step.action() instanceof Program.Scan;
    }
    if (!changed) {
      return program;
    }
    Rewriter rewriter = Rewriter.withSameArguments(program);
    for (int i = 0; i < kept.length; i++) {
      Program.Step step = kept[i];
      if (step != null) {
        List<Integer> results = Lists.range(firsts[i], firsts[i + 1]);
        results.removeIf(value -> !needed.get(value));
        rewriter.add(step, results);
      }
    }
    return rewriter.finish(program.results());
  }

  /**
   * Without the stacks that nothing reads, and those that its body does not: each is as long as the
   * loop.
   */
  private static Program.Step prunedScan(
      Program.Step step, Program.Scan scan, int first, BitSet needed) {
    List<Integer> results = Lists.range(0, step.results().size());
    results.removeIf(i -> i >= scan.carried() && !needed.get(first + i));
    Program whole = scan.body();
    Program body =
        pruned(
            new Program(whole.arguments(), whole.steps(), Lists.picked(whole.results(), results)));
    BitSet used = usedValues(body);
    List<Integer> inputs = Lists.range(0, step.inputs().size());
    inputs.removeIf(i -> i >= scan.carried() && !used.get(i));
    int scanned = used.get(scan.carried(), scan.carried() + scan.scanned()).cardinality();
    return new Program.Step(
        new Program.Scan(
            withArguments(body, inputs), scan.carried(), scanned, scan.length(), scan.reverse()),
        Lists.picked(step.inputs(), inputs),
        Lists.picked(step.results(), results));
  }

  /** The values that a step reads, or that it returns. */
  static BitSet usedValues(Program program) {
    BitSet used = new BitSet();
    program.results().forEach(used::set);
    for (Program.Step step : program.steps()) {
      step.inputs().forEach(used::set);
    }
    return used;
  }

  /** The same with only these of its arguments, which are ascending. */
  static Program withArguments(Program program, List<Integer> kept) {
    if (kept.size() == program.arguments().size()) {
      return program;
    }
    Rewriter rewriter = new Rewriter(program.arguments(), kept);
    int[] firsts = firstResults(program);
    for (int i = 0; i < program.steps().size(); i++) {
      rewriter.add(program.steps().get(i), firsts[i]);
    }
    return rewriter.finish(program.results());
  }

  static boolean mayThrow(Program.Step step) {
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
      long inside = 0;
      for (Program body : step.action().bodies()) {
        inside = Math.max(inside, peakBytes(body));
      }
      peak = Math.max(peak, Shapes.sum(live, inside));
      live -= freedAfter[i];
    }
    return peak;
  }
}
