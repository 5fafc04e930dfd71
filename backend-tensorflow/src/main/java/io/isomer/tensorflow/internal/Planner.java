package io.isomer.tensorflow.internal;

import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.tensorflow.internal.capi.EagerContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which steps of a program go into functions. */
final class Planner {
  /** A longer loop is left to backend-api, where it can be interrupted. */
  private static final long MAX_ITERATIONS = 1 << 16;

  /** A program that would gain less time than this in a run is not worth XLA's memory. */
  private static final double MIN_SAVED = 50;

  private final EagerContext context;
  private final Device device;
  private final Program program;

  Planner(EagerContext context, Device device, Program program) {
    this.context = context;
    this.device = device;
    this.program = program;
  }

  /**
   * Ops, and scans of a bounded length. backend-api runs other loops and branches around their
   * bodies.
   */
  static boolean takes(Program program, Device device) {
    for (Program.Step step : program.steps()) {
      if (!(step.action() instanceof Program.Compute)
          && !(step.action() instanceof Program.Scan && suitsALoop(step, 1))) {
        return false;
      }
    }
    return program.steps().stream().allMatch(step -> step.action() instanceof Program.Compute)
        || ProgramGraph.takes(program, device);
  }

  private static boolean suitsALoop(Program.Step step, long repeats) {
    if (step.action() instanceof Program.Compute compute) {
      return Clusters.suitsAFunction(compute);
    }
    long iterations =
        step.action() instanceof Program.Scan scan ? repeats * scan.length() : repeats;
    return !(step.action() instanceof Program.While)
        && iterations <= MAX_ITERATIONS
        && step.action().bodies().stream()
            .flatMap(body -> body.steps().stream())
            .allMatch(inner -> suitsALoop(inner, iterations));
  }

  /** The plan that takes no time to make: only loops are functions. */
  Plan quick() {
    List<Clusters.Run> loops = new ArrayList<>();
    for (int i = 0; i < program.steps().size(); i++) {
      if (program.steps().get(i).action() instanceof Program.Scan) {
        loops.add(new Clusters.Run(Clusters.Runner.FUNCTION, i, i + 1));
      }
    }
    return plan(loops, null);
  }

  /** The fastest plan, with XLA if there is a lease. */
  Plan optimized(Xla.@Nullable Lease xla) {
    return plan(
        xla != null
            ? xla.runs(program, device, false)
            : new Clusters(program, Use.NEVER, false).runs,
        xla);
  }

  private Plan plan(List<Clusters.Run> runs, Xla.@Nullable Lease xla) {
    List<FunctionCall> calls = new ArrayList<>();
    Segment.Cutter cutter = runs.isEmpty() ? null : new Segment.Cutter(program);
    try {
      for (Clusters.Run run : runs) {
        if (run.runner() != Clusters.Runner.OP_BY_OP) {
          Segment segment = Objects.requireNonNull(cutter).cut(run.from(), run.to());
          calls.add(
              run.runner() == Clusters.Runner.XLA
                  ? FunctionCall.fused(context, device, segment, Objects.requireNonNull(xla))
                  : FunctionCall.plain(context, device, segment, xla));
        }
      }
    } catch (RuntimeException | Error e) {
      calls.forEach(FunctionCall::close);
      throw e;
    }
    return new Plan(context, device, program, calls);
  }

  /**
   * What optimizing a program is worth, in {@link Costs}' units.
   *
   * @param run the time of a run of the quick plan
   * @param saved how much less the optimized plan takes
   * @param compiling the time to make that plan
   */
  record Gain(double run, double saved, double compiling) {}

  /** A launch takes a GPU longer than {@link Costs} says, and any that is saved counts. */
  boolean isWorthIt(Gain gain) {
    return gain.saved >= (device.gpu() ? Costs.KERNEL : MIN_SAVED);
  }

  Gain gain(Xla xla) {
    return gain(program, xla.useOn(device), false);
  }

  private static Gain gain(Program part, Use xla, boolean inAFunction) {
    Clusters best = new Clusters(part, xla, inAFunction);
    double run = inAFunction ? new Clusters(part, Use.NEVER, true).cost : 0;
    for (Program.Step step : inAFunction ? List.<Program.Step>of() : part.steps()) {
      Operation operation = step.action().operation();
      run += operation == null ? Costs.CALL : Clusters.opByOp(operation);
    }
    double saved = run - best.cost;
    double compiling =
        Costs.compiling(List.of())
            + best.runs.stream()
                .filter(cluster -> cluster.runner() == Clusters.Runner.XLA)
                .map(
                    cluster ->
                        Clusters.operations(part.steps().subList(cluster.from(), cluster.to())))
                .distinct()
                .mapToDouble(Costs::compiling)
                .sum();
    for (Program.Step step : part.steps()) {
      int repeats = step.action() instanceof Program.Scan scan ? scan.length() : 1;
      for (Program body : step.action().bodies()) {
        Gain inner = gain(body, xla, true);
        run += repeats * inner.run;
        saved += repeats * inner.saved;
        compiling += inner.compiling;
      }
    }
    return new Gain(run, saved, compiling);
  }
}
