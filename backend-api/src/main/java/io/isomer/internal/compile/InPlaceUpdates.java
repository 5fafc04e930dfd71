package io.isomer.internal.compile;

import io.isomer.spi.OpCode;
import io.isomer.spi.Program;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the updates that need no copy. A chain starts at an argument, and each update in it is the
 * last use of the value before, which has no alias.
 */
final class InPlaceUpdates {
  /** Below this size, a copy costs less than cutting the program in two. */
  private static final long MIN_BYTES = 1 << 17;

  private static final int NONE = -1;

  private final Program program;

  /** For each value, the argument whose chain it continues. */
  private final int[] roots;

  /** For each step that is an update in a chain, the same. */
  private final int[] updates;

  /** The arguments whose chains have an update, and those whose chains may have an alias. */
  private final BitSet updated = new BitSet();

  private final BitSet aliased = new BitSet();

  /** For each loop that continues chains, the positions of those inputs. */
  private final Map<Integer, BitSet> handedOver = new HashMap<>();

  private InPlaceUpdates(Program program, int owned, boolean inLoop) {
    int[] firsts = Programs.firstResults(program);
    int[] lastUses = program.lastUses();
    this.program = program;
    this.roots = new int[lastUses.length];
    this.updates = new int[program.steps().size()];
    Arrays.setAll(
        roots, i -> i < owned && program.arguments().get(i).byteSize() >= MIN_BYTES ? i : NONE);
    Arrays.fill(updates, NONE);
    for (int i = 0; i < updates.length && owned > 0; i++) {
      Program.Step step = program.steps().get(i);
      BitSet inner = inLoop && carried(step) > 0 ? ofLoop(step).updated : new BitSet();
      for (int at = 0; at < step.inputs().size(); at++) {
        int value = step.inputs().get(at);
        int root = roots[value];
        if (root == NONE || aliased.get(root)) {
          continue;
        }
        boolean dies = lastUses[value] == i && Collections.frequency(step.inputs(), value) == 1;
        int slot = at - controls(step);
        if (dies && at == 0 && code(step) == OpCode.UPDATE) {
          updates[i] = root;
          roots[firsts[i]] = root;
          updated.set(root);
        } else if (dies && slot >= 0 && inner.get(slot)) {
          handedOver.computeIfAbsent(i, unused -> new BitSet()).set(at);
          roots[firsts[i] + slot] = root;
          updated.set(root);
        } else if (mayAlias(step)) {
          aliased.set(root);
        }
      }
    }
  }

  /** Of a function whose first arguments are the variables that it assigns. */
  static InPlaceUpdates ofFunction(Program program, int assigned) {
    return new InPlaceUpdates(program, assigned, false);
  }

  /**
   * Of a loop's body. The next iteration starts where a chain ends, so that must have no alias
   * either.
   */
  static InPlaceUpdates ofLoop(Program.Step loop) {
    InPlaceUpdates found = new InPlaceUpdates(loop.action().bodies().get(0), carried(loop), true);
    List<Integer> results = found.program.results();
    for (int root : found.updated.stream().toArray()) {
      int end = results.get(root);
      if (found.aliased.get(root)
          || found.roots[end] != root
          || Collections.frequency(results, end) > 1) {
        found.updated.clear(root);
      }
    }
    return found;
  }

  boolean isInPlace(int step) {
    return updates[step] != NONE && updated.get(updates[step]);
  }

  /** Whether a loop among the steps goes on with a chain, so that it may write into an input. */
  boolean handsOver(int step, int position) {
    BitSet positions = handedOver.get(step);
    return positions != null
        && positions.get(position)
        && updated.get(roots[program.steps().get(step).inputs().get(position)]);
  }

  /** The number of values that a step carries; 0 unless it is a loop. */
  static int carried(Program.Step step) {
    return step.action() instanceof Program.Scan scan
        ? scan.carried()
        : step.action() instanceof Program.While ? step.results().size() : 0;
  }

  /** The number of a loop's inputs before those that it carries. */
  static int controls(Program.Step loop) {
    return loop.action() instanceof Program.While ? 1 : 0;
  }

  private static @Nullable OpCode code(Program.Step step) {
    return step.action() instanceof Program.Compute compute ? compute.operation().code() : null;
  }

  private static boolean mayAlias(Program.Step step) {
    OpCode code = code(step);
    return code == null
        || code == OpCode.RESHAPE
        || code == OpCode.VIEW
        || code == OpCode.TRANSPOSE;
  }
}
