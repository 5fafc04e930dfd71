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
  private static final int MOST_KEPT_REACHABLE = 1024;

  private final EngineHost host;
  private final Thread thread = Thread.currentThread();
  private final @Nullable ThreadScope enclosing;
  private final List<Claim> claims = new ArrayList<>();

  /** Keeps the tensors from the garbage collector, while they are few. */
  private final List<Handle> reachable = new ArrayList<>();

  private int sweepAt = LEAST_SWEEP;
  private boolean closed;

  ThreadScope(EngineHost host) {
    this.host = host;
    this.enclosing = host.innermostScope.get();
    host.innermostScope.set(this);
  }

  void adopt(Handle tensor) {
    // Tensors closed by hand are swept out in batches, so that a long-lived scope stays small.
    if (claims.size() >= sweepAt) {
      claims.removeIf(claim -> claim.scope != this || claim.isClosed());
      reachable.removeIf(held -> held.claim.scope != this || held.claim.isClosed());
      sweepAt = Math.max(LEAST_SWEEP, 2 * claims.size());
    }
    if (reachable.size() >= MOST_KEPT_REACHABLE) {
      // So a long loop that drops its tensors frees them as it would outside any scope.
      reachable.clear();
    }
    tensor.claim.scope = this;
    claims.add(tensor.claim);
    reachable.add(tensor);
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
    if (encloses(handle.claim.scope)) {
      handle.claim.scope = null;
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
    for (Claim claim : claims) {
      if (claim.scope == this) {
        claim.close();
      }
    }
    claims.clear();
    reachable.clear();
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
