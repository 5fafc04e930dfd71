package io.isomer.internal.compile;

import io.isomer.DType;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.CompiledCode;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Offers a program to the engine, in the longest segments that it takes, and leaves the rest to the
 * {@link Interpreter}.
 */
final class Partitioner {
  private final OpContext context;
  private final Program program;
  private final Map<Integer, Value> constants;
  private final List<CompiledCode> compiled;
  private final List<TensorType> types;
  private final int[] firsts;
  private final int[] lastUses;
  private final Rewriter plan;
  private final InPlaceUpdates inPlace;

  private Partitioner(
      OpContext context,
      Program program,
      Map<Integer, Value> constants,
      InPlaceUpdates inPlace,
      List<CompiledCode> compiled) {
    this.inPlace = inPlace;
    this.context = context;
    this.program = program;
    this.constants = constants;
    this.compiled = compiled;
    this.types = program.types();
    this.firsts = Programs.firstResults(program);
    this.lastUses = program.lastUses();
    this.plan = Rewriter.withSameArguments(program);
  }

  /**
   * The same program, with what the engine compiled in place of its steps.
   *
   * @param constants the arguments whose values are fixed, by their numbers
   * @param assigned how many of the first arguments are variables that it assigns
   * @param compiled gets all that must be released
   */
  static Program plan(
      OpContext context,
      Program program,
      Map<Integer, Value> constants,
      int assigned,
      List<CompiledCode> compiled) {
    return new Partitioner(
            context, program, constants, InPlaceUpdates.ofFunction(program, assigned), compiled)
        .plan();
  }

  private Program plan() {
    int from = 0;
    for (int i = 0; i < program.steps().size(); i++) {
      if (inPlace.isInPlace(i) || !isForAnEngine(program.steps().get(i))) {
        cover(from, i);
        keep(i);
        from = i + 1;
      }
    }
    cover(from, program.steps().size());
    return plan.finish(program.results());
  }

  /**
   * False for ops on other devices, and for those that make strings, whose bytes are counted one op
   * at a time.
   */
  private static boolean isForAnEngine(Program.Step step) {
    for (TensorType type : step.results()) {
      if (type.dtype() == DType.STRING) {
        return false;
      }
    }
    return step.action() instanceof Program.Compute
        || (!(step.action() instanceof Actions.Call)
            && step.action().bodies().stream()
                .flatMap(body -> body.steps().stream())
                .allMatch(Partitioner::isForAnEngine));
  }

  private void cover(int from, int to) {
    if (from == to || offer(from, to)) {
      return;
    }
    int start = from;
    for (int i = from; i < to; i++) {
      if (!program.steps().get(i).action().bodies().isEmpty()) {
        cover(start, i);
        keep(i);
        start = i + 1;
      }
    }
    if (start > from) {
      cover(start, to);
    } else {
      IntStream.range(from, to).forEach(i -> keep(i));
    }
  }

  private boolean offer(int from, int to) {
    BitSet read = new BitSet();
    for (Program.Step step : program.steps().subList(from, to)) {
      step.inputs().forEach(read::set);
    }
    List<Integer> given = new ArrayList<>();
    List<Integer> fixed = new ArrayList<>();
    read.get(0, firsts[from]).stream()
        .forEach(value -> (constants.containsKey(value) ? fixed : given).add(value));
    List<Integer> outputs = Lists.range(firsts[from], firsts[to]);
    outputs.removeIf(value -> lastUses[value] < to);
    Rewriter segment = new Rewriter(types, Lists.join(given, fixed));
    for (int i = from; i < to; i++) {
      segment.add(program.steps().get(i), firsts[i]);
    }
    Program part = segment.finish(outputs);
    CompiledCode code =
        CompiledCode.compile(
            context,
            part,
            fixed.stream().map(value -> Objects.requireNonNull(constants.get(value))).toList(),
            Programs.peakBytes(part));
    if (code != null) {
      compiled.add(code);
      plan.add(
          new Program.Step(
              new Actions.Native(code), given, outputs.stream().map(types::get).toList()),
          outputs);
    }
    return code != null;
  }

  private void keep(int index) {
    Program.Step step = program.steps().get(index);
    int first = InPlaceUpdates.controls(step);
    List<Integer> shared = Lists.range(first, first + InPlaceUpdates.carried(step));
    shared.removeIf(position -> inPlace.handsOver(index, position));
    if (!shared.isEmpty()) {
      plan.add(
          new Program.Step(new Actions.Share(), Lists.picked(step.inputs(), shared), List.of()),
          List.of());
    }
    plan.add(
        new Program.Step(
            inPlace.isInPlace(index) ? new Actions.InPlace() : withPlannedBodies(step),
            step.inputs(),
            step.results()),
        firsts[index]);
  }

  private Program.Action withPlannedBodies(Program.Step step) {
    if (step.action() instanceof Program.Scan scan) {
      return new Program.Scan(
          planned(scan.body(), step, scan.carried() + scan.scanned()),
          scan.carried(),
          scan.scanned(),
          scan.length(),
          scan.reverse());
    }
    if (step.action() instanceof Program.While loop) {
      return new Program.While(planned(loop.body(), step, step.results().size()), loop.mostTurns());
    }
    return step.action() instanceof Program.Branch branch
        ? new Program.Branch(branch.bodies().stream().map(body -> planned(body, step, 0)).toList())
        : step.action();
  }

  /**
   * A body's arguments are its step's last inputs. All but the first few stay the same between
   * iterations.
   */
  private Program planned(Program body, Program.Step step, int changing) {
    List<Integer> arguments =
        Lists.from(step.inputs(), step.inputs().size() - body.arguments().size());
    Map<Integer, Value> fixed = new HashMap<>();
    for (int i = changing; i < arguments.size(); i++) {
      Value constant = constants.get(arguments.get(i));
      if (constant != null) {
        fixed.put(i, constant);
      }
    }
    InPlaceUpdates updates =
        InPlaceUpdates.carried(step) > 0
            ? InPlaceUpdates.ofLoop(step)
            : InPlaceUpdates.ofFunction(body, 0);
    return new Partitioner(context, body, fixed, updates, compiled).plan();
  }
}
