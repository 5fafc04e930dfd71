package io.isomer.tensorflow.internal;

import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.RadixSort;
import io.isomer.tensorflow.internal.capi.EagerContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which steps of a program go into functions. */
final class Planner {
  /** A longer loop is left to backend-api, where it can be interrupted. */
  private static final long MAX_ITERATIONS = 1 << 16;

  /**
   * A function copies a value to update it, which for one of this size costs more than an
   * iteration.
   */
  private static final long MAX_COPIED_BYTES = 1 << 17;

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
    Operation operation = step.action().operation();
    if (operation != null) {
      return suitsAFunction(step);
    }
    long iterations =
        step.action() instanceof Program.Scan scan ? repeats * scan.length() : repeats;
    return !(step.action() instanceof Program.While)
        && iterations <= MAX_ITERATIONS
        && step.action().bodies().stream()
            .flatMap(body -> body.steps().stream())
            .allMatch(inner -> suitsALoop(inner, iterations));
  }

  /** Whether an op is as quick in a function as by itself and, if it must be, as exact. */
  private static boolean suitsAFunction(Program.Step step) {
    return step.action() instanceof Program.Compute compute
        && ProgramGraph.takes(compute.operation())
        && switch (compute.operation().code()) {
          case UPDATE -> compute.operation().result().byteSize() < MAX_COPIED_BYTES;
          case ARGSORT -> compute.operation().result().dim(-1) < RadixSort.MIN_LENGTH;
          case LAYER_NORM, RMS_NORM, SOFTMAX -> !compute.exact();
          default -> true;
        };
  }

  /** The plan that takes no time to make: only loops are functions. */
  Plan quick() {
    return plan(null, false);
  }

  /** The fastest plan, with XLA if there is a lease. */
  Plan optimized(Xla.@Nullable Lease xla) {
    return plan(xla, true);
  }

  private Plan plan(Xla.@Nullable Lease xla, boolean optimizes) {
    List<FunctionCall> calls = new ArrayList<>();
    if (!optimizes
        && program.steps().stream().allMatch(step -> step.action() instanceof Program.Compute)) {
      return new Plan(context, device, program, calls);
    }
    Segment.Cutter cutter = new Segment.Cutter(program);
    try {
      int done = 0;
      if (xla != null) {
        for (Clusters.Run run : xla.clusters(program, device)) {
          addPlain(calls, cutter, done, run.from(), xla, true);
          calls.add(FunctionCall.fused(context, device, cutter.cut(run.from(), run.to()), xla));
          done = run.to();
        }
      }
      addPlain(calls, cutter, done, program.steps().size(), xla, optimizes);
    } catch (RuntimeException | Error e) {
      calls.forEach(FunctionCall::close);
      throw e;
    }
    return new Plan(context, device, program, calls);
  }

  private void addPlain(
      List<FunctionCall> calls,
      Segment.Cutter cutter,
      int from,
      int to,
      Xla.@Nullable Lease xla,
      boolean optimizes) {
    int start = from;
    for (int i = from; i <= to; i++) {
      Operation operation = i < to ? program.steps().get(i).action().operation() : null;
      if (operation != null && suitsAFunction(program.steps().get(i))) {
        continue;
      }
      if (optimizes && savedByAFunction(program.steps().subList(start, i)) > 0) {
        calls.add(FunctionCall.plain(context, device, cutter.cut(start, i), null));
      }
      if (i < to && operation == null) {
        calls.add(FunctionCall.plain(context, device, cutter.cut(i, i + 1), xla));
      }
      start = i + 1;
    }
  }

  /** A function starts its kernels sooner, but checks values by more kernels. */
  private static double savedByAFunction(List<Program.Step> steps) {
    List<Operation> operations = Clusters.operations(steps);
    double starts = Costs.KERNEL * operations.stream().mapToInt(Costs::kernels).sum();
    return starts
            > operations.stream().mapToDouble(Costs::alone).sum()
                / Double.parseDouble(System.getProperty("share", "4"))
        ? starts - Costs.FUNCTION_CALL
        : 0;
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
    return gain(program, xla);
  }

  private Gain gain(Program part, Xla xla) {
    double run = 0;
    double saved = 0;
    double compiling = 0;
    Set<List<Operation>> distinct = new HashSet<>();
    List<Program.Step> rest = new ArrayList<>();
    int done = 0;
    for (Clusters.Run cluster : xla.clusters(part, device)) {
      List<Operation> operations =
          Clusters.operations(part.steps().subList(cluster.from(), cluster.to()));
      saved +=
          device.gpu()
              ? operations.stream().mapToDouble(Costs::savedByXla).sum()
              : Math.max(0, Clusters.saved(operations));
      compiling += distinct.add(operations) ? Costs.compiling(operations) : 0;
      rest.addAll(part.steps().subList(done, cluster.from()));
      done = cluster.to();
    }
    rest.addAll(part.steps().subList(done, part.steps().size()));
    rest.removeIf(step -> step.action().operation() == null);
    saved += Math.max(0, savedByAFunction(rest));
    compiling += Costs.compiling(List.of());
    for (Program.Step step : part.steps()) {
      Operation operation = step.action().operation();
      run += operation == null ? 0 : Costs.alone(operation);
      int repeats = step.action() instanceof Program.Scan scan ? scan.length() : 1;
      for (Program body : step.action().bodies()) {
        Gain inner = gain(body, xla);
        run += repeats * inner.run;
        saved += repeats * inner.saved;
        compiling += inner.compiling;
      }
    }
    return new Gain(run, saved, compiling);
  }
}
