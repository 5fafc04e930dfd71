package io.isomer;

import io.isomer.internal.autodiff.Differentiation;
import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.VariableImpl;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gradients in reverse mode, and the variables that they train. Part of {@link Backend}.
 *
 * <p>Gradients are taken of real floats, with respect to real floats. Nothing flows through
 * integers, bools, {@code sign} or rounding. A function that is given here runs in a scope of its
 * own, so that only its results outlive the call; they and the gradients join the caller's scope.
 * Every method nests, which gives higher orders.
 */
public interface GradientOps {
  /** Opens a tape on this thread. */
  default Tape tape() {
    return Differentiation.tape(Calls.host(this));
  }

  /**
   * The function from a list of inputs to the gradients of a scalar function of them. It throws if
   * the result was computed from none of the inputs.
   */
  default UnaryOperator<List<Tensor>> grad(Function<List<Tensor>, Tensor> function) {
    Checks.required(function, "grad: function");
    return inputs -> {
      ValueAndGrad both =
          Differentiation.valueAndGrad(
              Calls.host(this),
              "grad",
              in -> Collections.singletonList(function.apply(in)),
              inputs);
      both.value().close();
      return both.gradients();
    };
  }

  /** As {@link #grad}, with the function's value too. */
  default Function<List<Tensor>, ValueAndGrad> valueAndGrad(
      Function<List<Tensor>, Tensor> function) {
    Checks.required(function, "value_and_grad: function");
    return valueAndGradWithAux(inputs -> Collections.singletonList(function.apply(inputs)));
  }

  /**
   * As {@link #valueAndGrad}, for a function whose first result is the scalar; the others pass
   * through.
   */
  default Function<List<Tensor>, ValueAndGrad> valueAndGradWithAux(
      UnaryOperator<List<Tensor>> function) {
    Checks.required(function, "value_and_grad: function");
    return inputs ->
        Differentiation.valueAndGrad(Calls.host(this), "value_and_grad", function, inputs);
  }

  /**
   * The vector-Jacobian product: for each input, the gradient of {@code sum(result * cotangent)}
   * over all results.
   *
   * @param cotangents one for each result, of its dtype and shape; null leaves a result out
   */
  default List<Tensor> vjp(
      UnaryOperator<List<Tensor>> function,
      List<Tensor> inputs,
      List<? extends @Nullable Tensor> cotangents) {
    return Differentiation.vjp(
        Calls.host(this), Checks.required(function, "vjp: function"), inputs, cotangents);
  }

  /** The same storage, as a constant that no gradient flows through. */
  default Tensor stopGradient(Tensor variable) {
    return Calls.run(this, "stop_gradient", variable, Value::detached);
  }

  /**
   * The Jacobian-vector product: a function's results, and their slopes in one direction. It runs
   * the function once, and costs about two gradients.
   *
   * @param tangents one for each primal, of its dtype and shape
   */
  default ValueAndTangent jvp(
      UnaryOperator<List<Tensor>> function, List<Tensor> primals, List<Tensor> tangents) {
    return Differentiation.jvp(
        Calls.host(this), Checks.required(function, "jvp: function"), primals, tangents);
  }

  /**
   * The function {@code forward}, with {@code backward} as its gradient. Whatever is watched must
   * be among its inputs. {@code backward} may capture tensors that were made before the call,
   * unless a scope of yours closes them first. What {@code forward} makes is closed when it
   * returns: to save a tensor for {@code backward}, make it a result.
   */
  default UnaryOperator<List<Tensor>> customGradient(
      UnaryOperator<List<Tensor>> forward, BackwardFunction backward) {
    Checks.required(forward, "custom_gradient: forward");
    Checks.required(backward, "custom_gradient: backward");
    return inputs -> Differentiation.custom(Calls.host(this), forward, backward, inputs);
  }

  /**
   * The same function, whose intermediate values a tape does not keep, but computes again for the
   * gradient. It replays the steps, not the Java code, so the function may capture weights and have
   * side effects.
   */
  default UnaryOperator<List<Tensor>> remat(UnaryOperator<List<Tensor>> function) {
    Checks.required(function, "remat: function");
    return inputs -> Differentiation.remat(Calls.host(this), function, inputs);
  }

  /** A new variable with this value, on the value's device. */
  default Variable variable(Tensor initialValue) {
    return VariableImpl.of(Calls.host(this), initialValue);
  }
}
