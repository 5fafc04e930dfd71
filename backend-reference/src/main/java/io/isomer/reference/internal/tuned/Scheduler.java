package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.plain.Kernels;
import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Executable;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a program into tasks: fusions where ops fit together, and single kernels elsewhere. */
public final class Scheduler {
  private final Program program;
  private final int given;

  /** For each value, the one whose memory it is. */
  private final int[] origins;

  private final @Nullable Store[] fixed;
  private final List<Schedule.Task> tasks = new ArrayList<>();
  private final int[] lastReads;
  private @Nullable Fusion open;

  private Scheduler(Program program, List<Store> constants) {
    int arguments = program.arguments().size();
    this.program = program;
    this.given = arguments - constants.size();
    this.lastReads = program.lastUses();
    this.origins = new int[lastReads.length];
    this.fixed = new Store[origins.length];
    Arrays.setAll(origins, value -> value);
    for (int i = given; i < arguments; i++) {
      fixed[i] = constants.get(i - given);
    }
    int value = arguments;
    for (Program.Step step : program.steps()) {
      if (operation(step).code() == OpCode.RESHAPE || operation(step).code() == OpCode.VIEW) {
        origins[value] = origins[step.inputs().get(0)];
        lastReads[origins[value]] = Math.max(lastReads[origins[value]], lastReads[value]);
      }
      value += step.results().size();
    }
  }

  private static Operation operation(Program.Step step) {
    return ((Program.Compute) step.action()).operation();
  }

  /** Compiles a program without branches and loops. */
  public static Executable<Store> schedule(
      Program program, List<Store> constants, Allocator allocator) {
    Scheduler scheduler = new Scheduler(program, constants);
    int value = program.arguments().size();
    for (int i = 0; i < program.steps().size(); i++) {
      scheduler.add(i, value);
      value += program.steps().get(i).results().size();
    }
    scheduler.close(program.steps().size());
    return new Schedule(
        scheduler.tasks,
        scheduler.fixed,
        scheduler.given,
        scheduler.origins(program.results()),
        allocator);
  }

  private List<Integer> origins(List<Integer> values) {
    List<Integer> all = new ArrayList<>(values);
    all.replaceAll(value -> origins[value]);
    return all;
  }

  private void add(int index, int value) {
    Program.Step step = program.steps().get(index);
    Operation operation = operation(step);
    List<Integer> inputs = origins(step.inputs());
    Fusion fusion = open;
    if (origins[value] != value) {
      // Inside a fusion a value has no bytes that could be read as another dtype.
      if (operation.code() == OpCode.VIEW) {
        close(index);
      }
    } else if (operation.code() == OpCode.FILL && operation.result().size() == 1) {
      fixed[value] = Kernels.of(operation).run(List.of(), Allocator.FRESH);
    } else if (Fusion.takes(operation) && !isAside(operation, inputs)) {
      if (fusion == null || !fusion.fits(operation, inputs)) {
        close(index);
        fusion = new Fusion(operation);
      }
      fusion.add(operation, inputs, value);
      open = fusion;
    } else {
      // An op that does not need the open fusion runs before it.
      if (fusion != null && inputs.stream().anyMatch(fusion::makes)) {
        close(index);
      }
      List<Integer> outputs =
          IntStream.range(value, value + step.results().size()).boxed().toList();
      tasks.add(new Schedule.Task(inputs, outputs, TunedKernels.best(operation)::runAll));
    }
  }

  /** Whether an op works on single numbers beside the open fusion, which it need not end. */
  private boolean isAside(Operation operation, List<Integer> inputs) {
    Fusion fusion = open;
    return fusion != null
        && operation.result().size() == 1
        && !fusion.fits(operation, inputs)
        && inputs.stream().noneMatch(fusion::makes);
  }

  /** Ends the open fusion before an op. */
  private void close(int index) {
    if (open != null) {
      List<Integer> needed =
          open.values().stream().filter(value -> lastReads[value] >= index).sorted().toList();
      tasks.add(new Schedule.Task(open.inputs, needed, open.finish(needed)::run));
      open = null;
    }
  }
}
