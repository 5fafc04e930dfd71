package io.isomer.internal.prims;

import io.isomer.BackendInfo;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpSet;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import org.jspecify.annotations.Nullable;

/** The op codes, as dispatch sees them. */
public final class Prims implements OpSet {
  @Override
  public boolean mayOffer(Operation operation, BackendInfo engine) {
    return engine.takesLongSums() || !LongSums.covers(operation);
  }

  @Override
  public boolean mayDefer(Operation operation) {
    return Products.canAbsorb(operation);
  }

  @Override
  public @Nullable Value absorbDeferred(Operation operation, Value[] inputs) {
    return operation.code() == OpCode.MATMUL
        ? Products.absorb(operation, inputs[0], inputs[1])
        : operation.code() == OpCode.TRANSPOSE ? Products.undo(operation, inputs[0]) : null;
  }

  @Override
  public boolean decomposesOnHost(Operation operation) {
    return Definitions.of(operation.code()).kind() == OpDefinition.Kind.DENSE;
  }

  @Override
  public Value decompose(OpContext context, Operation operation, Value[] inputs) {
    return Lowering.compose(context, operation, inputs);
  }
}
