package io.isomer.internal.prims;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.Operation;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@link Definitions}.
 *
 * @param kind how its result depends on its inputs
 * @param indexInput the input that holds indices or a mask, and so is never widened or
 *     differentiated; else -1
 * @param fallback how it is composed if an engine declines; null for a primitive
 * @param gradient null if no gradient flows through it
 */
public record OpDefinition(
    Kind kind, int indexInput, @Nullable Decomposition decomposition, @Nullable Vjp gradient) {
  /** What a step does, as far as composing it for other dtypes goes. */
  public enum Kind {
    /** Has no inputs. */
    CREATES,
    /** Keeps the bits of its elements, and takes every dtype. */
    MOVES,
    /** Changes the dtype. */
    CONVERTS,
    /** Computes each element from those at its place. */
    ELEMENTWISE,
    /** Gives bools or indices, whatever the dtype of its inputs. */
    DECIDES,
    /** Picks among many elements. */
    SELECTS,
    /** Adds or multiplies many elements. */
    ACCUMULATES,
    /** Works on whole matrices or rows. Its fallback reads them, and so cannot be traced. */
    DENSE
  }

  /** Rewrites a step as other steps. */
  @FunctionalInterface
  public interface Decomposition {
    Value compose(Operation step, Value[] inputs);
  }

  public boolean isData(int input) {
    return input != indexInput;
  }

  OpDefinition withIndexInput(int input) {
    return new OpDefinition(kind, input, decomposition, gradient);
  }

  OpDefinition with(Vjp.Saves saves, Vjp.Rule rule) {
    return new OpDefinition(kind, indexInput, decomposition, new Vjp(saves, rule));
  }
}
