package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One change that {@code convert} makes to a tensor.
 *
 * @param dtype the dtype that it gives, or null if it keeps the tensor's
 * @param casts whether it converts values, and so may change their size
 */
record Conversion(
    @Nullable DType dtype, boolean casts, BiFunction<Backend, Tensor, Tensor> action) {
  static Conversion cast(DType dtype) {
    return new Conversion(dtype, true, (backend, x) -> backend.cast(x, dtype));
  }

  static Conversion view(DType dtype) {
    return new Conversion(dtype, false, (backend, x) -> backend.view(x, dtype));
  }

  /**
   * From dimensions as people write them: {@code 2,3}, {@code 2x3}, {@code (2, -1)} or {@code []}.
   */
  static Conversion reshape(String text) {
    String inner = text.strip().replaceFirst("^[(\\[](.*)[)\\]]$", "$1").strip();
    try {
      long[] dims =
          inner.isEmpty()
              ? new long[0]
              : Pattern.compile("\\s*[,x]\\s*|\\s+")
                  .splitAsStream(inner)
                  .mapToLong(Long::parseLong)
                  .toArray();
      return new Conversion(null, false, (backend, x) -> backend.reshape(x, dims));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "--reshape takes whole numbers, as in 2,3 or -1,28,28, not " + Text.quoted(text), e);
    }
  }

  /** The dtype after all these steps. */
  static DType dtypeAfter(List<Conversion> steps, DType start) {
    return steps.stream()
        .map(Conversion::dtype)
        .filter(Objects::nonNull)
        .reduce(start, (before, after) -> after);
  }

  /** The bytes of the largest tensor on the way through these steps. */
  static double peakBytes(List<Conversion> steps, TensorType start) {
    double bytes = (double) start.byteSize();
    double peak = bytes;
    DType current = start.dtype();
    for (Conversion step : steps) {
      DType next = Objects.requireNonNullElse(step.dtype, current);
      if (step.casts && current != DType.STRING) {
        bytes = bytes / current.itemSize() * next.itemSize();
        peak = Math.max(peak, bytes);
      }
      current = next;
    }
    return peak;
  }
}
