package io.isomer.internal.runtime;

import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a thread's ops in place of the engine, and writes them into a program. */
public interface Trace {
  /**
   * Takes an op as it was called.
   *
   * @param check how to report an invalid value in {@code witness}, if the op can meet one
   */
  List<Value> intercept(
      OpContext context,
      Operation operation,
      Value[] inputs,
      @Nullable ValueCheck check,
      @Nullable Value witness);

  /** Whether the engine that the program is for supports an op. */
  boolean supports(Operation operation, String device);

  /** Writes an op that the engine supports, or one whose decomposition must wait for values. */
  List<Value> emit(OpContext context, Operation operation, Value[] inputs, boolean supported);

  List<Value> append(
      OpContext context, Program.Action action, List<Value> inputs, List<TensorSpec> results);

  /** True for a user's function, which can be differentiated; false for an engine's program. */
  boolean keepsGradients();

  /** Whether another trace is this one, or was opened inside it. */
  boolean encloses(@Nullable Trace inner);

  Value read(OpContext context, VariableState variable);

  void assign(VariableState variable, Value value);

  /** What the compiled functions that it is part of have captured. */
  List<Captures> captures();
}
