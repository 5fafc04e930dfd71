package io.isomer.djl.internal;

import io.isomer.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has been collected for a leaf. It adds up, as on PyTorch, with the exception that DJL's
 * contract asks for: a new collector replaces a gradient that has been read. A trainer's collector
 * does so only if the leaf has changed too, so that logging a gradient before the step loses
 * nothing.
 */
final class Gradient {
  final Store store;

  private final Store ofLeaf;
  private @Nullable Collector lastCollector;
  private long leafVersion;
  private boolean closed;

  Gradient(Base leaf) {
    ofLeaf = leaf.store;
    store = new Store(ofLeaf.dtype, leaf.dims, ofLeaf.device, ofLeaf.origin);
    store.retain();
  }

  void add(Call call, Collector collector, Tensor more) {
    long version = ofLeaf.version();
    synchronized (store) {
      if (closed) {
        return;
      }
      boolean isUsedUp =
          collector != lastCollector
              && store.wasRead()
              && (!collector.isForTrainer() || version != leafVersion);
      store.write(call, List.of(), isUsedUp || store.isZero() ? more : store.read(call).plus(more));
      lastCollector = collector;
      leafVersion = version;
    }
  }

  void close() {
    synchronized (store) {
      closed = true;
      store.release();
    }
  }
}
