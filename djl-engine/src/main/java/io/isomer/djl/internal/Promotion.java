package io.isomer.djl.internal;

import io.isomer.DType;
import io.isomer.Tensor;

/** The dtypes of results by PyTorch's rules, which differ from those of Keras and Isomer. */
final class Promotion {
  private Promotion() {}

  /** An operand without axes counts only if it is of a higher kind than one with axes. */
  static DType of(DType a, boolean aIsScalar, DType b, boolean bIsScalar) {
    if (aIsScalar != bIsScalar && kind(a) == kind(b)) {
      return aIsScalar ? b : a;
    }
    return of(a, b);
  }

  static DType of(Tensor a, Tensor b) {
    return of(a.dtype(), a.rank() == 0, b.dtype(), b.rank() == 0);
  }

  static DType of(DType a, DType b) {
    if (a == b || kind(a) != kind(b)) {
      return kind(a) > kind(b) ? a : b;
    }
    if (a.isHalf() && b.isHalf()) {
      return DType.FLOAT32;
    }
    if (a.isUnsignedInteger() == b.isUnsignedInteger()) {
      return a.itemSize() > b.itemSize() ? a : b;
    }
    DType signed = a.isUnsignedInteger() ? b : a;
    DType unsigned = a.isUnsignedInteger() ? a : b;
    return of(signed, DType.of("int" + Math.min(64, 16 * unsigned.itemSize())));
  }

  static DType of(Number number) {
    if (number instanceof Float) {
      return DType.FLOAT32;
    } else if (number instanceof Integer) {
      return DType.INT32;
    } else if (number instanceof Short) {
      return DType.INT16;
    } else if (number instanceof Byte) {
      return DType.INT8;
    }
    return number instanceof Long ? DType.INT64 : DType.FLOAT64;
  }

  /** What a quotient or a function of such values is. */
  static DType inexact(DType dtype) {
    return isExact(dtype) ? DType.FLOAT32 : dtype;
  }

  static Tensor inexact(Tensor x) {
    return to(inexact(x.dtype()), x);
  }

  /** The operand of a sum or a product. */
  static Tensor accumulating(Tensor x) {
    return isExact(x.dtype()) ? x.cast(DType.INT64) : x;
  }

  static Tensor to(DType dtype, Tensor x) {
    return x.dtype() == dtype ? x : x.cast(dtype);
  }

  /** The result of an in-place operation, which may be narrowed but not lose its kind. */
  static Tensor inPlace(Tensor old, Tensor result) {
    if (kind(result.dtype()) > kind(old.dtype()) || !result.shape().equals(old.shape())) {
      throw new IllegalArgumentException(
          "the result "
              + result.dtype()
              + result.shape()
              + " cannot be written in place into "
              + old.dtype()
              + old.shape());
    }
    return to(old.dtype(), result);
  }

  private static boolean isExact(DType dtype) {
    return dtype == DType.BOOL || dtype.isInteger();
  }

  private static int kind(DType dtype) {
    return dtype == DType.BOOL
        ? 0
        : dtype.isInteger() ? 1 : dtype.isFloat() ? 2 : dtype.isComplex() ? 3 : 4;
  }
}
