package io.isomer.internal.compile;

import io.isomer.DType;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.CompiledCode;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.OpCode;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Offers a program to the engine, in the longest segments that it takes, and leaves the rest to the
 * {@link Interpreter}.
 */
final class Partitioner {
  /** Below this size, copying a variable costs less than cutting the program in two. */
  private static final long MIN_BYTES_IN_PLACE = 1 << 17;

  private final OpContext context;
  private final Program program;
  private final Map<Integer, Value> constants;
  private final List<CompiledCode> compiled;
  private final List<TensorType> types;
  private final int[] firsts;
  private final int[] lastUses;
  private final Rewriter plan;

  private Partitioner(
      OpContext context,
      Program program,
      Map<Integer, Value> constants,
      List<CompiledCode> compiled) {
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
    Partitioner partitioner = new Partitioner(context, program, constants, compiled);
    BitSet inPlace = partitioner.updatesInPlace(assigned);
    int from = 0;
    for (int i = 0; i < program.steps().size(); i++) {
      if (inPlace.get(i) || !isForAnEngine(program.steps().get(i))) {
        partitioner.cover(from, i);
        partitioner.keep(i, inPlace.get(i));
        from = i + 1;
      }
    }
    partitioner.cover(from, program.steps().size());
    return partitioner.plan.finish(program.results());
  }

  /**
   * False for ops on other devices, and for those that make strings, whose bytes are counted one op
   * at a time.
   */
  private static boolean isForAnEngine(Program.Step step) {
    return !(step.action() instanceof Actions.Call)
        && step.results().stream().noneMatch(type -> type.dtype() == DType.STRING)
        && step.action().bodies().stream()
            .flatMap(body -> body.steps().stream())
            .allMatch(Partitioner::isForAnEngine);
  }

  /** The updates of a variable whose old value is not needed, and cannot have an alias. */
  private BitSet updatesInPlace(int assigned) {
    BitSet owned =
        FlowGradients.where(0, assigned, i -> types.get(i).byteSize() >= MIN_BYTES_IN_PLACE);
    BitSet steps = new BitSet();
    for (int i = 0; i < program.steps().size() && !owned.isEmpty(); i++) {
      Program.Step step = program.steps().get(i);
      OpCode code =
          step.action() instanceof Program.Compute compute ? compute.operation().code() : null;
      if (code == OpCode.UPDATE
          && owned.get(step.inputs().get(0))
          && lastUses[step.inputs().get(0)] == i) {
        steps.set(i);
        owned.set(firsts[i]);
      } else if (code == null
          || code == OpCode.RESHAPE
          || code == OpCode.VIEW
          || code == OpCode.TRANSPOSE) {
        step.inputs().forEach(owned::clear);
      }
    }
    return steps;
  }

  private void cover(int from, int to) {
    if (from == to || offer(from, to)) {
      return;
    }
    int start = from;
    for (int i = from; i < to; i++) {
      if (!program.steps().get(i).action().bodies().isEmpty()) {
        cover(start, i);
        keep(i, false);
        start = i + 1;
      }
    }
    if (start > from) {
      cover(start, to);
    } else {
      IntStream.range(from, to).forEach(i -> keep(i, false));
    }
  }

  private boolean offer(int from, int to) {
    Map<Boolean, List<Integer>> inputs =
        program.steps().subList(from, to).stream()
            .flatMap(step -> step.inputs().stream())
            .filter(value -> value < firsts[from])
            .distinct()
            .sorted()
            .collect(Collectors.partitioningBy(constants::containsKey));
    List<Integer> given = inputs.getOrDefault(false, List.of());
    List<Integer> fixed = inputs.getOrDefault(true, List.of());
    List<Integer> outputs =
        IntStream.range(firsts[from], firsts[to])
            .filter(value -> lastUses[value] >= to)
            .boxed()
            .toList();
    Rewriter segment = new Rewriter(types, Lists.join(given, fixed));
    IntStream.range(from, to).forEach(i -> segment.add(program.steps().get(i), firsts[i]));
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

  private void keep(int index, boolean inPlace) {
    Program.Step step = program.steps().get(index);
    plan.add(
        new Program.Step(
            inPlace ? new Actions.InPlace() : withPlannedBodies(step),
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
    return plan(context, body, fixed, 0, compiled);
  }
}
