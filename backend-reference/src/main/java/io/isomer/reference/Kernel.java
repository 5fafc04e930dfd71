package io.isomer.reference;

import java.util.List;

/**
 * An operation, with all worked out that does not depend on values. Many threads may run it at
 * once.
 */
interface Kernel {
  Store run(List<Store> inputs, Allocator allocator);
}
