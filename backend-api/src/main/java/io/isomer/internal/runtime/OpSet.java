package io.isomer.internal.runtime;

import io.isomer.BackendInfo;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What dispatch asks of the definitions of the op codes, which are written on top of it. */
public interface OpSet {
  /** The types of an op's results, where its inputs and attributes decide them. */
  List<TensorType> resultTypes(OpCode code, Attributes attributes, Value[] inputs);

  /** Whether an engine may be offered an op at all. */
  boolean mayOffer(Operation operation, BackendInfo engine);

  /** Whether an op may be deferred until something needs its elements. */
  boolean mayDefer(Operation operation);

  /**
   * Computes the result from the sources of deferred inputs, or returns null if that gains nothing.
   */
  @Nullable Value absorbDeferred(Operation operation, Value[] inputs);

  /** Whether an op's decomposition reads its inputs, and so cannot be traced. */
  boolean decomposesOnHost(Operation operation);

  /** Computes an op from other ops. */
  List<Value> decompose(OpContext context, Operation operation, Value[] inputs);
}
