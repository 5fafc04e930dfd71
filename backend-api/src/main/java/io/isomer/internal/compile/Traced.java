package io.isomer.internal.compile;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * A program and what it captured, which are its last arguments.
 *
 * @param program the program
 * @param constants the captured values, which it keeps alive until {@link #release}
 */
record Traced(Program program, List<SavedValue> constants) {
  static Traced of(Tracer tracer, ProgramBuilder trace) {
    return new Traced(trace.program(), SavedValue.of(tracer.captures()));
  }

  /** All of the program's arguments, as constants that no tape knows. */
  List<Value> detached(OpContext context, List<Value> given) {
    return Lists.map(Lists.join(given, SavedValue.in(context, constants)), Value::detached);
  }

  /** Whether a tape may know one of its constants. */
  boolean isMarked() {
    for (SavedValue constant : constants) {
      if (constant.node().isMarked()) {
        return true;
      }
    }
    return false;
  }

  /** The same function, simplified, in the ops that a target supports on each device. */
  Traced lowered(
      OpContext context,
      List<TensorSpec> arguments,
      Set<OpFlag> flags,
      BiPredicate<Operation, String> target) {
    try (Tracer tracer = new Tracer(context, context.device(), target)) {
      ProgramBuilder trace =
          tracer.trace(
              arguments,
              given ->
                  context.in(
                      flags, () -> Interpreter.run(context, program, detached(context, given))));
      return withoutUnusedConstants(trace.program(), tracer.captures());
    }
  }

  static Traced withoutUnusedConstants(Program program, List<Value> constants) {
    int given = program.arguments().size() - constants.size();
    Set<Integer> used = new HashSet<>(program.results());
    program.steps().forEach(step -> used.addAll(step.inputs()));
    List<Integer> kept =
        IntStream.range(0, program.arguments().size())
            .filter(i -> i < given || used.contains(i))
            .boxed()
            .toList();
    Rewriter rewriter = new Rewriter(program.arguments(), kept);
    int[] firsts = Programs.firstResults(program);
    IntStream.range(0, program.steps().size())
        .forEach(i -> rewriter.add(program.steps().get(i), firsts[i]));
    return new Traced(
        rewriter.finish(program.results()),
        Lists.from(kept, given).stream()
            .map(i -> SavedValue.of(constants.get(i - given)))
            .toList());
  }

  void release() {
    constants.forEach(SavedValue::release);
  }
}
