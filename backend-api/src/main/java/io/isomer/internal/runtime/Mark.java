package io.isomer.internal.runtime;

import io.isomer.spi.Operation;
import java.util.List;

/** What a tape puts on a tensor, so that it is notified of the ops that use it. */
public interface Mark {
  Observer tape();

  /** A tape, as dispatch sees it. */
  interface Observer {
    boolean isOpen();

    /** Called after an op has run, one or more of whose inputs have its mark. */
    void observe(Operation operation, Value[] inputs, List<Value> results);

    /** Called after a copy to another backend, which no gradient can pass. */
    void observeCopy(Value copy);
  }
}
