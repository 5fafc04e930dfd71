package io.isomer.internal.rows;

import io.isomer.Tensor;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises a Java loop that cuts out each row, does the same to it, and joins the results. */
final class Unrolled {
  private final Sources sources;
  private final Set<Use> found = new LinkedHashSet<>();

  private record Pair(Use first, Use other) {}

  private Unrolled(Sources sources) {
    this.sources = sources;
  }

  /** What the loop reads. Null if the parts of the concatenation are not one for each row. */
  static @Nullable List<Use> sources(Use use, Program.Step step, Operation join, Sources sources) {
    RowAxis at = RowAxis.of(use.type(), use.stride(), sources.rows);
    if (at == null
        || join.inputs().size() != sources.rows
        || !join.inputs().stream().allMatch(part -> part.dim(join.axis()) == at.step())) {
      return null;
    }
    Unrolled loop = new Unrolled(sources);
    Use first = use.body().input(step, 0, Use.SHARED);
    for (int row = 1; row < sources.rows; row++) {
      if (!loop.matches(new Pair(first, use.body().input(step, row, Use.SHARED)), row)) {
        return null;
      }
    }
    return List.copyOf(loop.found);
  }

  /** Goes back from the first row's result and another's together. */
  private boolean matches(Pair results, int row) {
    Deque<Pair> pending = new ArrayDeque<>(List.of(results));
    Set<Pair> seen = new HashSet<>();
    while (!pending.isEmpty()) {
      Pair pair = pending.remove();
      Program.Step a = pair.first.step();
      Program.Step b = pair.other.step();
      if (!seen.add(pair) || cutsRow(pair, row)) {
        continue;
      }
      if (pair.first.equals(pair.other) || areEqualConstants(pair)) {
        found.add(pair.first);
      } else if (a == null || b == null || !doTheSame(pair, a, b)) {
        return false;
      } else if (a.inputs().isEmpty()) {
        found.add(pair.first);
      } else {
        for (int i = 0; i < a.inputs().size(); i++) {
          pending.add(
              new Pair(
                  pair.first.body().input(a, i, Use.SHARED),
                  pair.other.body().input(b, i, Use.SHARED)));
        }
      }
    }
    return true;
  }

  private static boolean doTheSame(Pair pair, Program.Step a, Program.Step b) {
    Operation op = pair.first.operation();
    return a.inputs().size() == b.inputs().size()
        && pair.first.body().resultNumber(pair.first.value())
            == pair.other.body().resultNumber(pair.other.value())
        && (op != null ? op.equals(pair.other.operation()) : a.action().equals(b.action()));
  }

  private boolean areEqualConstants(Pair pair) {
    Tensor a = sources.captured(pair.first);
    Tensor b = sources.captured(pair.other);
    return a != null
        && b != null
        && pair.first.type().equals(pair.other.type())
        && Captured.areEqual(a, b);
  }

  /** Whether the two are slices of one tensor that take the first row and the other. */
  private boolean cutsRow(Pair pair, int row) {
    Operation a = pair.first.operation();
    Operation b = pair.other.operation();
    Program.Step first = pair.first.step();
    Program.Step other = pair.other.step();
    if (a == null || b == null || first == null || other == null || a.code() != OpCode.SLICE) {
      return false;
    }
    Attributes.Strided cut = a.attributes(Attributes.Strided.class);
    for (int axis = 0; axis < a.result().rank(); axis++) {
      long length = a.result().dim(axis);
      List<Long> starts = new ArrayList<>(cut.starts());
      starts.set(axis, row * length);
      if (a.input(0).dim(axis) == length * sources.rows
          && cut.starts().get(axis) == 0
          && (length == 1 || cut.steps().get(axis) == 1)
          && b.equals(
              new Operation(
                  a.code(), a.inputs(), a.result(), new Attributes.Strided(starts, cut.steps())))) {
        long stride = new RowAxis(axis, length).strideIn(a.input(0), axis);
        Use whole = pair.first.body().input(first, 0, stride);
        if (whole.equals(pair.other.body().input(other, 0, stride))) {
          found.add(whole);
          return true;
        }
      }
    }
    return false;
  }
}
