package io.isomer;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.compile.ControlFlow;
import io.isomer.internal.compile.Tracer;
import io.isomer.internal.compile.Vectorization;
import io.isomer.spi.TensorType;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Branches and loops that depend on tensors, and the transforms that map a function over a batch.
 * Part of {@link Backend}.
 *
 * <p>In eager code, a branch or loop reads its condition and runs like a Java one. In a compiled
 * function it is one op of the program, and its functions are traced once, so all branches must
 * return the same dtypes and shapes. A loop must always keep the dtypes and shapes of its state.
 * Each function runs in its own {@link Scope}, and may capture tensors and use variables.
 */
public interface ControlOps {
  /**
   * Runs one of two functions, depending on a tensor.
   *
   * <pre>{@code
   * k.cond(k.isfinite(loss), () -> List.of(updated), () -> List.of(weights));
   * }</pre>
   *
   * @param pred a numeric tensor of one element, which is true unless it is zero
   * @param trueFn runs if {@code pred} is true
   * @param falseFn runs otherwise
   * @return the results of the function that ran
   * @throws IllegalArgumentException if {@code pred} does not have one element, or traced branches
   *     return different dtypes or shapes
   */
  default List<Tensor> cond(
      Tensor pred, Supplier<List<Tensor>> trueFn, Supplier<List<Tensor>> falseFn) {
    return Calls.enter(this, "cond", context -> ControlFlow.cond(context, pred, trueFn, falseFn));
  }

  /**
   * Runs the branch that an integer selects, like Keras's {@code switch}.
   *
   * @param index an integer tensor of one element, which is clamped to the valid range
   * @param branches one or more functions
   * @param operands the arguments of the branch
   * @return the results of that branch
   * @throws IllegalArgumentException if there are no branches, {@code index} is not one integer, or
   *     traced branches return different dtypes or shapes
   */
  default List<Tensor> switchCase(
      Tensor index, List<UnaryOperator<List<Tensor>>> branches, List<Tensor> operands) {
    return Calls.enter(
        this, "switch", context -> ControlFlow.switchCase(context, index, branches, operands));
  }

  /**
   * Repeats {@code body} while {@code cond} is true. In a compiled function it has no gradient: for
   * that, pass a maximum iteration count.
   *
   * <pre>{@code
   * // Doubles x until it reaches 100.
   * k.whileLoop(v -> k.less(v.get(0), 100), v -> List.of(v.get(0).times(2)), List.of(x));
   * }</pre>
   *
   * @param cond computes a tensor of one element from the loop variables; the loop ends when it is
   *     zero
   * @param body computes the next loop variables, with the same dtypes and shapes
   * @param loopVars the initial loop variables
   * @return the final loop variables
   * @throws IllegalArgumentException if the condition does not have one element, or the body
   *     changes a dtype or shape
   */
  default List<Tensor> whileLoop(
      Function<List<Tensor>, Tensor> cond,
      UnaryOperator<List<Tensor>> body,
      List<Tensor> loopVars) {
    return Calls.enter(
        this, "while_loop", context -> ControlFlow.whileLoop(context, cond, body, loopVars, -1));
  }

  /**
   * Repeats {@code body} while {@code cond} is true, up to a maximum iteration count. In a compiled
   * function, its gradient takes the time and memory of that many iterations.
   *
   * @param cond computes a tensor of one element from the loop variables; the loop ends when it is
   *     zero
   * @param body computes the next loop variables, with the same dtypes and shapes
   * @param loopVars the initial loop variables
   * @param maximumIterations at least 0
   * @return the final loop variables
   * @throws IllegalArgumentException if {@code maximumIterations} is negative, the condition does
   *     not have one element, or the body changes a dtype or shape
   */
  default List<Tensor> whileLoop(
      Function<List<Tensor>, Tensor> cond,
      UnaryOperator<List<Tensor>> body,
      List<Tensor> loopVars,
      int maximumIterations) {
    if (maximumIterations < 0) {
      throw invalid(
          "while_loop: maximum_iterations is " + maximumIterations + ", but must not be negative");
    }
    return Calls.enter(
        this,
        "while_loop",
        context -> ControlFlow.whileLoop(context, cond, body, loopVars, maximumIterations));
  }

  /**
   * Runs a counted loop, whose index is an int32 scalar.
   *
   * <pre>{@code
   * // Adds 0 + 1 + ... + 9.
   * k.foriLoop(0, 10, (i, v) -> List.of(v.get(0).plus(i)), List.of(k.array(0)));
   * }</pre>
   *
   * @param lower the first index
   * @param upper the end, exclusive
   * @param bodyFun computes the next values from the index and the current values, with the same
   *     dtypes and shapes
   * @param initVal the initial values
   * @return the values after the last iteration
   * @throws IllegalArgumentException if the body changes a dtype or shape, or there are 2^31
   *     iterations or more
   */
  default List<Tensor> foriLoop(
      int lower,
      int upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> bodyFun,
      List<Tensor> initVal) {
    return Calls.enter(
        this,
        "fori_loop",
        context -> ControlFlow.foriLoop(context, lower, upper, bodyFun, initVal));
  }

  /**
   * Runs a counted loop whose bounds are tensors. The index has their common dtype. In a compiled
   * function it has no gradient.
   *
   * @param lower the first index, an integer tensor of one element
   * @param upper the end, exclusive, likewise
   * @param bodyFun computes the next values from the index and the current values, with the same
   *     dtypes and shapes
   * @param initVal the initial values
   * @return the values after the last iteration
   * @throws IllegalArgumentException if a bound is not one integer, or the body changes a dtype or
   *     shape
   */
  default List<Tensor> foriLoop(
      Tensor lower,
      Tensor upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> bodyFun,
      List<Tensor> initVal) {
    return Calls.enter(
        this,
        "fori_loop",
        context -> ControlFlow.foriLoop(context, lower, upper, bodyFun, initVal));
  }

  /**
   * Loops over the first axis of {@code xs} while carrying state, like {@code jax.lax.scan}.
   *
   * <pre>{@code
   * // A cumulative sum.
   * Scanned sums = k.scan((carry, row) -> {
   *   Tensor total = carry.get(0).plus(row.get(0));
   *   return new Scanned(List.of(total), List.of(total));
   * }, List.of(k.array(0f)), List.of(xs));
   * }</pre>
   *
   * @param f computes the next carry and the outputs from the carry and one row of each of {@code
   *     xs}
   * @param init the initial carry, whose dtypes and shapes {@code f} must keep
   * @param xs one or more tensors of shape {@code [length, ...]}
   * @return the final carry, and each output stacked to {@code [length, ...]}
   * @throws IllegalArgumentException if the lengths differ, or the dtypes or shapes of the carry or
   *     the outputs change
   */
  default Scanned scan(
      BiFunction<List<Tensor>, List<Tensor>, Scanned> f, List<Tensor> init, List<Tensor> xs) {
    return scan(f, init, xs, null, false);
  }

  /**
   * Like {@link #scan(BiFunction, List, List)}, with an explicit length or in reverse.
   *
   * @param f computes the next carry and the outputs from the carry and one row of each of {@code
   *     xs}
   * @param init the initial carry, whose dtypes and shapes {@code f} must keep
   * @param xs tensors of shape {@code [length, ...]}; may be empty if {@code length} is given
   * @param length the number of iterations. Null, the default, takes it from {@code xs}
   * @param reverse whether to start from the last row; false by default. Each output still has the
   *     index of its row
   * @return the final carry, and each output stacked to {@code [length, ...]}
   * @throws IllegalArgumentException if the length is unknown, negative or not that of {@code xs},
   *     or the dtypes or shapes of the carry or the outputs change
   */
  default Scanned scan(
      BiFunction<List<Tensor>, List<Tensor>, Scanned> f,
      List<Tensor> init,
      List<Tensor> xs,
      @Nullable Integer length,
      boolean reverse) {
    return Calls.enter(
        this, "scan", context -> ControlFlow.scan(context, f, init, xs, length, reverse));
  }

  /**
   * Applies a function to each row in sequence, and stacks the results.
   *
   * @param f maps one row to a tensor, always of the same dtype and shape
   * @param xs a tensor of shape {@code [length, ...]}
   * @return the results, of shape {@code [length, ...]}
   * @throws IllegalArgumentException if {@code xs} is a scalar, or the results differ in dtype or
   *     shape
   */
  default Tensor map(UnaryOperator<Tensor> f, Tensor xs) {
    required(f, "map: f");
    return map(row -> Collections.singletonList(f.apply(row.get(0))), Collections.singletonList(xs))
        .get(0);
  }

  /**
   * Like {@link #map(UnaryOperator, Tensor)}, with several inputs and results.
   *
   * @param f maps one row of each input to a list of tensors
   * @param xs one or more tensors of shape {@code [length, ...]}
   * @return each result stacked to {@code [length, ...]}
   * @throws IllegalArgumentException if the lengths differ, or a result changes its dtype or shape
   */
  default List<Tensor> map(UnaryOperator<List<Tensor>> f, List<Tensor> xs) {
    required(f, "map: f");
    return Calls.enter(
            this,
            "map",
            context ->
                ControlFlow.scan(
                    context,
                    (none, row) -> new Scanned(none, f.apply(row)),
                    List.of(),
                    xs,
                    null,
                    false))
        .outputs();
  }

  /**
   * Applies a function to all rows at once, like {@code jax.vmap}. The function is traced for one
   * row, as by {@code compile}, and each of its ops then runs on the whole batch. Only a branch on
   * a row's own values, a {@code whileLoop} and a custom gradient run row by row.
   *
   * <pre>{@code
   * // The dot product of each pair of rows.
   * k.vectorizedMap(row -> List.of(k.dot(row.get(0), row.get(1))), List.of(a, b));
   * }</pre>
   *
   * @param function maps one row of each input to a list of tensors
   * @param elements one or more tensors of shape {@code [batch, ...]}
   * @return each result stacked to {@code [batch, ...]}
   * @throws IllegalArgumentException if the batch sizes differ, or the function assigns a variable
   * @throws IllegalStateException if the function reads the values of a traced tensor
   */
  default List<Tensor> vectorizedMap(UnaryOperator<List<Tensor>> function, List<Tensor> elements) {
    return Calls.enter(
        this,
        "vectorized_map",
        context -> Vectorization.vectorizedMap(context, function, elements));
  }

  /**
   * Like {@link #vectorizedMap(UnaryOperator, List)}, with one input and one result.
   *
   * @param function maps one row to a tensor
   * @param elements a tensor of shape {@code [batch, ...]}
   * @return the results, of shape {@code [batch, ...]}
   * @throws IllegalArgumentException if {@code elements} is a scalar, or the function assigns a
   *     variable
   */
  default Tensor vectorizedMap(UnaryOperator<Tensor> function, Tensor elements) {
    required(function, "vectorized_map: function");
    return vectorizedMap(
            row -> Collections.singletonList(function.apply(row.get(0))),
            Collections.singletonList(elements))
        .get(0);
  }

  /**
   * Makes a function broadcast over the leading axes of its arguments, like {@code
   * numpy.vectorize}. It runs through {@link #vectorizedMap(UnaryOperator, List)}.
   *
   * @param function works on the core dimensions alone
   * @param signature the core dimensions, which are the last axes of each argument, as in {@code
   *     "(n),(n)->()"}; null if the function takes scalars
   * @return a function whose results have the broadcast leading axes in front
   * @throws IllegalArgumentException when that function is called, if the arguments do not match
   *     the signature or do not broadcast
   */
  default UnaryOperator<List<Tensor>> vectorize(
      UnaryOperator<List<Tensor>> function, @Nullable String signature) {
    required(function, "vectorize: function");
    return arguments ->
        Calls.enter(
            this,
            "vectorize",
            context -> Vectorization.vectorize(context, function, signature, arguments));
  }

  /**
   * Computes the cumulative results of an associative function along axis 0.
   *
   * <pre>{@code
   * k.associativeScan(k::maximum, k.array(new int[] {1, 3, 2})); // [1 3 3]
   * }</pre>
   *
   * @param f combines two stacks of elements, the earlier ones first, and keeps their dtype and
   *     shape
   * @param elems a tensor of shape {@code [length, ...]}
   * @return a tensor of the same dtype and shape
   * @throws IllegalArgumentException if {@code elems} is a scalar, or {@code f} changes the dtype
   *     or shape
   */
  default Tensor associativeScan(BinaryOperator<Tensor> f, Tensor elems) {
    required(f, "associative_scan: f");
    return associativeScan(
            (a, b) -> Collections.singletonList(f.apply(a.get(0), b.get(0))),
            Collections.singletonList(elems),
            false,
            0)
        .get(0);
  }

  /**
   * Computes the cumulative results of an associative function along an axis, in logarithmic depth.
   *
   * @param f combines many pairs at once, and keeps their dtypes and shapes. Its first argument
   *     holds the elements that come first in the direction of the scan
   * @param elems one or more tensors of the same length along the axis
   * @param reverse whether to scan from the end; false by default
   * @param axis the axis to scan; 0 by default
   * @return tensors of the same dtypes and shapes as {@code elems}
   * @throws IllegalArgumentException if the axis is out of range, the lengths differ, or {@code f}
   *     changes a dtype or shape
   */
  default List<Tensor> associativeScan(
      BinaryOperator<List<Tensor>> f, List<Tensor> elems, boolean reverse, int axis) {
    return Calls.enter(
        this,
        "associative_scan",
        context -> Vectorization.associativeScan(context, f, elems, reverse, axis));
  }

  /**
   * Finds the dtypes and shapes of a function's results without computing them, like {@code
   * jax.eval_shape}. The function is traced, as by {@code compile}: the tensors that its ops make
   * have no values and take no memory, and it assigns no variable.
   *
   * <pre>{@code
   * k.evalShape(() -> List.of(k.zeros(64, 784).matmul(k.zeros(784, 10)))); // [float32[64, 10]]
   * }</pre>
   *
   * @param function computes tensors
   * @return the type of each
   * @throws IllegalArgumentException if an op rejects its arguments
   */
  default List<TensorType> evalShape(Supplier<List<Tensor>> function) {
    required(function, "eval_shape: function");
    return Calls.enter(this, "eval_shape", context -> Tracer.resultTypes(context, function));
  }
}
