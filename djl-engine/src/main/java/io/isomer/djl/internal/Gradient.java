package io.isomer.djl.internal;

import io.isomer.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * What has been collected for a leaf. It adds up within one collector, and the next starts afresh.
 */
final class Gradient {
  final Store store;

  private @Nullable Collector lastCollector;
  private long zeroAtVersion;

  Gradient(Store leaf) {
    store = new Store(leaf.dtype, leaf.dims, leaf.device, leaf.origin);
  }

  void add(Call call, Collector collector, Tensor slope) {
    synchronized (store) {
      boolean isFirst = collector != lastCollector || store.version() == zeroAtVersion;
      store.write(call, isFirst ? slope : store.read(call).plus(slope));
      lastCollector = collector;
    }
  }

  void zero() {
    synchronized (store) {
      store.zero();
      zeroAtVersion = store.version();
    }
  }

  void release() {
    store.release(null);
  }
}
