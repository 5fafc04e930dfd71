package io.isomer.internal.prims;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.Operation;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that Isomer knows of one {@link OpCode}.
 *
 * @param kind how its result depends on its inputs
 * @param types the types of its results
 * @param decomposition how it is computed if an engine declines it; null for a primitive
 * @param vjp null if no gradient flows through it
 * @param batching how {@code vectorizedMap} runs it on a whole batch
 * @param indexInput the input that holds indices or a mask; else -1
 */
public record OpDefinition(
    Kind kind,
    ResultTypes types,
    @Nullable BiFunction<Operation, Value[], List<Value>> decomposition,
    @Nullable Vjp vjp,
    Batcher.Rule batching,
    int indexInput) {

  static final @Nullable Decomposition PRIMITIVE = null;
  static final @Nullable Vjp NO_GRADIENT = null;

  /** What an op does, as far as computing it in another dtype goes. */
  public enum Kind {
    /** Has no inputs. */
    CREATES,
    /** Keeps the bits of its elements, and takes every dtype. */
    MOVES,
    /** Changes the dtype. */
    CONVERTS,
    /** Computes each element from those at the same index. */
    ELEMENTWISE,
    /** Returns bools or indices, whatever the dtype of its inputs. */
    DECIDES,
    /** Picks among many elements. */
    SELECTS,
    /** Adds or multiplies many elements. */
    ACCUMULATES,
    /** Works on whole matrices or rows. Its decomposition reads them, and so cannot be traced. */
    DENSE
  }

  /** Computes an op of one result from other ops. */
  @FunctionalInterface
  interface Decomposition {
    Value of(Operation op, Value[] inputs);
  }

  static OpDefinition define(
      Kind kind,
      ResultTypes types,
      @Nullable Decomposition decomposition,
      @Nullable Vjp vjp,
      Batcher.Rule batching) {
    return new OpDefinition(
        kind,
        types,
        decomposition == null ? null : (op, inputs) -> List.of(decomposition.of(op, inputs)),
        vjp,
        batching,
        -1);
  }

  OpDefinition withIndexInput(int input) {
    return new OpDefinition(kind, types, decomposition, vjp, batching, input);
  }

  /** Whether an input holds numbers of the op's dtype, which may be widened and differentiated. */
  public boolean isData(Operation op, int input) {
    return input != indexInput && op.input(input).dtype() == op.dtype();
  }
}
