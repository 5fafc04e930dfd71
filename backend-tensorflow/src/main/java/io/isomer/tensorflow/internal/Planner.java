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
  /** A loop that counts further must be able to stop on the way. */
  static final long MAX_ITERATIONS = 1 << 16;

  /** An open loop with a slower body is left to backend-api, where that body may get XLA. */
  private static final double MAX_ITERATION_TIME = 400;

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

  /** Ops and most loops. backend-api runs branches and the other loops, around their bodies. */
  static boolean takes(Program program, Device device) {
    boolean loops = false;
    for (Program.Step step : program.steps()) {
      if (!(step.action() instanceof Program.Compute)) {
        loops = true;
        if (!takesLoop(step)) {
          return false;
        }
      }
    }
    return !loops || ProgramGraph.takes(program, device);
  }

  private static boolean takesLoop(Program.Step step) {
    if (!LoopCall.isOpen(step) && !(step.action() instanceof Program.Scan)) {
      return false;
    }
    Program body = step.action().bodies().get(0);
    return suitsALoop(body) && (!LoopCall.isOpen(step) || opByOp(body) <= MAX_ITERATION_TIME);
  }

  private static boolean suitsALoop(Program body) {
    return body.steps().stream()
        .allMatch(
            step ->
                step.action() instanceof Program.Compute compute
                    ? Clusters.suitsAFunction(compute)
                    : !LoopCall.isOpen(step)
                        && step.action().bodies().stream().allMatch(Planner::suitsALoop));
  }

  /** The time of a program's ops, one by one. */
  static double opByOp(Program program) {
    double time = 0;
    for (Program.Step step : program.steps()) {
      Operation operation = step.action().operation();
      time +=
          operation != null
              ? Clusters.opByOp(operation)
              : (step.action() instanceof Program.Scan scan ? scan.length() : 1)
                  * step.action().bodies().stream().mapToDouble(Planner::opByOp).sum();
    }
    return time;
  }

  /** The plan that takes no time to make. */
  Plan quick(boolean loopsWarmUp) {
    return new Plan(context, device, program, List.of(), loopsWarmUp);
  }

  /** The fastest plan, with XLA if there is a lease. */
  Plan optimized(Xla.@Nullable Lease xla) {
    List<Plan.Part> parts = new ArrayList<>();
    Segment.Cutter cutter = new Segment.Cutter(program);
    try {
      for (Clusters.Run run :
          xla != null
              ? xla.runs(program, device, false)
              : new Clusters(program, Use.NEVER, false).runs) {
        if (run.runner() != Clusters.Runner.OP_BY_OP) {
          Segment segment = cutter.cut(run.from(), run.to());
          Program part = segment.program();
          parts.add(
              new Plan.Part(
                  segment,
                  run.runner() == Clusters.Runner.XLA
                      ? FunctionCall.fused(context, device, part, Objects.requireNonNull(xla))
                      : FunctionCall.plain(
                          context, device, part, ProgramGraph.of(part, device, xla))));
        }
      }
    } catch (RuntimeException | Error e) {
      parts.forEach(part -> part.call().close());
      throw e;
    }
    return new Plan(context, device, program, parts, false);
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
      for (Program body : LoopCall.isOpen(step) ? List.<Program>of() : step.action().bodies()) {
        Gain inner = gain(body, xla, true);
        run += repeats * inner.run;
        saved += repeats * inner.saved;
        compiling += inner.compiling;
      }
    }
    return new Gain(run, saved, compiling);
  }
}
