package io.isomer.internal.autodiff;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gradient of a whole call, which has several results. */
@FunctionalInterface
public interface Pullback {
  /**
   * One gradient for each input, or null where none flows.
   *
   * @param wanted the inputs whose gradients are needed
   * @param cotangents null for a result that nothing reached
   */
  List<@Nullable Value> apply(
      OpContext context,
      List<Value> inputs,
      BitSet wanted,
      List<Value> results,
      List<@Nullable Value> cotangents);

  /** A tape has recorded it, and may use it until it calls {@link #release}. */
  default void retain() {}

  default void release() {}
}
