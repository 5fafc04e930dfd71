package io.isomer.internal.rows;

import io.isomer.Tensor;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bounds index arithmetic. Warps, solvers and batched lookups flatten the batch and add an offset
 * for each row, which keeps rows apart only if the rest of the index stays inside a row.
 */
final class IndexRanges {
  /** Index arithmetic is short, and the stack is finite. */
  private static final int MAX_DEPTH = 64;

  private final Sources sources;
  private final Map<Use, Indices> known = new HashMap<>();
  private int depth;

  IndexRanges(Sources sources) {
    this.sources = sources;
  }

  Indices of(Use use) {
    Indices found = known.get(use);
    if (found == null) {
      depth++;
      found = depth > MAX_DEPTH ? Indices.UNKNOWN : compute(use);
      found = onlyPicks(use.operation()) ? found : found.in(use.type().dtype(), sources.rows);
      depth--;
      known.put(use, found);
    }
    return found;
  }

  /** Such an op cannot overflow. */
  private static boolean onlyPicks(@Nullable Operation op) {
    return op != null
        && (op.code().movesData() || op.code() == OpCode.MAXIMUM || op.code() == OpCode.MINIMUM);
  }

  private Indices compute(Use use) {
    Tensor tensor = sources.captured(use);
    if (tensor != null && tensor.size() > 0) {
      return Objects.requireNonNullElse(
          Captured.indices(tensor, use.stride(), sources.rows), Indices.UNKNOWN);
    }
    Operation op = use.operation();
    if (op != null && op.inputs().isEmpty()) {
      return op.dtype().isInteger() ? created(op, use.stride()) : Indices.UNKNOWN;
    }
    List<Use> in = op == null ? null : sources.of(use);
    if (op == null || in == null) {
      Use stacked = use.step() == null ? use.body().stackOf(use) : null;
      return stacked == null ? Indices.UNKNOWN : of(stacked).whole();
    }
    // Any other op may give any number, which is always safe to assume.
    return switch (op.code()) {
      case SLICE, TRANSPOSE, BROADCAST, TILE, TRANSFER, REAL -> of(in.get(0));
      case TAKE, GATHER, TAKE_ALONG_AXIS, GATHER_ALONG_AXIS ->
          in.size() == 2 ? of(in.get(0)) : Indices.UNKNOWN;
      case CAST -> op.result().dtype().isInteger() ? of(in.get(0)) : Indices.UNKNOWN;
      case ARGMAX, ARGMIN -> Indices.between(0, op.input(0).dim(op.axis()) - 1.0);
      case ARGSORT, TOP_K -> Indices.between(0, op.input(0).dim(-1) - 1.0);
      // The integer result is a permutation of the matrix rows.
      case LU ->
          use.type().dtype().isInteger()
              ? Indices.between(0, op.input(0).dim(-1) - 1.0)
              : Indices.UNKNOWN;
      case CONCATENATE, PAD ->
          Strides.of(op, use.type(), use.stride(), sources.rows, unused -> Indices.UNKNOWN) == null
              ? Indices.UNKNOWN
              : in.stream().map(this::of).reduce(Indices::or).orElseThrow().whole();
      case ADD, SUBTRACT, MULTIPLY, FLOOR_DIVIDE, MOD, MAXIMUM, MINIMUM, WHERE ->
          op.dtype().isInteger() ? arithmetic(op, in) : Indices.UNKNOWN;
      default -> Indices.UNKNOWN;
    };
  }

  private Indices created(Operation op, long stride) {
    if (op.attributes() instanceof Attributes.Element element) {
      return Indices.between((double) element.bits(), (double) element.bits());
    }
    if (!(op.attributes() instanceof Attributes.IntegerRange range)) {
      return Indices.UNKNOWN;
    }
    long size = op.result().size();
    Indices count =
        stride == Use.SHARED
            ? Indices.between(0, size - 1.0)
            : new Indices(
                stride, size > stride * sources.rows ? stride * sources.rows : 0, 0, stride - 1.0);
    return count
        .times(Indices.between((double) range.step(), (double) range.step()))
        .plus(Indices.between((double) range.start(), (double) range.start()));
  }

  private Indices arithmetic(Operation op, List<Use> in) {
    Indices a = of(in.get(op.code() == OpCode.WHERE ? 1 : 0));
    if (in.size() == 1) {
      return a;
    }
    Indices b = of(in.get(1));
    Indices x = a.whole();
    Indices y = b.whole();
    long size = op.result().size();
    return switch (op.code()) {
      case ADD -> a.plus(b);
      case SUBTRACT -> a.plus(b.times(Indices.between(-1, -1)));
      case MULTIPLY -> a.times(b);
      case FLOOR_DIVIDE ->
          x.low() >= 0 && y.low() > 0
              ? Indices.between(0, Math.floor(x.high() / y.low()))
              : Indices.UNKNOWN;
      case MOD -> y.low() > 0 ? Indices.between(0, y.high() - 1) : Indices.UNKNOWN;
      case MAXIMUM -> Indices.between(Math.max(x.low(), y.low()), Math.max(x.high(), y.high()));
      case MINIMUM ->
          Indices.between(
              Math.min(x.low(), y.low()),
              Math.min(Math.min(x.high(), y.high()), reflected(in.get(0), in.get(1), size)));
      default -> x.or(unless(in.get(0), in.get(2), size));
    };
  }

  /** The inputs of an element-wise op, if it has this code and nothing broadcasts its result. */
  private List<Use> operands(Use use, OpCode code, long size) {
    Operation op = use.operation();
    List<Use> in =
        op != null && op.code() == code && use.type().size() == size ? sources.of(use) : null;
    return in == null ? List.of() : in;
  }

  /** The most that {@code minimum(i, c - i)} can be, which is how an index is reflected. */
  private double reflected(Use index, Use other, long size) {
    List<Use> terms = operands(other, OpCode.SUBTRACT, size);
    return !terms.isEmpty() && terms.get(1).equals(index) && index.type().size() == size
        ? Math.floor(of(terms.get(0)).whole().high() / 2)
        : Double.POSITIVE_INFINITY;
  }

  /** An index's range where {@code index < low || high < index} is false. */
  private Indices unless(Use outside, Use index, long size) {
    double low = of(index).whole().low();
    double high = of(index).whole().high();
    for (Use test : operands(outside, OpCode.OR, size)) {
      List<Use> sides = operands(test, OpCode.LESS, size);
      if (!sides.isEmpty() && index.type().size() == size) {
        low = sides.get(0).equals(index) ? Math.max(low, of(sides.get(1)).whole().low()) : low;
        high = sides.get(1).equals(index) ? Math.min(high, of(sides.get(0)).whole().high()) : high;
      }
    }
    return Indices.between(low, high);
  }

  /**
   * Indexing multiplies 0 by the number of rows, and a gather's gradient takes offsets modulo the
   * length of all rows. Neither result depends on that number.
   */
  boolean givesFirstInput(Use use, Program.Step step, Operation op) {
    if ((op.code() != OpCode.MULTIPLY && op.code() != OpCode.MOD)
        || !op.dtype().isInteger()
        || op.input(0).size() != op.result().size()) {
      return false;
    }
    Use second = use.body().input(step, 1, Use.SHARED);
    Operation fill = second.operation();
    if (fill == null || fill.code() != OpCode.FILL) {
      return false;
    }
    Indices x = of(use.body().input(step, 0, use.stride()));
    return op.code() == OpCode.MULTIPLY
        ? x.equals(Indices.between(0, 0))
        : x.period() == 0
            && x.staysInRow(sources.rows)
            && (double) (x.perRow() * sources.rows) <= of(second).low();
  }
}
