package io.isomer.tensorflow.internal.capi;

import io.isomer.DType;

/** TensorFlow's numbers for dtypes. */
public final class TypeCodes {
  private TypeCodes() {}

  /** The dtype in which a tensor is held: float8, which few kernels take, is held as uint8. */
  public static DType held(DType dtype) {
    return dtype.isFloat8() ? DType.UINT8 : dtype;
  }

  /** Elements from their bits. The imaginary part of a complex one is zero. */
  public static byte[] bytes(DType dtype, long[] bits) {
    int size = dtype.itemSize();
    byte[] bytes = new byte[size * bits.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = i % size < Long.BYTES ? (byte) (bits[i / size] >> (8 * (i % size))) : 0;
    }
    return bytes;
  }

  public static int of(DType dtype) {
    return switch (dtype) {
      case FLOAT32 -> 1;
      case FLOAT64 -> 2;
      case INT32 -> 3;
      case UINT8 -> 4;
      case INT16 -> 5;
      case INT8 -> 6;
      case STRING -> 7;
      case COMPLEX64 -> 8;
      case INT64 -> 9;
      case BOOL -> 10;
      case BFLOAT16 -> 14;
      case UINT16 -> 17;
      case COMPLEX128 -> 18;
      case FLOAT16 -> 19;
      case UINT32 -> 22;
      case UINT64 -> 23;
      case FLOAT8_E5M2 -> 24;
      case FLOAT8_E4M3FN -> 25;
    };
  }
}
