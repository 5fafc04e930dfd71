package io.isomer;

import io.isomer.internal.autodiff.Differentiation;
import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.VariableImpl;
import io.isomer.internal.types.Checks;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Automatic differentiation, and the variables that it trains. Part of {@link Backend}.
 *
 * <p>Gradients are taken of real floats, with respect to real floats. No gradient flows through
 * integers, bools, {@code sign} or rounding. A function that is passed here runs in its own {@link
 * Scope}, so only its results outlive the call; they and the gradients join the caller's scope. The
 * transforms nest, which gives higher derivatives. One that returns a function throws its
 * exceptions when that function is called.
 */
public interface GradientOps {
  /**
   * Opens a gradient tape on this thread.
   *
   * @return the tape, which the caller closes
   * @throws IllegalStateException if the backend is closed
   */
  default Tape tape() {
    return Differentiation.tape(Calls.host(this));
  }

  /**
   * Returns a function that computes the gradients of {@code function}, like {@code jax.grad}.
   *
   * <pre>{@code
   * UnaryOperator<List<Tensor>> gradient = k.grad(p -> k.sum(k.square(p.get(0))));
   * gradient.apply(List.of(k.array(new float[] {1, 2}))).get(0); // [2. 4.]
   * }</pre>
   *
   * @param function maps float tensors to a float scalar
   * @return a function from the inputs to one gradient for each, in its dtype and shape. An unused
   *     input gets zeros
   * @throws IllegalArgumentException if an input is not a real float, or the result is not a float
   *     scalar or was computed from none of the inputs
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

  /**
   * Returns a function that computes both the value and the gradients of {@code function}.
   *
   * @param function maps float tensors to a float scalar
   * @return a function from the inputs to the scalar and one gradient for each input
   * @throws IllegalArgumentException as {@link #grad} does
   */
  default Function<List<Tensor>, ValueAndGrad> valueAndGrad(
      Function<List<Tensor>, Tensor> function) {
    Checks.required(function, "value_and_grad: function");
    return valueAndGradWithAux(inputs -> Collections.singletonList(function.apply(inputs)));
  }

  /**
   * Like {@link #valueAndGrad}, for a function that also returns auxiliary results, such as
   * metrics.
   *
   * @param function returns the float scalar to differentiate, followed by any other tensors
   * @return a function from the inputs to the scalar, the other tensors and one gradient for each
   *     input
   * @throws IllegalArgumentException as {@link #grad} does, or if the function returns nothing
   */
  default Function<List<Tensor>, ValueAndGrad> valueAndGradWithAux(
      UnaryOperator<List<Tensor>> function) {
    Checks.required(function, "value_and_grad: function");
    return inputs ->
        Differentiation.valueAndGrad(Calls.host(this), "value_and_grad", function, inputs);
  }

  /**
   * Computes a vector-Jacobian product: the gradients of {@code sum(result * cotangent)}, summed
   * over all results.
   *
   * @param function the function to differentiate, which runs once
   * @param inputs its float inputs
   * @param cotangents one for each result, of its dtype and shape; null leaves a result out
   * @return one gradient for each input, in its dtype and shape
   * @throws IllegalArgumentException if an input is not a real float, the cotangents do not match
   *     the results, or all of them are null
   */
  default List<Tensor> vjp(
      UnaryOperator<List<Tensor>> function,
      List<Tensor> inputs,
      List<? extends @Nullable Tensor> cotangents) {
    return Differentiation.vjp(
        Calls.host(this), Checks.required(function, "vjp: function"), inputs, cotangents);
  }

  /**
   * Returns the same values as a constant that no gradient flows through, like PyTorch's {@code
   * detach}.
   *
   * @param variable a tensor of any dtype and shape
   * @return a tensor that shares its storage
   */
  default Tensor stopGradient(Tensor variable) {
    return Calls.run(this, "stop_gradient", context -> context.use(variable, "x").detached());
  }

  /**
   * Computes a Jacobian-vector product: a function's results and their directional derivatives. It
   * costs about two backward passes.
   *
   * @param function the function to differentiate, which runs once
   * @param primals its float inputs
   * @param tangents the direction: one for each primal, of its dtype and shape
   * @return the results, and a tangent for each in its dtype and shape
   * @throws IllegalArgumentException if a primal is not a real float, or the tangents do not match
   *     the primals
   */
  default ValueAndTangent jvp(
      UnaryOperator<List<Tensor>> function, List<Tensor> primals, List<Tensor> tangents) {
    return Differentiation.jvp(
        Calls.host(this), Checks.required(function, "jvp: function"), primals, tangents);
  }

  /**
   * Attaches a hand-written gradient to a function, like {@code jax.custom_vjp}.
   *
   * <pre>{@code
   * // The straight-through estimator: round, but pass the gradient on unchanged.
   * UnaryOperator<List<Tensor>> round =
   *     k.customGradient(in -> List.of(k.round(in.get(0))), (in, out, cotangents) -> cotangents);
   * }</pre>
   *
   * @param forward computes the results. Every watched tensor that it uses must be among its
   *     inputs. Its intermediate tensors are closed when it returns: to save one for {@code
   *     backward}, return it
   * @param backward computes the gradients. It may capture tensors that were made before the call,
   *     unless a scope of yours closes them first
   * @return a function that computes {@code forward} and is differentiated by {@code backward}
   * @throws IllegalArgumentException in the backward pass, if the gradients do not match the inputs
   *     or {@code forward} captured a watched tensor
   */
  default UnaryOperator<List<Tensor>> customGradient(
      UnaryOperator<List<Tensor>> forward, BackwardFunction backward) {
    Checks.required(forward, "custom_gradient: forward");
    Checks.required(backward, "custom_gradient: backward");
    return inputs -> Differentiation.custom(Calls.host(this), forward, backward, inputs);
  }

  /**
   * Applies gradient checkpointing: a tape does not save the function's intermediate values, and
   * recomputes them in the backward pass. It replays the recorded ops and not the Java code, so the
   * function may capture weights and have side access.
   *
   * @param function any function of tensors
   * @return a function with the same results and gradients
   */
  default UnaryOperator<List<Tensor>> remat(UnaryOperator<List<Tensor>> function) {
    Checks.required(function, "remat: function");
    return inputs -> Differentiation.remat(Calls.host(this), function, inputs);
  }

  /**
   * Creates a variable, on the device of its initial value.
   *
   * @param initialValue fixes the dtype and shape; it is not copied, and may be closed afterwards
   * @return the variable, which belongs to no scope, so the caller closes it
   */
  default Variable variable(Tensor initialValue) {
    return VariableImpl.of(Calls.host(this), initialValue);
  }
}
