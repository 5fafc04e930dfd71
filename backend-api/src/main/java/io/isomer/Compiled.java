package io.isomer;

import io.isomer.internal.rows.RowCheck;
import io.isomer.spi.Engine;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A function that runs as one program. Get one from {@link Backend#compile(UnaryOperator)}.
 *
 * <p>It gives the function's own results and refusals; only rounding may differ. It can be
 * differentiated, and called inside another. It belongs to no scope, and keeps what it captured
 * until it is closed. Thread-safe. Do not implement this interface: it grows.
 */
public interface Compiled extends UnaryOperator<List<Tensor>>, AutoCloseable {
  /**
   * Runs it, after tracing it if these dtypes and shapes are new. The results join the caller's
   * scope. Its variables are read and assigned in one atomic step, and a call that fails assigns
   * none.
   */
  @Override
  List<Tensor> apply(List<Tensor> inputs);

  /**
   * The simplified program for inputs like these, as text for people. Nothing is run or assigned.
   */
  String describe(List<Tensor> inputs);

  /**
   * The program for inputs like these, for writing in another format. The function must assign no
   * variable, and stay on one device.
   *
   * @param supported the operations that the format has. Others are composed from them, as for an
   *     {@link Engine}
   */
  Export export(List<Tensor> inputs, Predicate<Operation> supported);

  /**
   * Checks that the function may be run on a batch in parts. That holds if each row of its results
   * depends only on the same row of the inputs, and not on other rows, on the row's position or on
   * the number of rows. Rows lie along the first axis. The function is traced for these shapes and
   * for two other numbers of rows, and the programs are analysed. Nothing is run or assigned.
   *
   * @throws IllegalArgumentException if it does not hold, with the op that is the cause
   */
  default void requireIndependentRows(List<Tensor> inputs) {
    RowCheck.require(this, inputs);
  }

  /**
   * Frees its programs and what they captured, once running calls and open tapes are done with
   * them. Closing twice is harmless.
   */
  @Override
  void close();

  /**
   * A program and its weights.
   *
   * @param program takes the inputs, and then the weights
   * @param weights the present values of its variables, and its constants. They join the caller's
   *     scope
   */
  record Export(Program program, List<Tensor> weights) {
    /** Copies the list. */
    public Export {
      weights = List.copyOf(weights);
    }
  }
}
