package io.isomer.keras.internal;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tensors from the numbers in a config. */
public final class Literals {
  private Literals() {}

  /** Whether it is a NumPy array or a tensor, as Keras saves those. */
  public static boolean isArray(Object value) {
    return value instanceof Config config && config.className().matches("__(numpy|tensor)__");
  }

  /** Keras's ops take no list of numbers, so one becomes an array. */
  public static Object asOperand(Object value) {
    return value instanceof List
        ? Config.of("__numpy__")
            .with("value", value)
            .with("dtype", Trees.leaves(value, Double.class).isEmpty() ? "int32" : "float32")
        : value;
  }

  /** From a number, nested lists of them, or an array. */
  public static Tensor tensor(Backend k, @Nullable Object value, DType dtype) {
    Object numbers = value instanceof Config array && isArray(array) ? array.get("value") : value;
    Object alike =
        dtype.isFloat()
            ? Trees.map(numbers, x -> x instanceof Long n ? (Object) n.doubleValue() : x)
            : numbers;
    if (alike == null || alike instanceof String || alike instanceof Config) {
      throw new IllegalArgumentException("numbers are wanted, not " + value);
    }
    return k.array(alike, dtype);
  }

  public static Tensor tensor(Backend k, Config array) {
    return tensor(k, array, narrow(DType.of(array.text("dtype"))));
  }

  /** Keras computes in 32 bits where NumPy would take 64. */
  public static DType narrow(DType dtype) {
    return dtype == DType.FLOAT64 ? DType.FLOAT32 : dtype == DType.INT64 ? DType.INT32 : dtype;
  }
}
