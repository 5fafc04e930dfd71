package io.isomer;

/**
 * Closes the tensors that its thread makes while it is open. Scopes nest, and only the thread that
 * opened one may use it. Do not implement this interface: it grows.
 */
public interface Scope extends AutoCloseable {
  /**
   * Lets a tensor outlive this scope. One that this scope owns, or a scope inside it, moves to the
   * enclosing scope or, if there is none, to the caller's care. Any other stays as it is.
   *
   * @return the same tensor
   */
  Tensor keep(Tensor tensor);

  /**
   * As {@link #keep}, but past every enclosing scope too, into the caller's care. It is for a
   * library whose own objects own tensors, whatever scopes its callers have open.
   *
   * @return the same tensor
   */
  Tensor detach(Tensor tensor);

  /** Closes its tensors, and any inner scope left open. Closing twice is harmless. */
  @Override
  void close();
}
