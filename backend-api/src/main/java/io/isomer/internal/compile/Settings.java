package io.isomer.internal.compile;

import io.isomer.internal.runtime.OpFlag;
import java.util.Set;

/**
 * How the specializations of one compiled function are made.
 *
 * @param flags what their ops must respect
 * @param warmsUp whether an engine may put off optimizing them
 * @param folds the constants of the latest one
 */
record Settings(Set<OpFlag> flags, boolean warmsUp, Folds folds) {
  /** For a function that is derived from one shape of this one, and so has no use for folds. */
  Settings derived() {
    Folds none = new Folds();
    none.close();
    return new Settings(flags, warmsUp, none);
  }
}
