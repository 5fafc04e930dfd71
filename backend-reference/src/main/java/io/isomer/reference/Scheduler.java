package io.isomer.reference;

import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a program into tasks: fusions where ops fit together, and single kernels elsewhere. */
final class Scheduler {
  private final Program program;
  private final int given;

  /** For each value, the one whose memory it is. */
  private final int[] origins;

  private final @Nullable Store[] fixed;
  private final List<Schedule.Task> tasks = new ArrayList<>();
  private final int[] lastReads;
  private @Nullable Fusion open;

  Scheduler(Program program, List<Store> constants) {
    int arguments = program.arguments().size();
    this.program = program;
    this.given = arguments - constants.size();
    this.origins = IntStream.range(0, arguments + program.steps().size()).toArray();
    this.fixed = new Store[origins.length];
    this.lastReads = program.lastUses();
    IntStream.range(given, arguments).forEach(i -> fixed[i] = constants.get(i - given));
    for (int value = arguments; value < origins.length; value++) {
      Program.Step step = program.steps().get(value - arguments);
      if (operation(step).code() == OpCode.RESHAPE || operation(step).code() == OpCode.VIEW) {
        origins[value] = origins[step.inputs().get(0)];
        lastReads[origins[value]] = Math.max(lastReads[origins[value]], lastReads[value]);
      }
    }
  }

  private static Operation operation(Program.Step step) {
    return ((Program.Compute) step.action()).operation();
  }

  Schedule schedule() {
    for (int i = 0; i < program.steps().size(); i++) {
      add(i);
    }
    close(program.steps().size());
    return new Schedule(
        tasks, fixed, given, program.results().stream().map(value -> origins[value]).toList());
  }

  private void add(int index) {
    Program.Step step = program.steps().get(index);
    Operation operation = operation(step);
    int value = program.arguments().size() + index;
    List<Integer> inputs = step.inputs().stream().map(input -> origins[input]).toList();
    Fusion fusion = open;
    if (origins[value] != value) {
      // Inside a fusion a value has no bytes that could be read as another dtype.
      if (operation.code() == OpCode.VIEW) {
        close(index);
      }
    } else if (operation.code() == OpCode.FILL && operation.result().size() == 1) {
      fixed[value] = Kernels.of(operation).run(List.of(), Allocator.FRESH);
    } else if (Fusion.takes(operation)) {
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
      Kernel kernel = Kernels.of(operation);
      tasks.add(
          new Schedule.Task(
              inputs,
              List.of(value),
              (stores, allocator) -> List.of(kernel.run(stores, allocator))));
    }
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
