package io.isomer.internal.autodiff;

import io.isomer.internal.prims.Lookup;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;

/**
 * The gradients of takes from one table. Scattering each alone would cost a whole table every time.
 */
final class Lookups {
  private final List<SavedValue> ids = new ArrayList<>();
  private final List<SavedValue> rows = new ArrayList<>();
  private int axis;
  private long elements;

  /**
   * Whether they can wait for one more: along the same axis, and together no larger than the table.
   */
  boolean admits(Lookup lookup) {
    return isEmpty()
        || (lookup.axis() == axis && elements + lookup.rows().size() <= lookup.table().size());
  }

  void add(Lookup lookup) {
    axis = lookup.axis();
    elements += lookup.rows().size();
    ids.add(SavedValue.of(lookup.ids()));
    rows.add(SavedValue.of(lookup.rows()));
  }

  boolean isEmpty() {
    return ids.isEmpty();
  }

  /** All of them as one, after which there are none. */
  Lookup drain(OpContext context, TensorType table) {
    Lookup all = new Lookup(table, axis, joined(context, ids), joined(context, rows));
    release();
    return all;
  }

  private static Value joined(OpContext context, List<SavedValue> parts) {
    return Value.concatenate(parts.stream().map(part -> part.in(context)).toList(), 0);
  }

  void release() {
    ids.forEach(SavedValue::release);
    rows.forEach(SavedValue::release);
    ids.clear();
    rows.clear();
    elements = 0;
  }
}
