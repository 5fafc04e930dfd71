package io.isomer.internal.programs;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Scanned;
import io.isomer.Tensor;
import io.isomer.internal.rules.Guards;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Place;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.Wording;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The checks of the public branches and loops, in front of {@link Flow}. */
public final class FlowRules {
  private FlowRules() {}

  public static List<Tensor> cond(
      Frame frame, Tensor pred, Supplier<List<Tensor>> trueFn, Supplier<List<Tensor>> falseFn) {
    required(trueFn, "cond: true_fn");
    required(falseFn, "cond: false_fn");
    Value index =
        Wording.as(
            frame.call(),
            () -> {
              Value holds = truth(frame.use(pred, "pred"), "pred");
              return settled(holds, () -> holds.cast(DType.INT32));
            });
    return Callbacks.publish(
        frame,
        Flow.branch(
            frame,
            index,
            List.of(
                () -> Callbacks.run(frame, List.of(), none -> falseFn.get()),
                () -> Callbacks.run(frame, List.of(), none -> trueFn.get()))));
  }

  public static List<Tensor> switchCase(
      Frame frame,
      Tensor index,
      List<UnaryOperator<List<Tensor>>> branches,
      List<Tensor> operands) {
    Value chosen =
        Wording.as(
            frame.call(),
            () -> {
              if (required(branches, "branches").isEmpty()) {
                throw refuse("there are no branches");
              }
              branches.forEach(branch -> required(branch, "a branch"));
              Value given = integer(frame.use(index, "index"), "index");
              return settled(
                  given,
                  () -> {
                    Value wide = Guards.asLongs(given);
                    return wide.maximum(wide.constant(0))
                        .minimum(wide.constant(branches.size() - 1))
                        .cast(DType.INT32);
                  });
            });
    List<Value> arguments = Callbacks.use(frame, operands, "the list of operands", "an operand");
    return Callbacks.publish(
        frame,
        Flow.branch(
            frame,
            chosen,
            branches.stream()
                .<Supplier<List<Value>>>map(branch -> () -> Callbacks.run(frame, arguments, branch))
                .toList()));
  }

  /** With {@code most} negative, it is open-ended. */
  public static List<Tensor> whileLoop(
      Frame frame,
      Function<List<Tensor>, Tensor> cond,
      UnaryOperator<List<Tensor>> body,
      List<Tensor> loopVars,
      int most) {
    required(cond, "while_loop: cond");
    required(body, "while_loop: body");
    List<Value> carry =
        Callbacks.use(frame, loopVars, "the list of loop variables", "a loop variable");
    Function<List<Value>, Value> holds =
        values -> {
          Value given =
              Callbacks.run(
                      frame, values, tensors -> Collections.singletonList(cond.apply(tensors)))
                  .get(0);
          return Wording.as(frame.call(), () -> truth(given, "the condition"));
        };
    UnaryOperator<List<Value>> turn =
        values -> {
          List<Value> next = next(frame, values, values, body);
          return Programs.join(next, List.of(holds.apply(next)));
        };
    Value first = holds.apply(carry);
    if (most < 0) {
      return Callbacks.publish(frame, Flow.repeat(frame, first, carry, -1, turn));
    }
    return frame.on(
        first.device(),
        () ->
            counted(
                frame,
                Constants.scalar(frame, DType.INT32, 0),
                Constants.scalar(frame, DType.INT32, most),
                first,
                carry,
                most,
                (count, values) -> turn.apply(values)));
  }

  public static List<Tensor> foriLoop(
      Frame frame,
      int lower,
      int upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> body,
      List<Tensor> initVal) {
    required(body, "fori_loop: body");
    List<Value> carry =
        Callbacks.use(frame, initVal, "the list of loop variables", "a loop variable");
    long turns = Math.max(0, (long) upper - lower);
    if (turns > Integer.MAX_VALUE) {
      throw refuse("fori_loop: " + turns + " turns are past the limit of 2^31 - 1");
    }
    return frame.on(
        carry.isEmpty() ? frame.device() : carry.get(0).device(),
        () -> {
          List<Value> state =
              Programs.join(List.of(Constants.scalar(frame, DType.INT32, lower)), carry);
          List<Value> last =
              Flow.scan(
                  frame,
                  state,
                  List.of(),
                  (int) turns,
                  false,
                  values ->
                      Programs.join(
                          List.of(values.get(0).plus(1)),
                          indexed(frame, values.get(0), Programs.from(values, 1), body)));
          return Callbacks.publish(frame, Programs.from(last, 1));
        });
  }

  public static List<Tensor> foriLoop(
      Frame frame,
      Tensor lower,
      Tensor upper,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> body,
      List<Tensor> initVal) {
    required(body, "fori_loop: body");
    List<Value> ends =
        Wording.as(
            frame.call(),
            () -> {
              Value from = integer(frame.use(lower, "lower"), "lower");
              Value to = integer(frame.use(upper, "upper"), "upper");
              DType dtype =
                  Checks.integer(Promotion.of(from.dtype(), to.dtype()), "the bounds together");
              return List.of(from.cast(dtype), to.cast(dtype));
            });
    List<Value> carry =
        Callbacks.use(frame, initVal, "the list of loop variables", "a loop variable");
    Value always = Constants.scalar(frame, DType.BOOL, true);
    return counted(
        frame,
        ends.get(0),
        ends.get(1),
        always,
        carry,
        -1,
        (turn, values) -> Programs.join(indexed(frame, turn, values, body), List.of(always)));
  }

  /**
   * A loop that also ends when a counter reaches its bound. The body's last result says whether to
   * go on.
   */
  private static List<Tensor> counted(
      Frame frame,
      Value from,
      Value to,
      Value first,
      List<Value> carry,
      int most,
      BiFunction<Value, List<Value>, List<Value>> body) {
    List<Value> last =
        Flow.repeat(
            frame,
            first.and(from.isLess(to)),
            Programs.join(List.of(from), carry),
            most,
            values -> {
              List<Value> results = body.apply(values.get(0), Programs.from(values, 1));
              Value turn = values.get(0).plus(1);
              return Programs.join(
                  List.of(turn),
                  results.subList(0, carry.size()),
                  List.of(results.get(carry.size()).and(turn.isLess(to))));
            });
    return Callbacks.publish(frame, Programs.from(last, 1));
  }

  private static List<Value> indexed(
      Frame frame,
      Value index,
      List<Value> carry,
      BiFunction<Tensor, List<Tensor>, List<Tensor>> body) {
    return next(
        frame,
        Programs.join(List.of(index), carry),
        carry,
        all -> body.apply(all.get(0), Programs.from(all, 1)));
  }

  private static List<Value> next(
      Frame frame, List<Value> arguments, List<Value> carry, UnaryOperator<List<Tensor>> body) {
    List<Value> next = Callbacks.run(frame, arguments, body);
    Flow.requireSame(frame, Place.of(carry), next);
    return next;
  }

  /** With {@code length} null, the inputs tell it. */
  public static Scanned scan(
      Frame frame,
      BiFunction<List<Tensor>, List<Tensor>, Scanned> f,
      List<Tensor> init,
      List<Tensor> xs,
      @Nullable Integer length,
      boolean reverse) {
    required(f, frame.call() + ": f");
    List<Value> carry = Callbacks.use(frame, init, "the list of carried values", "a carried value");
    List<Value> inputs = Callbacks.use(frame, xs, "the list of xs", "one of xs");
    int rows = Wording.as(frame.call(), () -> rows(inputs, length));
    List<Tensor> all =
        Callbacks.publish(
            frame,
            Flow.scan(
                frame,
                carry,
                inputs,
                rows,
                reverse,
                values ->
                    Callbacks.run(
                        frame,
                        values,
                        tensors -> {
                          Scanned turn =
                              required(
                                  f.apply(
                                      tensors.subList(0, carry.size()),
                                      Programs.from(tensors, carry.size())),
                                  frame.call() + ": the result of f");
                          if (turn.carry().size() != carry.size()) {
                            throw refuse(
                                frame.call()
                                    + ": f was given "
                                    + carry.size()
                                    + " carried values, but returned "
                                    + turn.carry().size());
                          }
                          return Programs.join(turn.carry(), turn.outputs());
                        })));
    return new Scanned(all.subList(0, carry.size()), Programs.from(all, carry.size()));
  }

  private static int rows(List<Value> xs, @Nullable Integer length) {
    if (length == null && xs.isEmpty()) {
      throw refuse("there are no xs, so it needs a length");
    }
    long rows = length != null ? length : xs.get(0).rank() == 0 ? 0 : xs.get(0).dim(0);
    if (rows < 0) {
      throw refuse("the length " + rows + " is negative");
    }
    if (xs.stream().anyMatch(x -> x.rank() == 0 || x.dim(0) != rows)) {
      throw refuse(
          "xs must all have "
              + (length == null ? "the same first axis" : "a first axis of " + rows)
              + ", but are "
              + xs.stream().map(Value::type).toList());
    }
    Checks.indexable(rows);
    return (int) rows;
  }

  /** Computes at once from a value that is known, so that only one branch is traced. */
  private static Value settled(Value source, Supplier<Value> steps) {
    return source.isTraced() ? steps.get() : source.frame().untraced(steps);
  }

  private static Value truth(Value x, String name) {
    Checks.numeric(x.dtype());
    return x.frame().on(x.device(), () -> settled(x, () -> scalar(x, name).cast(DType.BOOL)));
  }

  private static Value integer(Value x, String name) {
    Checks.integer(x.dtype(), name);
    return settled(x, () -> scalar(x, name));
  }

  private static Value scalar(Value x, String name) {
    if (x.size() != 1) {
      throw refuse(
          name + " is " + x.type() + ", but must hold one element: reduce it, or use where");
    }
    return x.reshape();
  }
}
