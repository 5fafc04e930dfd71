package io.isomer;

import java.util.Arrays;
import java.util.Locale;

/** The type of a tensor's elements. {@code toString} gives its Keras name. */
public enum DType {
  /** One byte, 0 or 1. */
  BOOL(1),
  /** An 8-bit signed integer. */
  INT8(1),
  /** A 16-bit signed integer. */
  INT16(2),
  /** A 32-bit signed integer. */
  INT32(4),
  /** A 64-bit signed integer. */
  INT64(8),
  /** An 8-bit unsigned integer. */
  UINT8(1),
  /** A 16-bit unsigned integer. */
  UINT16(2),
  /** A 32-bit unsigned integer. */
  UINT32(4),
  /** A 64-bit unsigned integer. */
  UINT64(8),
  /** IEEE 754 half precision. */
  FLOAT16(2),
  /** The upper 16 bits of a float32. */
  BFLOAT16(2),
  /** IEEE 754 single precision. */
  FLOAT32(4),
  /** IEEE 754 double precision. */
  FLOAT64(8),
  /** An 8-bit float with 4 exponent bits and no infinity. */
  FLOAT8_E4M3FN(1),
  /** An 8-bit float with 5 exponent bits. */
  FLOAT8_E5M2(1),
  /** Two float32s, the real part first. */
  COMPLEX64(8),
  /** Two float64s, the real part first. */
  COMPLEX128(16),
  /** UTF-8 text of any length; NUL is allowed. */
  STRING(0);

  private final int itemSize;
  private final String kerasName = name().toLowerCase(Locale.ROOT);

  DType(int itemSize) {
    this.itemSize = itemSize;
  }

  /**
   * The dtype with this Keras name, such as {@code float32}.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static DType of(String name) {
    for (DType dtype : values()) {
      if (dtype.kerasName.equals(name)) {
        return dtype;
      }
    }
    throw new IllegalArgumentException(
        "unknown dtype \"" + name + "\"; the dtypes are " + Arrays.toString(values()));
  }

  /** The bytes of one element; 0 for strings, which have no fixed size. */
  public int itemSize() {
    return itemSize;
  }

  /** Whether it is a signed or unsigned integer. Bool is neither. */
  public boolean isInteger() {
    return isSignedInteger() || isUnsignedInteger();
  }

  /** Whether it is one of int8 to int64. */
  public boolean isSignedInteger() {
    return this == INT8 || this == INT16 || this == INT32 || this == INT64;
  }

  /** Whether it is one of uint8 to uint64. */
  public boolean isUnsignedInteger() {
    return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64;
  }

  /** Whether it is a real floating-point type, float8 included. */
  public boolean isFloat() {
    return this == FLOAT32 || this == FLOAT64 || isHalf() || isFloat8();
  }

  /** Whether it is float16 or bfloat16. */
  public boolean isHalf() {
    return this == FLOAT16 || this == BFLOAT16;
  }

  /** Whether it is one of the 8-bit floats. */
  public boolean isFloat8() {
    return this == FLOAT8_E4M3FN || this == FLOAT8_E5M2;
  }

  /** Whether it is complex64 or complex128. */
  public boolean isComplex() {
    return this == COMPLEX64 || this == COMPLEX128;
  }

  /** The dtype of each part of a complex dtype; any other dtype gives itself. */
  public DType realPart() {
    return this == COMPLEX64 ? FLOAT32 : this == COMPLEX128 ? FLOAT64 : this;
  }

  @Override
  public String toString() {
    return kerasName;
  }
}
