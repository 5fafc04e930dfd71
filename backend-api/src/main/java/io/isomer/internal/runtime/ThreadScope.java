package io.isomer.internal.runtime;

import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One level of a thread's stack of scopes. Only that thread touches it, so it needs no lock. */
final class ThreadScope implements Scope {
  private static final int LEAST_SWEEP = 64;

  private final EngineHost host;
  private final Thread thread = Thread.currentThread();
  private final @Nullable ThreadScope enclosing;
  private final List<Handle> tensors = new ArrayList<>();
  private int sweepAt = LEAST_SWEEP;
  private boolean closed;

  ThreadScope(EngineHost host) {
    this.host = host;
    this.enclosing = host.innermostScope.get();
    host.innermostScope.set(this);
  }

  void adopt(Handle tensor) {
    // Tensors closed by hand are swept out in batches, so that a long-lived scope stays small.
    if (tensors.size() >= sweepAt) {
      tensors.removeIf(held -> held.scope != this || held.isClosed());
      sweepAt = Math.max(LEAST_SWEEP, 2 * tensors.size());
    }
    tensor.scope = this;
    tensors.add(tensor);
  }

  @Override
  public Tensor keep(Tensor tensor) {
    requireOwnThread("keep");
    if (closed) {
      throw new IllegalStateException("keep: the scope is closed");
    }
    if (!(tensor instanceof Handle handle) || handle.host != host) {
      throw new IllegalArgumentException("keep: the tensor is not one of this backend's");
    }
    if (handle.isClosed()) {
      throw handle.closed("keep");
    }
    if (encloses(handle.scope)) {
      handle.scope = null;
      if (enclosing != null) {
        enclosing.adopt(handle);
      }
    }
    return tensor;
  }

  @Override
  public void close() {
    requireOwnThread("close");
    while (!closed) {
      Objects.requireNonNull(host.innermostScope.get()).pop();
    }
  }

  private void pop() {
    closed = true;
    host.innermostScope.set(enclosing);
    for (Handle tensor : tensors) {
      if (tensor.scope == this) {
        tensor.close();
      }
    }
    tensors.clear();
  }

  private void requireOwnThread(String call) {
    if (!thread.equals(Thread.currentThread())) {
      throw new IllegalStateException(
          call + ": the scope belongs to the thread " + thread.getName());
    }
  }

  /** Whether a scope is this one, or was opened inside it. */
  private boolean encloses(@Nullable ThreadScope scope) {
    ThreadScope level = scope;
    while (level != null && level != this) {
      level = level.enclosing;
    }
    return level == this;
  }
}
