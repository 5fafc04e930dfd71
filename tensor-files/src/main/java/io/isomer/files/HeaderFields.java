package io.isomer.files;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.Map;

/** Checks the values that the headers of all formats have. */
final class HeaderFields {
  private HeaderFields() {}

  /** The value of a key that must be a list of 64-bit integers. */
  static long[] integers(Map<?, ?> fields, String key) throws TensorFileException {
    Object value = fields.get(key);
    if (value instanceof List<?> list && list.stream().allMatch(Long.class::isInstance)) {
      return list.stream().mapToLong(Long.class::cast).toArray();
    }
    throw Faults.badHeader(key + " must be a list of 64-bit integers, not " + Faults.quote(value));
  }

  static TensorType type(DType dtype, long[] dims) throws TensorFileException {
    try {
      return TensorType.of(dtype, dims);
    } catch (IllegalArgumentException e) {
      throw Faults.badHeader(String.valueOf(e.getMessage()));
    }
  }
}
