package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Scanned;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Promotion;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The checks of the public branches and loops, in front of {@link Flow}. */
public final class ControlFlow {
  private ControlFlow() {}

  public static List<Tensor> cond(
      OpContext context,
      Tensor pred,
      Supplier<List<Tensor>> trueFn,
      Supplier<List<Tensor>> falseFn) {
    required(trueFn, "cond: true_fn");
    required(falseFn, "cond: false_fn");
    Value index =
        ErrorMessages.as(
            context.call(),
            () -> {
              Value holds = truth(context.use(pred, "pred"), "pred");
              return settled(holds, () -> holds.cast(DType.INT32));
            });
    return Callbacks.publish(
        context,
        Flow.branch(
            context,
            index,
            List.of(
                () -> Callbacks.run(context, List.of(), none -> falseFn.get()),
                () -> Callbacks.run(context, List.of(), none -> trueFn.get()))));
  }

  public static List<Tensor> switchCase(
      OpContext context,
      Tensor index,
      List<UnaryOperator<List<Tensor>>> branches,
      List<Tensor> operands) {
    Value chosen =
        ErrorMessages.as(
            context.call(),
            () -> {
              if (required(branches, "branches").isEmpty()) {
                throw invalid("there are no branches");
              }
              branches.forEach(branch -> required(branch, "a branch"));
              Value given = integer(context.use(index, "index"), "index");
              return settled(
                  given, () -> given.asIndices().clamped(0, branches.size() - 1).cast(DType.INT32));
            });
    List<Value> arguments = Callbacks.use(context, operands, "the list of operands", "an operand");
    return Callbacks.publish(
        context,
        Flow.branch(
            context,
            chosen,
            Lists.map(branches, branch -> () -> Callbacks.run(context, arguments, branch))));
  }

  /** With {@code most} negative, there is no maximum iteration count. */
  public static List<Tensor> whileLoop(
      OpContext context,
      Function<List<Tensor>, Tensor> cond,
      UnaryOperator<List<Tensor>> body,
      List<Tensor> loopVars,
      int most) {
    required(cond, "while_loop: cond");
    required(body, "while_loop: body");
    List<Value> carry =
        Callbacks.use(context, loopVars, "the list of loop variables", "a loop variable");
    Function<List<Value>, Value> holds =
        values -> {
          Value given =
              Callbacks.run(
                      context, values, tensors -> Collections.singletonList(cond.apply(tensors)))
                  .get(0);
          return ErrorMessages.as(context.call(), () -> truth(given, "the condition"));
        };
    UnaryOperator<List<Value>> iteration =
        values -> {
          List<Value> next = next(context, values, values, body);
          return Lists.join(next, List.of(holds.apply(next)));
        };
    Value first = holds.apply(carry);
    if (most < 0) {
      return Callbacks.publish(context, Flow.repeat(context, first, carry, -1, iteration));
    }
    return context.on(
        first.device(),
        () ->
            counted(
                context,
                Constants.scalar(context, DType.INT32, 0),
                Constants.scalar(context, DType.INT32, most),
                first,
                carry,
                most,
                (count, values) -> iteration.apply(values)));
  }

  public static List<Tensor> foriLoop(
      OpContext context,
      int lower,
      int upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> body,
      List<Tensor> initVal) {
    required(body, "fori_loop: body");
    List<Value> carry =
        Callbacks.use(context, initVal, "the list of loop variables", "a loop variable");
    long iterations = Math.max(0, (long) upper - lower);
    if (iterations > Integer.MAX_VALUE) {
      throw invalid("fori_loop: " + iterations + " iterations are past the limit of 2^31 - 1");
    }
    return context.on(
        carry.isEmpty() ? context.device() : carry.get(0).device(),
        () -> {
          List<Value> state =
              Lists.join(List.of(Constants.scalar(context, DType.INT32, lower)), carry);
          List<Value> last =
              Flow.scan(
                  context,
                  state,
                  List.of(),
                  (int) iterations,
                  false,
                  values ->
                      Lists.join(
                          List.of(values.get(0).plus(1)),
                          indexed(context, values.get(0), Lists.from(values, 1), body)));
          return Callbacks.publish(context, Lists.from(last, 1));
        });
  }

  public static List<Tensor> foriLoop(
      OpContext context,
      Tensor lower,
      Tensor upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> body,
      List<Tensor> initVal) {
    required(body, "fori_loop: body");
    List<Value> ends =
        ErrorMessages.as(
            context.call(),
            () -> {
              Value from = integer(context.use(lower, "lower"), "lower");
              Value to = integer(context.use(upper, "upper"), "upper");
              DType dtype =
                  Checks.integer(Promotion.of(from.dtype(), to.dtype()), "the bounds together");
              return List.of(from.cast(dtype), to.cast(dtype));
            });
    List<Value> carry =
        Callbacks.use(context, initVal, "the list of loop variables", "a loop variable");
    Value always = Constants.scalar(context, DType.BOOL, true);
    return counted(
        context,
        ends.get(0),
        ends.get(1),
        always,
        carry,
        -1,
        (iteration, values) ->
            Lists.join(indexed(context, iteration, values, body), List.of(always)));
  }

  /**
   * A loop that also ends when a counter reaches its bound. The body's last result says whether to
   * go on.
   */
  private static List<Tensor> counted(
      OpContext context,
      Value from,
      Value to,
      Value first,
      List<Value> carry,
      int most,
      BiFunction<Value, List<Value>, List<Value>> body) {
    List<Value> last =
        Flow.repeat(
            context,
            first.and(from.isLess(to)),
            Lists.join(List.of(from), carry),
            most,
            values -> {
              List<Value> results = body.apply(values.get(0), Lists.from(values, 1));
              Value iteration = values.get(0).plus(1);
              return Lists.join(
                  List.of(iteration),
                  results.subList(0, carry.size()),
                  List.of(results.get(carry.size()).and(iteration.isLess(to))));
            });
    return Callbacks.publish(context, Lists.from(last, 1));
  }

  private static List<Value> indexed(
      OpContext context,
      Value index,
      List<Value> carry,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> body) {
    return next(
        context,
        Lists.join(List.of(index), carry),
        carry,
        all -> body.apply(all.get(0), Lists.from(all, 1)));
  }

  private static List<Value> next(
      OpContext context,
      List<Value> arguments,
      List<Value> carry,
      UnaryOperator<List<Tensor>> body) {
    List<Value> next = Callbacks.run(context, arguments, body);
    Flow.requireSame(context, TensorSpec.of(carry), next);
    return next;
  }

  /** With {@code length} null, the inputs tell it. */
  public static Scanned scan(
      OpContext context,
      BiFunction<List<Tensor>, List<Tensor>, Scanned> f,
      List<Tensor> init,
      List<Tensor> xs,
      @Nullable Integer length,
      boolean reverse) {
    required(f, context.call() + ": f");
    List<Value> carry =
        Callbacks.use(context, init, "the list of carried values", "a carried value");
    List<Value> inputs = Callbacks.use(context, xs, "the list of xs", "one of xs");
    int rows = ErrorMessages.as(context.call(), () -> rows(inputs, length));
    List<Tensor> all =
        Callbacks.publish(
            context,
            Flow.scan(
                context,
                carry,
                inputs,
                rows,
                reverse,
                values ->
                    Callbacks.run(
                        context,
                        values,
                        tensors -> {
                          Scanned iteration =
                              required(
                                  f.apply(
                                      tensors.subList(0, carry.size()),
                                      Lists.from(tensors, carry.size())),
                                  context.call() + ": the result of f");
                          if (iteration.carry().size() != carry.size()) {
                            throw invalid(
                                context.call()
                                    + ": f was given "
                                    + carry.size()
                                    + " carried values, but returned "
                                    + iteration.carry().size());
                          }
                          return Lists.join(iteration.carry(), iteration.outputs());
                        })));
    return new Scanned(all.subList(0, carry.size()), Lists.from(all, carry.size()));
  }

  private static int rows(List<Value> xs, @Nullable Integer length) {
    if (length == null && xs.isEmpty()) {
      throw invalid("there are no xs, so it needs a length");
    }
    long rows = length != null ? length : xs.get(0).rank() == 0 ? 0 : xs.get(0).dim(0);
    if (rows < 0) {
      throw invalid("the length " + rows + " is negative");
    }
    if (xs.stream().anyMatch(x -> x.rank() == 0 || x.dim(0) != rows)) {
      throw invalid(
          "xs must all have "
              + (length == null ? "the same first axis" : "a first axis of " + rows)
              + ", but are "
              + xs.stream().map(Value::type).toList());
    }
    Checks.indexable(rows);
    return (int) rows;
  }

  /** Computes eagerly from a value that is known, so that only one branch is traced. */
  private static Value settled(Value source, Supplier<Value> ops) {
    return source.isTraced() ? ops.get() : source.context().untraced(ops);
  }

  private static Value truth(Value x, String name) {
    Checks.numeric(x.dtype());
    return x.context().on(x.device(), () -> settled(x, () -> scalar(x, name).cast(DType.BOOL)));
  }

  private static Value integer(Value x, String name) {
    Checks.integer(x.dtype(), name);
    return settled(x, () -> scalar(x, name));
  }

  private static Value scalar(Value x, String name) {
    if (x.size() != 1) {
      throw invalid(
          name + " is " + x.type() + ", but must hold one element: reduce it, or use where");
    }
    return x.reshape();
  }
}
