package io.isomer;

import io.isomer.internal.rows.RowCheck;
import io.isomer.spi.Engine;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A function that is traced once for each combination of input dtypes and shapes, and then runs as
 * one program, like {@code jax.jit}. Get one from {@link Backend#compile(UnaryOperator)}.
 *
 * <pre>{@code
 * try (Compiled model = k.compile(in -> List.of(k.relu(in.get(0).matmul(w))))) {
 *   Tensor y = model.apply(List.of(x)).get(0);
 * }
 * }</pre>
 *
 * <p>It returns the same results and throws the same exceptions as the function; only rounding may
 * differ. It can be differentiated, and called inside another compiled function. It belongs to no
 * scope, and keeps the tensors that it captured until it is closed. Thread-safe. Do not implement
 * this interface, since later versions may add methods.
 */
public interface Compiled extends UnaryOperator<List<Tensor>>, AutoCloseable {
  /**
   * Runs the function, after tracing it if these dtypes and shapes are new. Its variables are read
   * and assigned atomically, and a call that fails assigns none.
   *
   * @param inputs the arguments of the function
   * @return its results, which join the caller's scope
   * @throws IllegalStateException if it is closed, or the function reads the values of a traced
   *     tensor or depends on Java state that changes at each call
   */
  @Override
  List<Tensor> apply(List<Tensor> inputs);

  /**
   * Prints the optimized program, without running it or assigning variables.
   *
   * @param inputs examples, of which only the dtypes, shapes and devices matter
   * @return one line for each op. The layout may change between versions
   */
  String describe(List<Tensor> inputs);

  /**
   * Returns the program, for writing in another format.
   *
   * @param inputs examples, of which only the dtypes, shapes and devices matter
   * @param supported the ops that the format has. Others are decomposed, as for an {@link Engine}
   * @return the program and its weights
   * @throws IllegalArgumentException if the function assigns a variable, or uses more than one
   *     device
   */
  Export export(List<Tensor> inputs, Predicate<Operation> supported);

  /**
   * Checks that a batch may be split into parts without changing the results. That holds if each
   * row of the results depends only on the same row of the inputs: not on other rows, on its
   * position or on the batch size. The function is traced for these shapes and two other batch
   * sizes, and the programs are analyzed. Nothing is run or assigned.
   *
   * @param inputs examples of shape {@code [batch, ...]}, with at least one row
   * @throws IllegalArgumentException if it does not hold; the message names the op that is the
   *     cause
   */
  default void requireIndependentRows(List<Tensor> inputs) {
    RowCheck.require(this, inputs);
  }

  /**
   * Frees the programs and the captured tensors, once running calls and open tapes are done with
   * them. Closing twice is harmless.
   */
  @Override
  void close();

  /**
   * A program and its weights.
   *
   * @param program takes the inputs, and then the weights
   * @param weights the current values of its variables, and its constants. They join the caller's
   *     scope
   */
  record Export(Program program, List<Tensor> weights) {
    /** Copies the list. */
    public Export {
      weights = List.copyOf(weights);
    }
  }
}
