package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TFE_ContextClearCaches;

import java.util.HashSet;
import java.util.Set;
import org.tensorflow.internal.c_api.TFE_Context;

/**
 * Bounds TensorFlow's cache of kernels. It keeps one for each length of a list and each window that
 * it has ever run, and frees none.
 */
final class KernelCache {
  // In units of about 128 bytes, which is what one input of a kernel takes.
  private static final int KERNEL_COST = 100;
  private static final int BUDGET = 200_000;

  private final TFE_Context context;
  private final Set<Long> variants = new HashSet<>();
  private long cost;

  KernelCache(TFE_Context context) {
    this.context = context;
  }

  /**
   * Records a kernel that is about to run. One that another thread is running survives a clearing.
   */
  synchronized void admit(long variant, int inputs) {
    if (variants.contains(variant)) {
      return;
    }
    if (cost > BUDGET) {
      TFE_ContextClearCaches(context);
      variants.clear();
      cost = 0;
    }
    variants.add(variant);
    cost += KERNEL_COST + inputs;
  }
}
