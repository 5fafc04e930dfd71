package io.isomer.internal.runtime;

import io.isomer.internal.programs.Programs;
import io.isomer.spi.TensorType;
import java.util.List;

/**
 * All that is known of a tensor while it is traced.
 *
 * @param type its dtype and shape
 * @param device where it lies
 */
public record Place(TensorType type, String device) {
  public static List<Place> of(List<Value> values) {
    return Programs.map(values, Value::place);
  }

  @Override
  public String toString() {
    return type + " on " + device;
  }
}
