package io.isomer.internal.rows;

import io.isomer.internal.runtime.Actions;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The function, or the body of one of its branches or loops. It follows uses in and out. */
final class Body {
  private final Program program;
  private final List<TensorType> types;

  /** For each value, the number of the first result of its step. */
  private final List<Integer> firsts = new ArrayList<>();

  private final List<Program.@Nullable Step> makers = new ArrayList<>();
  private final @Nullable Caller caller;
  private final Map<List<Long>, Body> inner = new HashMap<>();

  /** With {@code overRows}, the step is a scan that iterates over the rows. */
  private record Caller(Body body, Program.Step step, @Nullable RowAxis overRows) {}

  Body(Program program) {
    this(program, null);
  }

  private Body(Program program, @Nullable Caller caller) {
    this.program = program;
    this.types = program.types();
    this.caller = caller;
    makers.addAll(Collections.nCopies(program.arguments().size(), null));
    firsts.addAll(Collections.nCopies(program.arguments().size(), 0));
    for (Program.Step step : program.steps()) {
      firsts.addAll(Collections.nCopies(step.results().size(), makers.size()));
      makers.addAll(Collections.nCopies(step.results().size(), step));
    }
  }

  static @Nullable Operation operationOf(Program.@Nullable Step step) {
    return step != null && step.action() instanceof Actions.Call call ? call.operation() : null;
  }

  TensorType typeOf(int value) {
    return types.get(value);
  }

  Program.@Nullable Step stepOf(int value) {
    return makers.get(value);
  }

  boolean isOutermost() {
    return caller == null;
  }

  Use result(int index, long stride) {
    return use(program.results().get(index), stride);
  }

  Use input(Program.Step step, int index, long stride) {
    return use(step.inputs().get(index), stride);
  }

  /** Looks through whatever only passes a value on. */
  private Use use(int start, long stride) {
    int value = start;
    for (Program.Step step = makers.get(value); step != null; step = makers.get(value)) {
      Operation operation = operationOf(step);
      if (step.action() instanceof Actions.Custom custom) {
        value = step.inputs().get(custom.arguments() + resultNumber(value));
      } else if (step.action() instanceof Actions.Stop
          || (operation != null && operation.code() == OpCode.RESHAPE)) {
        value = step.inputs().get(0);
      } else {
        return new Use(this, value, stride);
      }
    }
    return caller != null && value >= changing(caller.step)
        ? caller.body.input(caller.step, value + controls(caller.step), stride)
        : new Use(this, value, stride);
  }

  /** How many arguments of a step's body change from one iteration to the next. */
  private static int changing(Program.Step step) {
    return step.action() instanceof Program.Scan scan
        ? scan.carried() + scan.scanned()
        : step.action() instanceof Program.While loop ? loop.body().results().size() - 1 : 0;
  }

  /** How many inputs of a step come before its body's arguments. */
  private static int controls(Program.Step step) {
    return step.action() instanceof Program.Scan ? 0 : 1;
  }

  /** For an argument that a scan takes from a stack, that stack. Null for any other. */
  @Nullable Use stackOf(Use argument) {
    int index = argument.value();
    if (caller == null
        || !(caller.step.action() instanceof Program.Scan scan)
        || index < scan.carried()) {
      return null;
    }
    TensorType stack = caller.body.typeOf(caller.step.inputs().get(index));
    return caller.body.input(
        caller.step,
        index,
        caller.overRows == null ? argument.stride() : caller.overRows.strideIn(stack, 0));
  }

  /** What a changing argument of a loop's body needs. Null if it passes from row to row. */
  @Nullable List<Use> sourcesOfArgument(Use use) {
    Use stack = stackOf(use);
    if (stack != null) {
      return List.of(stack);
    }
    Caller from = Objects.requireNonNull(caller);
    Use first = from.body.input(from.step, use.value() + controls(from.step), use.stride());
    Use next = result(use.value(), use.stride());
    return from.overRows == null || next.equals(use) ? List.of(first, next) : null;
  }

  /** What a result of a branch or a loop needs. Null if that cannot be done row by row. */
  @Nullable List<Use> sourcesOfControl(Use use, Program.Step step, long rows) {
    int index = resultNumber(use.value());
    long stride = use.stride();
    if (step.action() instanceof Program.Scan scan) {
      if (!iteratesOverRows(use, scan, rows)) {
        return List.of(enter(use, step, 0, null).result(index, stride));
      }
      RowAxis at = RowAxis.of(use.type(), stride, rows);
      return at == null || at.axis() != 0
          ? null
          : List.of(enter(use, step, 0, at).result(index, Use.SHARED));
    }
    List<Use> sources = new ArrayList<>(List.of(input(step, 0, Use.SHARED)));
    if (step.action() instanceof Program.While) {
      Body body = enter(use, step, 0, null);
      sources.add(body.result(changing(step), Use.SHARED));
      sources.add(body.use(index, stride));
    } else if (step.action() instanceof Program.Branch branch) {
      for (int i = 0; i < branch.bodies().size(); i++) {
        sources.add(enter(use, step, i, null).result(index, stride));
      }
    } else {
      throw new AssertionError(step.action());
    }
    return sources;
  }

  /** Whether a scan's result is stacked from iterations that do not each have all rows. */
  static boolean iteratesOverRows(Use use, Program.Scan scan, long rows) {
    return use.body().resultNumber(use.value()) >= scan.carried()
        && use.stride() != Use.SHARED
        && use.type().size() / scan.length() % (use.stride() * rows) != 0;
  }

  int resultNumber(int value) {
    return value - firsts.get(value);
  }

  private Body enter(Use use, Program.Step step, int which, @Nullable RowAxis overRows) {
    return inner.computeIfAbsent(
        List.of(
            (long) firsts.get(use.value()), (long) which, overRows == null ? 0 : overRows.step()),
        unused -> new Body(step.action().bodies().get(which), new Caller(this, step, overRows)));
  }
}
