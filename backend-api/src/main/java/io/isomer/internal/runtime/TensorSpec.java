package io.isomer.internal.runtime;

import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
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

  /** One row of it: the same without the first axis. */
  public TensorSpec row() {
    return new TensorSpec(TensorType.of(type.dtype(), Shapes.splice(type.dims(), 0, 1)), device);
  }

  /** This many of it, stacked along a new first axis. */
  public TensorSpec stacked(long rows) {
    return new TensorSpec(
        TensorType.of(type.dtype(), Shapes.splice(type.dims(), 0, 0, rows)), device);
  }

  public Value zeros(OpContext context) {
    return context.on(device, () -> Constants.zeros(context, type));
  }
}
