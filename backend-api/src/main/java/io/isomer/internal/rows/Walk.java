package io.isomer.internal.rows;

import io.isomer.Tensor;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Goes from a program's results back to its arguments, and throws where rows are not kept apart.
 */
final class Walk {
  private static final Set<OpCode> INDEXING =
      Set.of(
          OpCode.TAKE,
          OpCode.GATHER,
          OpCode.TAKE_ALONG_AXIS,
          OpCode.GATHER_ALONG_AXIS,
          OpCode.SCATTER);

  private final Sources sources;
  private final long rows;

  /** For each use, the one that first needed it. A result has itself. */
  private final Map<Use, Use> users = new HashMap<>();

  private final Deque<Use> pending = new ArrayDeque<>();

  private Walk(Sources sources) {
    this.sources = sources;
    this.rows = sources.rows;
  }

  /** The work that is done for one row: each op and constant, and how often it occurs. */
  static Map<String, Integer> workOfOneRow(Program program, Sources sources) {
    Walk walk = new Walk(sources);
    Body body = new Body(program);
    for (int i = 0; i < program.results().size(); i++) {
      Use result = body.result(i, body.typeOf(program.results().get(i)).size() / sources.rows);
      walk.add(result, result, false);
    }
    Map<String, Integer> work = new LinkedHashMap<>();
    while (!walk.pending.isEmpty()) {
      Use use = walk.pending.remove();
      walk.visit(use);
      String label = walk.label(use);
      if (label != null) {
        work.merge(label, 1, Integer::sum);
      }
    }
    return work;
  }

  private void visit(Use use) {
    List<Use> needed = sources.of(use);
    if (needed == null) {
      throw failure(use);
    }
    Operation op = use.operation();
    for (int i = 0; i < needed.size(); i++) {
      boolean isIndex = i % 2 == 1 && op != null && INDEXING.contains(op.code());
      add(needed.get(i), use, isIndex || sources.countsRows(use));
    }
  }

  private void add(Use use, Use user, boolean mayCountRows) {
    if (use.type().size() == 0) {
      return;
    }
    if (!mayCountRows && sources.countsRows(use)) {
      throw byPosition(counter(use), user);
    }
    if (users.putIfAbsent(use, user) == null) {
      pending.add(use);
    }
  }

  /** The arange or constant that a use counts the rows with. */
  private Use counter(Use use) {
    return Objects.requireNonNullElse(sources.of(use), List.<Use>of()).stream()
        .filter(sources::countsRows)
        .findFirst()
        .map(this::counter)
        .orElse(use);
  }

  /**
   * A value without the number of rows. Einsum orders its products by their sizes, so those all
   * have one label, and the transposes and sums between them none.
   */
  private @Nullable String label(Use use) {
    Operation op = use.operation();
    Program.Step step = use.step();
    Tensor captured = sources.captured(use);
    long size = use.type().size() / (use.stride() == Use.SHARED ? 1 : rows);
    String elements = " of " + size + " " + use.type().dtype();
    if (captured != null) {
      return "a constant" + elements + " #" + Captured.hash(captured, use.stride());
    }
    if (op == null) {
      return step != null
              && step.action() instanceof Program.Scan scan
              && !Body.iteratesOverRows(use, scan, rows)
          ? "a loop of " + scan.length() + " iterations"
          : null;
    }
    RowAxis at = use.stride() == Use.SHARED ? null : RowAxis.of(use.type(), use.stride(), rows);
    boolean cutsRowAxis =
        at != null
            && (op.code() == OpCode.SLICE || op.code() == OpCode.PAD)
            && op.input(0).dim(at.axis()) != op.result().dim(at.axis());
    return switch (op.code()) {
      case TRANSPOSE, SUM -> null;
      case MULTIPLY, MATMUL, MATMUL_TRANSPOSED -> "a product";
      default ->
          name(op)
              + elements
              + (cutsRowAxis || op.attributes() instanceof Attributes.None
                  ? ""
                  : " " + op.attributes());
    };
  }

  private IllegalArgumentException failure(Use use) {
    Operation op = use.operation();
    if (use.step() == null && !use.body().isOutermost()) {
      return byOtherRows("a scan carries " + use.type() + " from one row to the next");
    }
    if (sources.isInput(use)) {
      return byOtherRows(culprit(use));
    }
    return (op != null && op.inputs().isEmpty()) || use.step() == null
        ? byPosition(use, use)
        : byOtherRows(describe(use) + " works across the rows");
  }

  /** Follows an input's rows towards the result, to the op that first treats them wrongly. */
  private String culprit(Use input) {
    long stride = input.type().size() / rows;
    List<Use> path = path(input);
    for (int i = 1; i < path.size(); i++) {
      Use source = path.get(i - 1);
      Use user = path.get(i);
      if (source.stride() == Use.SHARED && user.stride() != Use.SHARED) {
        return describe(user) + " gives each row values of the other rows";
      }
      Use wanted = source.with(stride);
      stride =
          Strides.possibleIn(user.type(), rows)
              .filter(
                  own -> {
                    List<Use> needed = sources.of(user.with(own));
                    return needed != null && needed.contains(wanted);
                  })
              .findFirst()
              .orElse(Use.SHARED);
      if (stride == Use.SHARED) {
        return describe(user) + " works across the rows";
      }
    }
    return "a transpose or reshape before "
        + describe(path.get(path.size() - 1))
        + " moves the rows off the first axis";
  }

  private List<Use> path(Use from) {
    List<Use> path = new ArrayList<>(List.of(from));
    for (Use at = from; !users.getOrDefault(at, at).equals(at); at = path.get(path.size() - 1)) {
      path.add(users.getOrDefault(at, at));
    }
    return path;
  }

  private static IllegalArgumentException byOtherRows(String cause) {
    return new IllegalArgumentException(
        "a row's result depends on other rows: "
            + cause
            + ". Work along the other axes, pass statistics of the data in as weights, or write"
            + " the function for one row and call it through vectorizedMap");
  }

  private IllegalArgumentException byPosition(Use use, Use user) {
    boolean isRandom =
        Stream.concat(Stream.of(use), path(user).stream())
            .map(Use::operation)
            .anyMatch(op -> op != null && op.code() == OpCode.THREEFRY);
    return new IllegalArgumentException(
        "a row's result depends on its position in the batch: "
            + (isRandom
                ? "one random key draws the numbers of all rows. In vectorizedMap, make each row's"
                    + " key from its id with random().foldIn"
                : describe(use)
                    + " differs from row to row. Pass such values in as an input, and pick from a"
                    + " row with takeAlongAxis"));
  }

  private String describe(Use use) {
    Operation op = use.operation();
    Program.Step step = use.step();
    if (op != null) {
      String axes =
          op.attributes() instanceof Attributes.Axis
              ? " along axis " + op.axis()
              : op.attributes() instanceof Attributes.Axes
                  ? " with axes " + Arrays.toString(op.axes())
                  : "";
      return name(op)
          + " of "
          + (op.inputs().isEmpty() ? List.of(op.result()) : op.inputs())
          + axes;
    }
    if (step != null) {
      return step.action() instanceof Program.Branch
          ? "the cond or switch"
          : step.action() instanceof Program.While ? "the while loop" : "the scan";
    }
    if (!use.body().isOutermost()) {
      return "a loop's argument " + use.type();
    }
    return (sources.isInput(use)
            ? "the input "
            : sources.captured(use) != null ? "the constant " : "the weight ")
        + use.type();
  }

  private static String name(Operation op) {
    return op.code() == OpCode.RANGE ? "arange" : op.code().name().toLowerCase(Locale.ROOT);
  }
}
