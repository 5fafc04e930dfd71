package io.isomer.djl.internal;

import io.isomer.Tensor;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * DJL's imperative gradients over Isomer's tapes. An engine has one collector at a time, and each
 * thread opens a tape under it when it first reads a leaf.
 */
final class Autograd {
  private final AtomicReference<@Nullable Collector> collector = new AtomicReference<>();

  @SuppressWarnings("ThreadLocalUsage") // A tape belongs to one engine, and there are few.
  private final ThreadLocal<@Nullable Recording> recordings = new ThreadLocal<>();

  private final Set<Gradient> gradients = Collections.newSetFromMap(new WeakHashMap<>());

  Collector open() {
    Collector opened = new Collector(this);
    if (!collector.compareAndSet(null, opened)) {
      throw new IllegalStateException("a GradientCollector is open already: close it first");
    }
    return opened;
  }

  void close(Collector closing) {
    collector.compareAndSet(closing, null);
    ofThisThread();
  }

  @Nullable Collector current() {
    return collector.get();
  }

  /** Only its own thread may close a tape, so this closes one whose collector has ended. */
  @Nullable Recording ofThisThread() {
    Recording recording = recordings.get();
    if (recording != null && !recording.isOpen()) {
      end(recording);
      return null;
    }
    return recording;
  }

  /**
   * Between operations: lets a collector that stays open for many steps forget the earlier ones.
   */
  void dropSpentTape() {
    Recording recording = recordings.get();
    if (recording != null && recording.isSpent()) {
      end(recording);
    }
  }

  private void end(Recording recording) {
    recordings.remove();
    recording.close();
  }

  @Nullable Recording watch(Call call, Store leaf, Tensor value) {
    Collector open = collector.get();
    if (open == null) {
      return null;
    }
    Recording recording = ofThisThread();
    if (recording == null) {
      recording = new Recording(open, call.k.tape());
      recordings.set(recording);
    }
    recording.watch(call, leaf, value);
    return recording;
  }

  void makeLeaf(Store store) {
    if (store.gradient() == null) {
      Gradient gradient = new Gradient(store);
      store.setGradient(gradient);
      synchronized (gradients) {
        gradients.add(gradient);
      }
    }
  }

  void zeroGradients() {
    synchronized (gradients) {
      gradients.forEach(Gradient::zero);
    }
  }
}
