package io.isomer.internal.rows;

import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows values that are scattered into a flattened batch, each into its own row's part. */
final class Scatters {
  private Scatters() {}

  /** The values and their ids, alternating. Null if the use is no such scatter. */
  static @Nullable List<Use> sources(Use use, Operation op, IndexRanges ranges, long rows) {
    RowAxis at = RowAxis.of(use.type(), use.stride(), rows);
    Use scatter = op.code() == OpCode.SCATTER ? use : isOverwrite(use, op) ? input(use, 1) : null;
    if (at == null || at.axis() != 0 || scatter == null) {
      return null;
    }
    List<Use> values = parts(input(use, 0));
    List<Use> ids = parts(input(scatter, 1));
    if (values.size() != ids.size()) {
      values = List.of(input(use, 0));
      ids = List.of(input(scatter, 1));
    }
    long width = op.input(0).size(1, op.input(0).rank());
    List<Use> sources = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      Use part = ids.get(i);
      OptionalLong stride =
          Strides.possibleIn(part.type(), rows)
              .filter(own -> ranges.of(part.with(own)).perRow() == at.step())
              .filter(own -> ranges.of(part.with(own)).staysInRow(rows))
              .findFirst();
      if (stride.isEmpty() || values.get(i).type().size() != part.type().size() * width) {
        return null;
      }
      sources.add(values.get(i).with(stride.getAsLong() * width));
      sources.add(part.with(stride.getAsLong()));
    }
    return sources;
  }

  /** An update without a reduction scatters the values' numbers, and gathers the last of each. */
  private static boolean isOverwrite(Use use, Operation op) {
    Operation last =
        op.code() == OpCode.GATHER && op.axis() == 0 ? input(use, 1).operation() : null;
    if (last == null || !last.attributes().equals(new Attributes.Reduction(OpCode.MAX))) {
      return false;
    }
    Operation numbers = input(input(use, 1), 0).operation();
    return numbers != null
        && numbers.attributes().equals(new Attributes.IntegerRange(0, 1))
        && last.result().size() == last.result().dim(0)
        && last.result().size() == op.result().dim(0)
        && numbers.result().size() == op.input(0).dim(0);
  }

  /** An update puts the target's own values in front of the new ones. */
  private static List<Use> parts(Use use) {
    Operation op = use.operation();
    return op != null && op.code() == OpCode.CONCATENATE && op.axis() == 0
        ? IntStream.range(0, op.inputs().size()).mapToObj(i -> input(use, i)).toList()
        : List.of(use);
  }

  private static Use input(Use use, int index) {
    Program.Step step = Objects.requireNonNull(use.step());
    return use.body().input(step, index, Use.SHARED);
  }
}
