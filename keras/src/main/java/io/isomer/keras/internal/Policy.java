package io.isomer.keras.internal;

import io.isomer.DType;
import io.isomer.keras.Config;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The dtypes in which a layer computes and keeps its weights. */
public record Policy(DType compute, DType variables) {
  public static Policy of(@Nullable Object option) {
    String name =
        option instanceof Config config && config.has("name")
            ? config.text("name")
            : Objects.toString(option, "float32");
    boolean plain =
        !(option instanceof Config config) || config.className().matches("(Float)?(DType)?Policy");
    if (!plain || !name.matches("mixed_b?float16|b?float16|float(32|64)|u?int\\d+|bool")) {
      throw new IllegalArgumentException("the dtype policy " + option + " is not supported");
    }
    DType dtype = DType.of(name.replace("mixed_", ""));
    if (!dtype.isFloat()) {
      return new Policy(DType.FLOAT32, DType.FLOAT32);
    }
    return new Policy(dtype, name.startsWith("mixed_") ? DType.FLOAT32 : dtype);
  }
}
