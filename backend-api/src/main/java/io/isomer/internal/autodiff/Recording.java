package io.isomer.internal.autodiff;

import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Lineage;
import io.isomer.internal.runtime.Mark;
import io.isomer.internal.runtime.Node;
import io.isomer.internal.runtime.Trace;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The entries of one tape. Only its thread adds to them, but the cleaner may close it. */
final class Recording implements Mark.Observer {
  private static final AtomicLong OPENED = new AtomicLong();

  final EngineHost host;

  /** The trace in which it was opened. It ignores the ops of any other. */
  final @Nullable Trace trace;

  final Thread thread = Thread.currentThread();
  final long number = OPENED.incrementAndGet();
  final List<Entry> entries = new ArrayList<>();
  final Lineage lineage = new Lineage();

  /** Set during its own backward pass, which it does not record. */
  boolean paused;

  private final List<Runnable> unwatch = new ArrayList<>();
  private volatile int size;
  private volatile boolean open = true;

  Recording(EngineHost host) {
    this.host = host;
    this.trace = host.trace();
  }

  static long opened() {
    return OPENED.get();
  }

  @Override
  public void observe(Operation operation, Value[] inputs, List<Value> results) {
    if (isRecording(inputs[0])) {
      Recorder.record(this, operation, inputs, results);
    }
  }

  @Override
  public void observeCopy(Value copy) {
    if (open) {
      copy.node().mark(cut("array's copy from one backend to another"));
    }
  }

  /** Whether it records the ops of the call that holds this value. */
  boolean isRecording(Value value) {
    return open && trace == value.context().trace() && !(isOnThisThread() && paused);
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  boolean isOnThisThread() {
    return thread.equals(Thread.currentThread());
  }

  @Nullable TapeMark markOn(Node node) {
    for (TapeMark mark : TapeMark.on(node)) {
      if (mark.tape() == this) {
        return mark;
      }
    }
    return null;
  }

  synchronized Entry add(Entry entry) {
    if (open) {
      entry.index = entries.size();
      entries.add(entry);
      size = entries.size();
    } else {
      entry.free();
    }
    return entry;
  }

  /** Makes a node a source, unless the tape can already take a gradient with respect to it. */
  TapeMark watch(Node node) {
    TapeMark known = markOn(node);
    return known != null && !(known.entry() instanceof Entry.Cut)
        ? known
        : watchAs(node, new TapeMark(this, add(new Entry.Leaf()), 0));
  }

  synchronized TapeMark watchAs(Node node, TapeMark mark) {
    node.mark(mark);
    // Weights outlive the tape, and should not make every later op look for one.
    unwatch.add(() -> node.unmark(mark));
    return mark;
  }

  /** The mark of a value that depends on this tape's, in a way that it could not record. */
  TapeMark cut(String why) {
    return new TapeMark(this, new Entry.Cut(new TapeMark[0], why, size), 0);
  }

  synchronized void close() {
    open = false;
    lineage.close();
    unwatch.forEach(Runnable::run);
    unwatch.clear();
    entries.forEach(Entry::free);
    entries.clear();
  }
}
