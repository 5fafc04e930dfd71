package io.isomer.internal.autodiff;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.prims.Decomposer;
import io.isomer.internal.prims.Definitions;
import io.isomer.internal.prims.OpDefinition;
import io.isomer.internal.prims.Vjp;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records an op on a tape that knows one of its inputs. */
final class Recorder {
  private Recorder() {}

  static void record(Recording tape, Operation op, Value[] inputs, List<Value> results) {
    OpDefinition definition = Definitions.of(op.code());
    if (definition.kind() == OpDefinition.Kind.DECIDES || op.result().dtype() == DType.BOOL) {
      return;
    }
    @Nullable TapeMark[] marks = new TapeMark[inputs.length];
    TapeMark bits = null;
    boolean known = false;
    for (int i = 0; i < marks.length; i++) {
      marks[i] = definition.isData(op, i) ? tape.markOn(inputs[i].node()) : null;
      known |= marks[i] != null;
      bits = marks[i] != null && !isInexact(inputs[i].dtype()) ? marks[i] : bits;
    }
    boolean loses = known && (op.code() == OpCode.VIEW || bits != null);
    if (!loses && !(known && definition.vjp() != null && isInexact(op.result().dtype()))) {
      return;
    }
    if (isAway(tape, inputs[0])) {
      results.forEach(result -> result.node().mark(awayFrom(tape, marks)));
      return;
    }
    Entry entry;
    if (loses) {
      // An integer has a mark only if it came from a view of floats, and so hands that cut on.
      String why =
          bits != null && bits.entry() instanceof Entry.Cut cut
              ? cut.why
              : "the view of " + op.input(0) + " as " + op.result().dtype();
      entry = tape.add(new Entry.Cut(marks, why, 0));
    } else {
      requireNoOtherThreadsTape(inputs);
      entry =
          tape.add(
              Vjp.OF_DECOMPOSITION.equals(definition.vjp())
                  ? ofDecomposition(op, inputs, marks, results)
                  : new OpEntry(tape, op, inputs, marks, results));
    }
    for (int slot = 0; slot < results.size(); slot++) {
      if (loses || isInexact(results.get(slot).dtype())) {
        results.get(slot).node().mark(new TapeMark(tape, entry, loses ? 0 : slot));
      }
    }
  }

  private static Entry ofDecomposition(
      Operation op, Value[] inputs, @Nullable TapeMark[] marks, List<Value> results) {
    Pullback pullback =
        (context, arguments, wanted, unused, cotangents) ->
            Pullbacks.of(
                context,
                own -> Decomposer.decompose(context, op, own.toArray(Value[]::new)),
                arguments,
                wanted,
                cotangents);
    return new CallEntry(
        inputs[0].context().call(),
        Arrays.copyOf(marks, marks.length + 1),
        pullback,
        List.of(inputs),
        results);
  }

  /** The tapes that know any of these values, and are recording. */
  static List<Recording> tapesOf(Value[] values) {
    List<Recording> tapes = new ArrayList<>(2);
    for (Value value : values) {
      for (TapeMark mark : TapeMark.on(value.node())) {
        Recording tape = mark.tape();
        if (tape.isRecording(value) && !tapes.contains(tape)) {
          tapes.add(tape);
        }
      }
    }
    return tapes;
  }

  static boolean isAway(Recording tape, Value result) {
    return !tape.isOnThisThread() || tape.host != result.context().host();
  }

  static TapeMark awayFrom(Recording tape, @Nullable TapeMark[] inputs) {
    for (TapeMark mark : inputs) {
      if (mark != null && mark.entry().index < 0) {
        return mark;
      }
    }
    return tape.cut(
        "what the thread "
            + Thread.currentThread().getName()
            + " computed, since the tape belongs to the thread "
            + tape.thread.getName());
  }

  /** This thread's tape cannot see how such a tensor depends on what it watches. */
  private static void requireNoOtherThreadsTape(Value[] inputs) {
    for (Value input : inputs) {
      for (TapeMark mark : TapeMark.on(input.node())) {
        Recording other = mark.tape();
        if (other.isOpen()
            && other.trace == input.context().trace()
            && !other.isOnThisThread()
            && mark.entry() instanceof OpEntry) {
          throw invalid(
              input.type()
                  + " was computed on the tape of another thread, "
                  + other.thread.getName()
                  + ": use stopGradient to take it as a constant");
        }
      }
    }
  }

  static boolean isInexact(DType dtype) {
    return dtype.isFloat() || dtype.isComplex();
  }
}
