package io.isomer.internal.gradients;

import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Manner;
import io.isomer.internal.runtime.Retained;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.steps.Backward;
import io.isomer.internal.steps.Definition;
import io.isomer.internal.steps.Definitions;
import io.isomer.internal.steps.Gradient;
import io.isomer.internal.steps.Lookup;
import io.isomer.internal.steps.Products;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A step on a tape, with those of its values that its gradient needs. */
final class StepEntry extends Entry {
  private final Operation step;
  private final Gradient gradient;
  private final String device;
  private final String[] inputDevices;
  private final Retained[] saved;
  private final Retained result;

  /** Where its {@link Remat} starts, or -1. Inside one, it saves only what came from outside. */
  final int rematStart;

  StepEntry(Recording tape, Operation step, Value[] values, @Nullable Mark[] marks, Value result) {
    super(marks);
    Definition definition = Definitions.of(step.code());
    this.step = step;
    Gradient usual = Objects.requireNonNull(definition.gradient());
    this.gradient = multipliesByATranspose(step, marks) ? Products.inLayoutOfSource(usual) : usual;
    this.device = result.device();
    this.rematStart = Remat.startOn(tape);
    this.inputDevices = new String[values.length];
    this.saved = new Retained[values.length];
    IntPredicate known = i -> marks[i] != null;
    for (int i = 0; i < values.length; i++) {
      boolean needed =
          rematStart >= 0
              ? !isReplayed(i)
              : !definition.isData(i) || gradient.saves().input(i, known);
      saved[i] = needed ? Retained.of(values[i]) : Retained.typeOf(values[i]);
      inputDevices[i] = values[i].device();
    }
    this.result =
        rematStart < 0 && gradient.saves().result(known)
            ? Retained.of(result)
            : Retained.typeOf(result);
  }

  /** The tape decides this, and not the values, so that traced code rounds as eager code does. */
  private static boolean multipliesByATranspose(Operation step, @Nullable Mark[] marks) {
    Mark right = step.code() == OpCode.MATMUL && step.input(1).rank() == 2 ? marks[1] : null;
    return right != null
        && right.entry() instanceof StepEntry source
        && Products.canAbsorb(source.step);
  }

  private boolean isReplayed(int input) {
    Mark mark = inputs[input];
    return rematStart >= 0
        && mark != null
        && mark.entry() instanceof StepEntry earlier
        && earlier.rematStart == rematStart;
  }

  private Value[] values(BackwardPass pass, Frame frame) {
    Value[] values = new Value[saved.length];
    Arrays.setAll(
        values,
        i ->
            (isReplayed(i) ? pass.replayed(Objects.requireNonNull(inputs[i]).entry()) : saved[i])
                .in(frame));
    return values;
  }

  Retained replay(BackwardPass pass) {
    return pass.inFrame(
        device,
        frame -> Retained.of(frame.in(Manner.AFRESH, () -> frame.run(step, values(pass, frame)))));
  }

  @Override
  void backward(BackwardPass pass, @Nullable Cotangent[] cotangents) {
    Retained output = rematStart >= 0 ? pass.replayed(this) : result;
    pass.inFrame(
        device,
        frame -> {
          Value cotangent = Objects.requireNonNull(cotangents[0]).total(frame);
          Backward backward = new Backward(step, values(pass, frame), output.in(frame), cotangent);
          for (int i = 0; i < inputs.length; i++) {
            int input = i;
            Cotangent target = pass.cotangentOf(inputs[i], step.input(i), inputDevices[i]);
            if (target != null
                && !(step.code() == OpCode.SLICE && target.addPiece(step, cotangent))) {
              frame.nested(
                  () -> {
                    if (step.code() == OpCode.TAKE || step.code() == OpCode.GATHER) {
                      target.addLookup(Lookup.of(backward));
                    } else {
                      target.add(gradient.rule().of(backward, input));
                    }
                    return cotangent;
                  });
            }
          }
          return cotangent.type();
        });
  }

  @Override
  void free() {
    super.free();
    for (Retained value : saved) {
      value.release();
    }
    result.release();
  }
}
