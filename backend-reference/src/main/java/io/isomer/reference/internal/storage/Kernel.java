package io.isomer.reference.internal.storage;

import java.util.List;

/**
 * An operation, with all worked out that does not depend on values. Many threads may run it at
 * once.
 */
public interface Kernel {
  Store run(List<Store> inputs, Allocator allocator);

  default List<Store> runAll(List<Store> inputs, Allocator allocator) {
    return List.of(run(inputs, allocator));
  }

  /** A kernel with several results. */
  interface Several extends Kernel {
    @Override
    List<Store> runAll(List<Store> inputs, Allocator allocator);

    @Override
    default Store run(List<Store> inputs, Allocator allocator) {
      return runAll(inputs, allocator).get(0);
    }
  }
}
