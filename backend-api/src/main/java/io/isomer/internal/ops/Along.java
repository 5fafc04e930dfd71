package io.isomer.internal.ops;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;

/**
 * A checked choice of one axis, where none means the flattened tensor.
 *
 * @param source the tensor as it was given
 * @param type its type, flat if no axis was given
 * @param axis the axis of that type
 */
record Along(Value source, TensorType type, int axis) {
  static Along of(Value x, @Nullable Integer axis) {
    return axis == null
        ? new Along(x, TensorType.of(x.dtype(), x.size()), 0)
        : new Along(x, x.type(), Shapes.axis(axis, x.rank()));
  }

  long length() {
    return type.dim(axis);
  }

  Value input() {
    return source.reshape(type.dims());
  }
}
