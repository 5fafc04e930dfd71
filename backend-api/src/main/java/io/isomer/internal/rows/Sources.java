package io.isomer.internal.rows;

import io.isomer.Tensor;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows a use one op back, to the uses of the values that it is computed from. */
final class Sources {
  final long rows;
  private final int inputs;
  private final Map<Integer, Tensor> captured;
  private final IndexRanges ranges = new IndexRanges(this);

  /** The program's first arguments have the rows. Those that are not captured are variables. */
  Sources(long rows, int inputs, Map<Integer, Tensor> captured) {
    this.rows = rows;
    this.inputs = inputs;
    this.captured = captured;
  }

  boolean isInput(Use use) {
    return use.body().isOutermost() && use.value() < inputs;
  }

  @Nullable Tensor captured(Use use) {
    return use.body().isOutermost() ? captured.get(use.value()) : null;
  }

  /** Null if the value is not what the use needs, whatever it is computed from. */
  @Nullable List<Use> of(Use use) {
    Program.Step step = use.step();
    Operation op = use.operation();
    if (step == null) {
      return use.body().isOutermost() ? ofArgument(use) : use.body().sourcesOfArgument(use);
    }
    if (op == null) {
      return use.body().sourcesOfControl(use, step, rows);
    }
    if (op.inputs().isEmpty()) {
      return op.code() == OpCode.FILL || use.stride() == Use.SHARED || ranges.of(use).perRow() != 0
          ? List.of()
          : null;
    }
    if (ranges.givesFirstInput(use, step, op)) {
      return List.of(use.body().input(step, 0, use.stride()));
    }
    List<Use> scattered =
        use.stride() == Use.SHARED ? null : Scatters.sources(use, op, ranges, rows);
    if (scattered != null) {
      return scattered;
    }
    long[] strides =
        Strides.of(
            op,
            use.type(),
            use.stride(),
            rows,
            stride -> ranges.of(use.body().input(step, 1, stride)));
    if (strides == null) {
      return op.code() == OpCode.CONCATENATE ? Unrolled.sources(use, step, op, this) : null;
    }
    return IntStream.range(0, strides.length)
        .mapToObj(i -> use.body().input(step, i, strides[i]))
        .toList();
  }

  private @Nullable List<Use> ofArgument(Use use) {
    Tensor tensor = captured(use);
    boolean fits =
        isInput(use)
            ? use.stride() == use.type().size() / rows
            : use.stride() == Use.SHARED
                || (tensor != null && Captured.indices(tensor, use.stride(), rows) != null);
    return fits || use.type().size() == 0 ? List.of() : null;
  }

  /** Whether a use counts the rows, which only an index into the rows may. */
  boolean countsRows(Use use) {
    return use.stride() != Use.SHARED
        && use.type().dtype().isInteger()
        && ranges.of(use).perRow() != 0;
  }
}
