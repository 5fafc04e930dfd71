package io.isomer.internal.autodiff;

import io.isomer.internal.prims.Definitions;
import io.isomer.internal.prims.Lookup;
import io.isomer.internal.prims.OpDefinition;
import io.isomer.internal.prims.Products;
import io.isomer.internal.prims.Vjp;
import io.isomer.internal.prims.VjpContext;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** An op on a tape, with those of its values that its gradient needs. */
final class OpEntry extends Entry {
  private final Operation op;
  private final Vjp vjp;
  private final String device;
  private final String[] inputDevices;
  private final SavedValue[] saved;
  private final List<SavedValue> results;

  /** Where its {@link Remat} starts, or -1. Inside one, it saves only what came from outside. */
  final int rematStart;

  OpEntry(
      Recording tape,
      Operation op,
      Value[] values,
      @Nullable TapeMark[] marks,
      List<Value> results) {
    super(marks);
    OpDefinition definition = Definitions.of(op.code());
    this.op = op;
    Vjp usual = Objects.requireNonNull(definition.vjp());
    this.vjp = multipliesByATranspose(op, marks) ? Products.inLayoutOfSource(usual) : usual;
    this.device = results.get(0).device();
    this.rematStart = Remat.startOn(tape);
    this.inputDevices = new String[values.length];
    this.saved = new SavedValue[values.length];
    IntPredicate known = i -> marks[i] != null;
    for (int i = 0; i < values.length; i++) {
      boolean needed =
          rematStart >= 0
              ? !isReplayed(i)
              : !definition.isData(op, i) || vjp.saves().input(i, known);
      saved[i] = needed ? SavedValue.of(values[i]) : SavedValue.typeOf(values[i]);
      inputDevices[i] = values[i].device();
    }
    this.results =
        Lists.map(
            results,
            rematStart < 0 && vjp.saves().result(known) ? SavedValue::of : SavedValue::typeOf);
  }

  @Override
  int results() {
    return results.size();
  }

  /** The tape decides this, and not the values, so that traced code rounds as eager code does. */
  private static boolean multipliesByATranspose(Operation op, @Nullable TapeMark[] marks) {
    TapeMark right = op.code() == OpCode.MATMUL && op.input(1).rank() == 2 ? marks[1] : null;
    return right != null
        && right.entry() instanceof OpEntry source
        && Products.canAbsorb(source.op);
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
    for (int i = 0; i < values.length; i++) {
      TapeMark mark = isReplayed(i) ? inputs[i] : null;
      values[i] =
          (mark == null ? saved[i] : pass.replayed(mark.entry()).get(mark.slot())).in(context);
    }
    return values;
  }

  List<SavedValue> replay(BackwardPass pass) {
    return pass.inContext(
        device,
        context ->
            SavedValue.of(context.in(OpFlag.NO_CSE, () -> context.run(op, values(pass, context)))));
  }

  @Override
  void backward(BackwardPass pass, @Nullable Cotangent[] cotangents) {
    List<SavedValue> outputs = rematStart >= 0 ? pass.replayed(this) : results;
    pass.inContext(
        device,
        context -> {
          @Nullable Value[] given = new Value[cotangents.length];
          Arrays.setAll(given, i -> cotangents[i] == null ? null : cotangents[i].total(context));
          VjpContext s =
              new VjpContext(
                  op,
                  values(pass, context),
                  SavedValue.in(context, outputs),
                  given,
                  i -> pass.leadsToASource(inputs[i]));
          IntFunction<Value> gradients = vjp.rule().apply(s);
          for (int i = 0; i < inputs.length; i++) {
            Cotangent target = pass.cotangentOf(inputs[i], op.input(i), inputDevices[i]);
            if (target != null) {
              send(s, given[0], gradients, i, target);
            }
          }
          return this;
        });
  }

  /** The gradients of slices and lookups are collected, and scattered together later. */
  private void send(
      VjpContext s,
      @Nullable Value first,
      IntFunction<Value> gradients,
      int input,
      Cotangent target) {
    if (op.code() == OpCode.TAKE || op.code() == OpCode.GATHER) {
      s.context().scoped(() -> target.addLookup(Lookup.of(s)));
    } else if (op.code() != OpCode.SLICE || !target.addPiece(op, Objects.requireNonNull(first))) {
      s.context().scoped(() -> target.add(gradients.apply(input)));
    }
  }

  @Override
  void free() {
    super.free();
    for (SavedValue value : saved) {
      value.release();
    }
    results.forEach(SavedValue::release);
  }
}
