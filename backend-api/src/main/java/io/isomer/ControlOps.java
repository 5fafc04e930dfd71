package io.isomer;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.compile.FlowRules;
import io.isomer.internal.compile.MappingRules;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Branches and loops that depend on tensors. Part of {@link Backend}.
 *
 * <p>In eager code they read their condition and run as Java's own would. In a compiled function
 * each is one step of the program, and its functions are traced once. Branches must then give the
 * same dtypes and shapes; a loop must always keep those of what it carries. Each function runs in a
 * scope of its own, and may capture tensors and use variables.
 */
public interface ControlOps {
  /**
   * The results of {@code trueFn} if the one element of {@code pred} is not zero, else those of
   * {@code falseFn}.
   */
  default List<Tensor> cond(
      Tensor pred, Supplier<List<Tensor>> trueFn, Supplier<List<Tensor>> falseFn) {
    return Calls.enter(this, "cond", context -> FlowRules.cond(context, pred, trueFn, falseFn));
  }

  /**
   * Keras's {@code switch}: the branch that an integer names, on the operands. An index out of
   * range takes the nearest branch.
   */
  default List<Tensor> switchCase(
      Tensor index, List<UnaryOperator<List<Tensor>>> branches, List<Tensor> operands) {
    return Calls.enter(
        this, "switch", context -> FlowRules.switchCase(context, index, branches, operands));
  }

  /**
   * Replaces the loop variables by the body's results for as long as {@code cond} holds of them.
   * Once compiled, it has no gradient.
   */
  default List<Tensor> whileLoop(
      Function<List<Tensor>, Tensor> cond,
      UnaryOperator<List<Tensor>> body,
      List<Tensor> loopVars) {
    return Calls.enter(
        this, "while_loop", context -> FlowRules.whileLoop(context, cond, body, loopVars, -1));
  }

  /**
   * The same for at most so many turns. Compiled, its gradient takes the time and memory of that
   * many.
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
        context -> FlowRules.whileLoop(context, cond, body, loopVars, maximumIterations));
  }

  /**
   * Runs the body for each int32 scalar from {@code lower} up to, and without, {@code upper}, on
   * the results of the turn before.
   */
  default List<Tensor> foriLoop(
      int lower,
      int upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> bodyFun,
      List<Tensor> initVal) {
    return Calls.enter(
        this, "fori_loop", context -> FlowRules.foriLoop(context, lower, upper, bodyFun, initVal));
  }

  /**
   * The same between integer tensors, and counting in their dtype. Once compiled, it has no
   * gradient.
   */
  default List<Tensor> foriLoop(
      Tensor lower,
      Tensor upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> bodyFun,
      List<Tensor> initVal) {
    return Calls.enter(
        this, "fori_loop", context -> FlowRules.foriLoop(context, lower, upper, bodyFun, initVal));
  }

  /**
   * Runs {@code f} on the carried values and each row of {@code xs} in turn, and stacks its
   * outputs.
   */
  default Scanned scan(
      BiFunction<List<Tensor>, List<Tensor>, Scanned> f, List<Tensor> init, List<Tensor> xs) {
    return scan(f, init, xs, null, false);
  }

  /**
   * {@link #scan(BiFunction, List, List)} in full.
   *
   * @param length the number of turns; null takes it from {@code xs}, which may otherwise be empty
   * @param reverse whether to start from the last row. Each output still stands at its row's place
   */
  default Scanned scan(
      BiFunction<List<Tensor>, List<Tensor>, Scanned> f,
      List<Tensor> init,
      List<Tensor> xs,
      @Nullable Integer length,
      boolean reverse) {
    return Calls.enter(
        this, "scan", context -> FlowRules.scan(context, f, init, xs, length, reverse));
  }

  /** Runs {@code f} on each row of {@code xs}, and stacks its results. */
  default Tensor map(UnaryOperator<Tensor> f, Tensor xs) {
    required(f, "map: f");
    return map(row -> Collections.singletonList(f.apply(row.get(0))), Collections.singletonList(xs))
        .get(0);
  }

  /** {@link #map(UnaryOperator, Tensor)} with several inputs and results. */
  default List<Tensor> map(UnaryOperator<List<Tensor>> f, List<Tensor> xs) {
    required(f, "map: f");
    return Calls.enter(
            this,
            "map",
            context ->
                FlowRules.scan(
                    context,
                    (none, row) -> new Scanned(none, f.apply(row)),
                    List.of(),
                    xs,
                    null,
                    false))
        .outputs();
  }

  /**
   * As {@link #map(UnaryOperator, List)}, but all rows at once: the function is traced for one row,
   * as by {@code compile}, and each of its steps then runs on the whole batch. Only a branch on a
   * row's own values, a {@code whileLoop} and a custom gradient go row by row. It must assign no
   * variable.
   */
  default List<Tensor> vectorizedMap(UnaryOperator<List<Tensor>> function, List<Tensor> elements) {
    return Calls.enter(
        this, "vectorized_map", context -> MappingRules.vectorizedMap(context, function, elements));
  }

  /** {@link #vectorizedMap(UnaryOperator, List)} with one input and one result. */
  default Tensor vectorizedMap(UnaryOperator<Tensor> function, Tensor elements) {
    required(function, "vectorized_map: function");
    return vectorizedMap(
            row -> Collections.singletonList(function.apply(row.get(0))),
            Collections.singletonList(elements))
        .get(0);
  }

  /**
   * Makes a function broadcast over the leading axes of its arguments, by {@link
   * #vectorizedMap(UnaryOperator, List)}.
   *
   * @param signature the last axes that it takes whole, as in {@code "(n),(n)->()"}; null if it
   *     takes scalars
   */
  default UnaryOperator<List<Tensor>> vectorize(
      UnaryOperator<List<Tensor>> function, @Nullable String signature) {
    required(function, "vectorize: function");
    return arguments ->
        Calls.enter(
            this,
            "vectorize",
            context -> MappingRules.vectorize(context, function, signature, arguments));
  }

  /**
   * {@link #associativeScan(BinaryOperator, List, boolean, int)} of one tensor, forwards along axis
   * 0.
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
   * The running results of an associative function along an axis, in logarithmic depth. It is
   * called on many pairs at once, with those that come first in the scan's direction as its first
   * argument.
   */
  default List<Tensor> associativeScan(
      BinaryOperator<List<Tensor>> f, List<Tensor> elems, boolean reverse, int axis) {
    return Calls.enter(
        this,
        "associative_scan",
        context -> MappingRules.associativeScan(context, f, elems, reverse, axis));
  }
}
