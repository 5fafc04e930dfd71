package io.isomer.internal.autodiff;

import io.isomer.internal.runtime.Mark;
import io.isomer.internal.runtime.Node;
import java.util.List;

/**
 * What one tape knows of a tensor.
 *
 * @param tape the tape
 * @param entry what made the tensor
 * @param slot which of that entry's results it is
 */
record TapeMark(Recording tape, Entry entry, int slot) implements Mark {
  @SuppressWarnings("unchecked") // Only tapes mark tensors.
  static List<TapeMark> on(Node node) {
    return (List<TapeMark>) (List<?>) node.marks();
  }
}
