package io.isomer.internal.compile;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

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
  Traced lowered(OpContext context, List<TensorSpec> arguments, Set<OpFlag> flags, Target target) {
    try (Tracer tracer = new Tracer(context, context.device(), target, null)) {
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
    BitSet used = Programs.usedValues(program);
    List<Integer> kept = Lists.range(0, program.arguments().size());
    kept.removeIf(i -> i >= given && !used.get(i));
    return new Traced(
        Programs.withArguments(program, kept),
        Lists.map(Lists.from(kept, given), i -> SavedValue.of(constants.get(i - given))));
  }

  void release() {
    constants.forEach(SavedValue::release);
  }
}
