package io.isomer.internal.runtime;

import io.isomer.internal.types.Lists;
import io.isomer.spi.TensorType;
import java.util.List;

/**
 * All that is known of a tensor while it is traced.
 *
 * @param type its dtype and shape
 * @param device where it lies
 */
public record TensorSpec(TensorType type, String device) {
  public static List<TensorSpec> of(List<Value> values) {
    return Lists.map(values, Value::spec);
  }

  @Override
  public String toString() {
    return type + " on " + device;
  }
}
