package io.isomer.internal.runtime;

import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One level of a thread's stack of scopes. Only that thread touches it, so it needs no lock. */
final class ThreadScope implements Scope {
  private static final int MAX_RECENT = 1024;

  private final EngineHost host;
  private final ScopeRole role;
  private final Thread thread = Thread.currentThread();
  private final @Nullable ThreadScope enclosing;
  private final List<Handle> recent = new ArrayList<>();

  /** Older tensors, which the garbage collector may free, so that a long loop can drop its own. */
  private final List<StorageRef> older = new ArrayList<>();

  private int sweepAt = MAX_RECENT;
  private boolean closed;

  /**
   * Whether it leaves its tensors to the enclosing scope, for a custom gradient that may use them.
   */
  private boolean deferred;

  ThreadScope(EngineHost host, ScopeRole role) {
    this.role = role;
    this.host = host;
    this.enclosing = host.innermostScope.get();
    host.innermostScope.set(this);
  }

  void adopt(Handle tensor) {
    if (recent.size() == MAX_RECENT) {
      recent.stream().map(held -> held.ref).filter(this::owns).forEach(older::add);
      recent.clear();
      // Closed tensors are swept out in batches, so that a long-lived scope stays small.
      if (older.size() >= sweepAt) {
        older.removeIf(ref -> !owns(ref));
        sweepAt = Math.max(MAX_RECENT, 2 * older.size());
      }
    }
    tensor.ref.scope = this;
    recent.add(tensor);
  }

  /** Defers the scopes of transforms, from this one out to that of the last of some tapes. */
  void defer(int tapes) {
    int left = role == ScopeRole.TAPE ? tapes - 1 : tapes;
    if (left > 0) {
      deferred = role != ScopeRole.PLAIN;
      if (enclosing != null) {
        enclosing.defer(left);
      }
    }
  }

  private boolean owns(StorageRef ref) {
    return ref.scope == this && !ref.isClosed();
  }

  @Override
  public Tensor keep(Tensor tensor) {
    return move("keep", tensor, enclosing);
  }

  @Override
  public Tensor detach(Tensor tensor) {
    return move("detach", tensor, null);
  }

  private Tensor move(String call, Tensor tensor, @Nullable ThreadScope heir) {
    requireOwnThread(call);
    if (closed) {
      throw new IllegalStateException(call + ": the scope is closed");
    }
    if (!(tensor instanceof Handle handle) || handle.host != host) {
      throw new IllegalArgumentException(call + ": the tensor is not one of this backend's");
    }
    if (handle.isClosed()) {
      throw handle.closed(call);
    }
    if (encloses(handle.ref.scope)) {
      handle.ref.scope = null;
      if (heir != null) {
        heir.adopt(handle);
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
    older.forEach(this::closeIfOwn);
    for (Handle tensor : recent) {
      closeIfOwn(tensor.ref);
    }
    older.clear();
    recent.clear();
  }

  private void closeIfOwn(StorageRef ref) {
    if (ref.scope != this) {
      return;
    }
    if (!deferred) {
      ref.close();
      return;
    }
    ref.scope = enclosing;
    if (enclosing != null) {
      enclosing.older.add(ref);
    }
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
