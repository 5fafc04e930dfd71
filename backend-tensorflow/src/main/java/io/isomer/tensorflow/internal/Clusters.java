package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.RadixSort;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a program into runs of steps, and gives each to the runner that {@link Costs} says is
 * fastest, counting what it takes to change between them.
 */
final class Clusters {
  /**
   * A function copies a value to update it, which for one of this size costs more than the call.
   */
  private static final long MAX_COPIED_BYTES = 1 << 17;

  private static final List<Runner> RUNNERS = List.of(Runner.values());

  final List<Run> runs = new ArrayList<>();

  /** The time that they take. */
  final double cost;

  private final Use xla;
  private final boolean inAFunction;

  /** What runs some steps. */
  enum Runner {
    OP_BY_OP,
    FUNCTION,
    XLA
  }

  /** The steps from one index, inclusive, to another, exclusive. */
  record Run(Runner runner, int from, int to) {}

  /**
   * Finds the cheapest runs.
   *
   * @param xla where XLA may be used
   * @param inAFunction whether the program is the body of a loop or a branch
   */
  Clusters(Program program, Use xla, boolean inAFunction) {
    this.xla = xla;
    this.inAFunction = inAFunction;
    List<Program.Step> steps = program.steps();
    // For each runner: the least cost of the steps so far if it has the last, and who had the one
    // before.
    double[] costs =
        inAFunction
            ? new double[] {Costs.NEVER, 0, Costs.NEVER}
            : new double[] {0, Costs.NEVER, Costs.NEVER};
    int[][] before = new int[steps.size()][RUNNERS.size()];
    double lastPass = 0;
    for (int i = 0; i < steps.size(); i++) {
      int cheapest = cheapest(costs);
      double least = costs[cheapest];
      for (int own = 0; own < costs.length; own++) {
        double changing = least + start(RUNNERS.get(own), lastPass);
        before[i][own] = costs[own] <= changing ? own : cheapest;
        costs[own] = Math.min(costs[own], changing) + cost(RUNNERS.get(own), steps.get(i));
      }
      Operation operation = steps.get(i).action().operation();
      lastPass = operation != null && Costs.isWork(operation) ? Costs.pass(operation) : lastPass;
    }
    int runner = cheapest(costs);
    this.cost = costs[runner];
    for (int i = steps.size() - 1, end = steps.size(); i >= 0; i--) {
      if (i == 0 || before[i][runner] != runner) {
        runs.add(new Run(RUNNERS.get(runner), i, end));
        end = i;
        runner = before[i][runner];
      }
    }
    Collections.reverse(runs);
  }

  private static int cheapest(double[] costs) {
    return IntStream.range(0, costs.length)
        .reduce((a, b) -> costs[b] < costs[a] ? b : a)
        .orElseThrow();
  }

  /**
   * XLA also reads what it would otherwise have fused with, and a near tie is not worth its code.
   */
  private double start(Runner runner, double lastPass) {
    return switch (runner) {
      case OP_BY_OP -> 0;
      case FUNCTION -> inAFunction ? 0 : Costs.CALL;
      case XLA ->
          xla == Use.ALWAYS
              ? Costs.KERNEL_IN_A_FUNCTION / 2
              : (inAFunction ? 2 : 1.5) * Costs.CALL + lastPass;
    };
  }

  private double cost(Runner runner, Program.Step step) {
    if (!(step.action() instanceof Program.Compute compute)) {
      return runner == (!inAFunction && LoopCall.isOpen(step) ? Runner.OP_BY_OP : Runner.FUNCTION)
          ? 0
          : Costs.NEVER;
    }
    Operation operation = compute.operation();
    return switch (runner) {
      case OP_BY_OP -> inAFunction ? Costs.NEVER : opByOp(operation);
      case FUNCTION ->
          inAFunction || suitsAFunction(compute)
              ? Costs.kernels(operation) * Costs.KERNEL_IN_A_FUNCTION
                  + Costs.ofKernels(operation)
                  - Costs.savedInAFunction(operation)
              : Costs.NEVER;
      case XLA ->
          xla == Use.NEVER || !isRight(compute) || !ProgramGraph.takes(operation)
              ? Costs.NEVER
              : xla == Use.ALWAYS ? 0 : Costs.ofXla(operation);
    };
  }

  static double opByOp(Operation operation) {
    return Costs.kernels(operation) * Costs.KERNEL + Costs.ofKernels(operation);
  }

  /** Whether an op is as quick in a function as by itself and, if it must be, as exact. */
  static boolean suitsAFunction(Program.Compute step) {
    TensorType result = step.operation().result();
    return ProgramGraph.takes(step.operation())
        && switch (step.operation().code()) {
          case UPDATE -> result.byteSize() < MAX_COPIED_BYTES;
          case ARGSORT -> result.dim(-1) < RadixSort.MIN_LENGTH;
          case LAYER_NORM, RMS_NORM, LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT, SOFTMAX ->
              !step.exact();
          default -> true;
        };
  }

  static List<Operation> operations(List<Program.Step> steps) {
    return steps.stream().map(step -> Objects.requireNonNull(step.action().operation())).toList();
  }

  private static boolean isRight(Program.Compute step) {
    Operation operation = step.operation();
    boolean floats = operation.dtype().isFloat() || operation.result().dtype().isFloat();
    if (Stream.concat(operation.inputs().stream(), Stream.of(operation.result()))
            .anyMatch(
                type ->
                    type.dtype().isComplex()
                        || type.dtype() == DType.STRING
                        || type.size() == 0
                        || type.size() > Integer.MAX_VALUE)
        || (step.exact() && floats && !operation.code().movesData())) {
      return false;
    }
    return switch (operation.code()) {
      case ARGMAX, ARGMIN, FLOOR_DIVIDE, MOD, POWER, RANGE -> !floats;
      case LU, CHOLESKY, TRIANGULAR_SOLVE, QR, SVD, EIGH, EIG, RESIZE -> false;
      default -> true;
    };
  }
}
