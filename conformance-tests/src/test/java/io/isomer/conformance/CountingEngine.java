package io.isomer.conformance;

import io.isomer.conformance.internal.kit.ForwardingEngine;
import io.isomer.spi.Engine;
import io.isomer.spi.Executable;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.List;

/** The reference, op by op, with a record of what ran. */
final class CountingEngine<S> extends ForwardingEngine<S> {
  final List<Operation> executed = new ArrayList<>();

  private CountingEngine(Engine<S> inner) {
    super(inner);
  }

  static CountingEngine<?> create() {
    return new CountingEngine<>(Engines.reference());
  }

  @Override
  public S execute(Operation operation, List<S> inputs, String device) {
    executed.add(operation);
    return super.execute(operation, inputs, device);
  }

  @Override
  public Executable<S> compile(Program program, List<S> constants, String device) {
    return null;
  }

  long count(OpCode... codes) {
    return executed.stream().filter(op -> List.of(codes).contains(op.code())).count();
  }

  /** The elements that were written, and at least one for each op. */
  long work() {
    return executed.stream()
        .mapToLong(op -> op.code() == OpCode.RESHAPE ? 1 : op.result().size())
        .sum();
  }
}
