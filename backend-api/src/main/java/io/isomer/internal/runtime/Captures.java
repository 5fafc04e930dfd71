package io.isomer.internal.runtime;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The tensors that a compiled function used while it was traced. A trace for a new shape can use
 * them again, though their owner has closed them since.
 */
public final class Captures implements AutoCloseable {
  /** No later trace can name a handle that has become unreachable. */
  private final Map<Handle, Kept> byHandle = new WeakHashMap<>();

  private final List<Kept> all = new ArrayList<>();
  private int traces;
  private boolean closed;

  private static final class Kept {
    final EngineHost host;
    final Storage storage;
    final int firstTrace;
    int lastTrace;

    /** Whether it was closed by the end of its first trace, as the function's own tensors are. */
    boolean isLocal;

    Kept(Handle handle, int trace) {
      this.host = handle.host;
      this.storage = handle.storage.retain();
      this.firstTrace = trace;
    }
  }

  /** As {@link Handle#pin}, but a tensor that an earlier trace used may be closed. */
  static Storage pin(List<Captures> all, Handle handle, String call) {
    Storage kept = null;
    for (int i = 0; kept == null && i < all.size(); i++) {
      kept = all.get(i).pin(handle);
    }
    Storage storage = kept != null ? kept : handle.pin(call);
    all.forEach(captures -> captures.keep(handle));
    return storage;
  }

  /** The storage of a handle that it keeps, with a new reference for the caller; or null. */
  private synchronized @Nullable Storage pin(Handle handle) {
    Kept kept = byHandle.get(handle);
    return kept == null ? null : kept.storage.retain();
  }

  /** Keeps a handle's storage, to which the caller holds a reference. */
  private synchronized void keep(Handle handle) {
    if (closed) {
      return;
    }
    Kept kept = byHandle.get(handle);
    if (kept == null) {
      kept = new Kept(handle, traces);
      byHandle.put(handle, kept);
      all.add(kept);
    }
    kept.lastTrace = traces;
  }

  /**
   * Releases the tensors that the function made for one earlier trace only. One that it made once
   * and uses again, such as a table in a field, stays.
   */
  public synchronized void endTrace() {
    byHandle.forEach(
        (handle, kept) -> kept.isLocal |= kept.firstTrace == traces && handle.isClosed());
    byHandle
        .values()
        .removeIf(
            kept -> kept.isLocal && kept.lastTrace == kept.firstTrace && kept.lastTrace < traces);
    traces++;
    releaseTheRest();
  }

  private void releaseTheRest() {
    Set<Kept> wanted = new HashSet<>(byHandle.values());
    all.stream()
        .filter(kept -> !wanted.contains(kept))
        .forEach(kept -> kept.host.release(kept.storage, 0));
    all.retainAll(wanted);
  }

  @Override
  public synchronized void close() {
    closed = true;
    byHandle.clear();
    releaseTheRest();
  }
}
