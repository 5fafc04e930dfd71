package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a VJP rule sees of an op. Small floats come as float32 where the VJP computes, so that it
 * rounds once.
 */
public final class VjpContext {
  final Operation operation;

  private final Value[] inputs;
  private final List<Value> results;
  private final @Nullable Value[] cotangents;
  private final IntPredicate wanted;
  private final boolean widens;
  private long @Nullable [] offsets;

  /** A cotangent is null if no gradient has reached that result. */
  public VjpContext(
      Operation operation,
      Value[] inputs,
      List<Value> results,
      @Nullable Value[] cotangents,
      IntPredicate wanted) {
    DType dtype = operation.result().dtype();
    this.operation = operation;
    this.inputs = inputs;
    this.results = results;
    this.wanted = wanted;
    this.widens = dtype.isFloat8() || (dtype.isHalf() && !operation.code().movesData());
    this.cotangents = new Value[cotangents.length];
    Arrays.setAll(this.cotangents, i -> cotangents[i] == null ? null : widened(cotangents[i]));
  }

  public OpContext context() {
    return inputs[0].context();
  }

  /** The cotangent of the result. */
  Value g() {
    return g(0);
  }

  /** The cotangent of one of several results: zeros if nothing has used it. */
  Value g(int result) {
    Value given = cotangents[result];
    return given != null ? given : Constants.zeros(context(), operation.results().get(result));
  }

  /** Whether the gradient of an input will be asked for. */
  boolean wants(int input) {
    return wanted.test(input);
  }

  /** The first input. */
  Value x() {
    return input(0);
  }

  /** The result. */
  Value y() {
    return y(0);
  }

  Value y(int result) {
    return widened(results.get(result));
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
   * Runs an op with this one's attributes, for a result in the shape of one of this one's inputs.
   */
  Value run(OpCode code, int like, Value... operands) {
    return g().shaped(code, dims(like), operation.attributes(), operands);
  }

  private Value widened(Value value) {
    return widens && value.dtype().isFloat() ? value.cast(DType.FLOAT32) : value;
  }
}
