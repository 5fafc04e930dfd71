package io.isomer.djl.internal;

import io.isomer.Tape;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One thread's tape under a collector, and the values of leaves that it watches. */
final class Recording {
  final Collector collector;

  /** How many open stores hold values from this tape. At none, nobody can ask it anything more. */
  final AtomicInteger results = new AtomicInteger();

  private final Tape tape;
  private final Map<Store, Long> watchedVersions = new HashMap<>();
  private final List<Store> leaves = new ArrayList<>();
  private final List<Tensor> sources = new ArrayList<>();
  private boolean used;
  private volatile boolean open = true;

  Recording(Collector collector, Tape tape) {
    this.collector = collector;
    this.tape = tape;
  }

  boolean isOpen() {
    return open && collector.isOpen();
  }

  boolean isSpent() {
    return !isOpen() || (used && results.get() == 0);
  }

  void watch(Call call, Store leaf, Tensor value) {
    Long version = leaf.version();
    if (!version.equals(watchedVersions.put(leaf, version))) {
      tape.watch(value);
      leaves.add(leaf);
      sources.add(call.own(value));
    }
  }

  void backward(Call call, Tensor target) {

    List<Tensor> slopes = tape.gradients(target, call.k.onesLike(target), sources);
    used = true;
    call.stopRecording();
    for (int i = 0; i < slopes.size(); i++) {
      Gradient gradient = leaves.get(i).gradient();
      if (gradient != null) {
        gradient.add(call, collector, call.k.stopGradient(slopes.get(i)));
      }
    }
  }

  void close() {
    open = false;
    tape.close();
    sources.forEach(Tensor::close);
    sources.clear();
    leaves.clear();
    watchedVersions.clear();
  }
}
