package io.isomer;

/**
 * Closes the tensors that its thread creates while it is open.
 *
 * <pre>{@code
 * try (Scope scope = k.scope()) {
 *   return scope.keep(k.relu(x.matmul(w)));
 * }
 * }</pre>
 *
 * <p>Scopes nest, and only the thread that opened one may use it. Do not implement this interface,
 * since later versions may add methods.
 */
public interface Scope extends AutoCloseable {
  /**
   * Lets a tensor outlive this scope. If this scope or an inner one owns it, it moves to the
   * enclosing scope; with no enclosing scope, the caller must close it. Any other tensor is left as
   * it is.
   *
   * @param tensor an open tensor of this backend
   * @return the same tensor
   * @throws IllegalStateException if the scope or the tensor is closed, or the scope belongs to
   *     another thread
   */
  Tensor keep(Tensor tensor);

  /**
   * Like {@link #keep}, but takes the tensor out of every enclosing scope too, so the caller must
   * close it. This is for a library whose objects own tensors, whatever scopes its callers have
   * open. It has no effect on gradients: for that, use {@link GradientOps#stopGradient}.
   *
   * @param tensor an open tensor of this backend
   * @return the same tensor
   * @throws IllegalStateException as {@link #keep} does
   */
  Tensor detach(Tensor tensor);

  /** Closes its tensors, and any inner scope left open. Closing twice is harmless. */
  @Override
  void close();
}
