package io.isomer.internal.runtime;

import java.util.List;
import io.isomer.spi.Operation;

/** What a tape puts on a tensor, so that it hears of the ops that use it. */
public interface Mark {
  Observer tape();

  /** A tape, as dispatch sees it. */
  interface Observer {
    boolean isOpen();

    /** Hears of an op that has run, one or more of whose inputs have its mark. */
    void observe(Operation operation, Value[] inputs, List<Value> results);

    /** Hears of a copy to another backend, which no gradient can pass. */
    void observeCopy(Value copy);
  }
}
