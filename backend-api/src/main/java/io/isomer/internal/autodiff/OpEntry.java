package io.isomer.internal.autodiff;

import io.isomer.internal.prims.Definitions;
import io.isomer.internal.prims.Lookup;
import io.isomer.internal.prims.OpDefinition;
import io.isomer.internal.prims.Products;
import io.isomer.internal.prims.Vjp;
import io.isomer.internal.prims.VjpContext;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.Retained;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A step on a tape, with those of its values that its gradient needs. */
final class OpEntry extends Entry {
  private final Operation step;
  private final Vjp gradient;
  private final String device;
  private final String[] inputDevices;
  private final Retained[] saved;
  private final Retained result;

  /** Where its {@link Remat} starts, or -1. Inside one, it saves only what came from outside. */
  final int rematStart;

  OpEntry(
      Recording tape, Operation step, Value[] values, @Nullable TapeMark[] marks, Value result) {
    super(marks);
    OpDefinition definition = Definitions.of(step.code());
    this.step = step;
    Vjp usual = Objects.requireNonNull(definition.gradient());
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
  private static boolean multipliesByATranspose(Operation step, @Nullable TapeMark[] marks) {
    TapeMark right = step.code() == OpCode.MATMUL && step.input(1).rank() == 2 ? marks[1] : null;
    return right != null
        && right.entry() instanceof OpEntry source
        && Products.canAbsorb(source.step);
  }

  private boolean isReplayed(int input) {
    TapeMark mark = inputs[input];
    return rematStart >= 0
        && mark != null
        && mark.entry() instanceof OpEntry earlier
        && earlier.rematStart == rematStart;
  }

  private Value[] values(BackwardPass pass, OpContext context) {
    Value[] values = new Value[saved.length];
    Arrays.setAll(
        values,
        i ->
            (isReplayed(i) ? pass.replayed(Objects.requireNonNull(inputs[i]).entry()) : saved[i])
                .in(context));
    return values;
  }

  Retained replay(BackwardPass pass) {
    return pass.inContext(
        device,
        context ->
            Retained.of(context.in(OpFlag.NO_CSE, () -> context.run(step, values(pass, context)))));
  }

  @Override
  void backward(BackwardPass pass, @Nullable Cotangent[] cotangents) {
    Retained output = rematStart >= 0 ? pass.replayed(this) : result;
    pass.inContext(
        device,
        context -> {
          Value cotangent = Objects.requireNonNull(cotangents[0]).total(context);
          VjpContext backward =
              new VjpContext(step, values(pass, context), output.in(context), cotangent);
          for (int i = 0; i < inputs.length; i++) {
            int input = i;
            Cotangent target = pass.cotangentOf(inputs[i], step.input(i), inputDevices[i]);
            if (target != null
                && !(step.code() == OpCode.SLICE && target.addPiece(step, cotangent))) {
              context.nested(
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
