package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import org.jspecify.annotations.Nullable;

/**
 * What a gradient rule sees of a step. Small floats come as float32 where a rule computes, so that
 * it rounds once.
 */
public final class VjpContext {
  final Operation operation;

  private final Value[] inputs;
  private final Value result;
  private final Value cotangent;
  private final boolean widens;
  private long @Nullable [] offsets;

  public VjpContext(Operation operation, Value[] inputs, Value result, Value cotangent) {
    OpDefinition definition = Definitions.of(operation.code());
    DType dtype = operation.result().dtype();
    this.operation = operation;
    this.inputs = inputs;
    this.result = result;
    this.widens =
        dtype.isFloat8() || (dtype.isHalf() && definition.kind() != OpDefinition.Kind.MOVES);
    this.cotangent = widened(cotangent);
  }

  /** The cotangent of the result. */
  Value g() {
    return cotangent;
  }

  /** The first input. */
  Value x() {
    return input(0);
  }

  /** The result. */
  Value y() {
    return widened(result);
  }

  Value input(int index) {
    return widened(inputs[index]);
  }

  long[] dims(int input) {
    return operation.input(input).dims();
  }

  /** Where an input of a concatenation starts. */
  long offset(int input) {
    if (offsets == null) {
      offsets = new long[inputs.length];
      for (int i = 1; i < offsets.length; i++) {
        offsets[i] = offsets[i - 1] + inputs[i - 1].dim(operation.axis());
      }
    }
    return offsets[input];
  }

  /**
   * Runs a step with this one's attributes, for a result in the shape of one of this one's inputs.
   */
  Value run(OpCode code, int like, Value... operands) {
    return cotangent.shaped(code, dims(like), operation.attributes(), operands);
  }

  private Value widened(Value value) {
    return widens && value.dtype().isFloat() ? value.cast(DType.FLOAT32) : value;
  }
}
