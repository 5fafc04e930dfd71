package io.isomer.djl.internal;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * DJL's imperative gradients over Isomer's tapes. An engine has one collector at a time, and each
 * thread opens a tape under it when it first reads a leaf. A tape outlasts its collector while it
 * has results that a later backward pass may go through.
 */
final class Autograd {
  /** A tape holds all its activations, so results that are never closed must not keep many. */
  private static final int MOST_EARLIER_TAPES = 32;

  private final AtomicReference<@Nullable Collector> collector = new AtomicReference<>();

  /** The newest is first. Only its own thread may use or close a tape. */
  @SuppressWarnings("ThreadLocalUsage") // A tape belongs to one engine, and there are few.
  private final ThreadLocal<List<Recording>> recordings = ThreadLocal.withInitial(ArrayList::new);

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
    dropSpentTapes();
  }

  @Nullable Collector current() {
    return collector.get();
  }

  /** Runs between operations, so that a collector that stays open forgets its earlier steps. */
  void dropSpentTapes() {
    List<Recording> own = recordings.get();
    for (int i = 0; i < own.size(); ) {
      if (own.get(i).isSpent()) {
        own.remove(i).close();
      } else {
        i++;
      }
    }
  }

  /** This thread's tape under a collector. */
  Recording recordingFor(Collector under, Backend k) {
    List<Recording> own = recordings.get();
    if (own.isEmpty() || own.get(0).collector != under) {
      // Of the tapes that have had a backward pass, only the latest is kept.
      own.stream().filter(Recording::isUsed).skip(1).forEach(Recording::close);
      own.stream().skip(MOST_EARLIER_TAPES).forEach(Recording::close);
      own.removeIf(recording -> !recording.isOpen());
      own.add(0, new Recording(under, k.tape()));
    }
    return own.get(0);
  }

  /** The tape on which a tensor from outside DJL was computed. */
  @Nullable Recording recordingOf(Backend k, Tensor tensor) {
    List<Recording> found =
        recordings.get().stream().filter(recording -> recording.knows(k, tensor)).toList();
    if (found.size() > 1) {
      throw new IllegalStateException(
          "toArray: the tensor mixes tensors from two GradientCollectors: call toTensor for all of them in one");
    }
    return found.isEmpty() ? null : found.get(0);
  }

  /** Goes back through this thread's tapes, and adds to the leaves' gradients if all goes well. */
  void backward(Call call, Recording last, Recording.Seed seed) {
    List<Recording> own = recordings.get();
    Map<Recording, List<Recording.Seed>> seeds = new HashMap<>(Map.of(last, List.of(seed)));
    List<Runnable> additions = new ArrayList<>();
    for (Recording recording : own) {
      List<Recording.Seed> given = seeds.get(recording);
      List<Tensor> found = given == null ? List.of() : recording.backward(call.k, given);
      for (int i = 0; i < found.size(); i++) {
        Tensor cotangent = found.get(i);
        Gradient gradient = recording.sources.get(i).base().gradient();
        if (gradient != null) {
          additions.add(() -> gradient.add(call, last.collector, cotangent));
        }
        History from = recording.sources.get(i).from();
        if (from == null || !cotangent.backend().any(cotangent).toBoolean()) {
          continue;
        }
        if (own.contains(from.recording())) {
          seeds
              .computeIfAbsent(from.recording(), unused -> new ArrayList<>())
              .add(new Recording.Seed(from.node(), from.value(), cotangent));
        } else if (gradient == null) {
          throw new IllegalStateException(
              "backward: the target depends on an array that was computed "
                  + (from.recording().isOpen()
                      ? "on another thread"
                      : "under an earlier GradientCollector, whose record has been freed")
                  + ": compute it again here, or call stopGradient() on it to take it as a constant");
        }
      }
    }
    additions.forEach(Runnable::run);
  }

  Gradient newGradient(Base leaf) {
    Gradient gradient = new Gradient(leaf);
    synchronized (gradients) {
      gradients.add(gradient);
    }
    return gradient;
  }

  void zeroGradients() {
    List<Gradient> all;
    synchronized (gradients) {
      all = List.copyOf(gradients);
    }
    all.forEach(gradient -> gradient.store.zero());
  }
}
