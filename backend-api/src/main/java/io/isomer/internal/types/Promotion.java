package io.isomer.internal.types;

import io.isomer.DType;

/** Result dtypes: JAX's table with 64-bit types on, and the rules for literals. */
public final class Promotion {
  private Promotion() {}

  public static DType of(DType a, DType b) {
    if (a == b) {
      return a;
    }
    if (a == DType.STRING || b == DType.STRING || a.isFloat8() || b.isFloat8()) {
      throw Checks.invalid(
          a
              + " and "
              + b
              + " have no common dtype"
              + (a == DType.STRING || b == DType.STRING ? "" : ": cast first"));
    }
    if (a.isComplex() || b.isComplex()) {
      return complexOf(of(a.realPart(), b.realPart()));
    }
    if (kind(a) != kind(b)) {
      return kind(a) > kind(b) ? a : b;
    }
    if (a.isHalf() && b.isHalf()) {
      return DType.FLOAT32;
    }
    if (a.isUnsignedInteger() == b.isUnsignedInteger()) {
      return a.itemSize() > b.itemSize() ? a : b;
    }
    DType signed = a.isSignedInteger() ? a : b;
    return switch (a.isSignedInteger() ? b : a) {
      case UINT8 -> of(signed, DType.INT16);
      case UINT16 -> of(signed, DType.INT32);
      case UINT32 -> DType.INT64;
      default -> DType.FLOAT64;
    };
  }

  /**
   * A literal counts by its kind alone, and takes the tensor's dtype unless that kind is higher.
   */
  public static DType withLiteral(DType tensor, DType literal) {
    if (tensor == DType.STRING || literal == DType.STRING) {
      return of(tensor, literal);
    }
    if (kind(literal) <= kind(tensor)) {
      return tensor;
    }
    return literal.isInteger() ? DType.INT32 : inexact(tensor);
  }

  /** The wider of two Java types, as dtypes: a float holds any integer, and a double a float. */
  public static DType widest(DType a, DType b) {
    return a.isInteger() && b.isInteger() && (a == DType.UINT64 || b == DType.UINT64)
        ? DType.UINT64
        : of(a, b);
  }

  /** The dtype of a result that has a fraction. */
  public static DType inexact(DType dtype) {
    if (dtype.isFloat() || dtype.isComplex()) {
      return dtype;
    }
    return dtype.itemSize() == 8 ? DType.FLOAT64 : DType.FLOAT32;
  }

  /** The dtype in which an operation of several ops works, so that it rounds once at the end. */
  public static DType working(DType dtype) {
    return dtype.isHalf() ? DType.FLOAT32 : dtype;
  }

  /** The dtype of a sum or a product. */
  public static DType accumulated(DType dtype) {
    return switch (dtype) {
      case BOOL, INT8, INT16 -> DType.INT32;
      case UINT8, UINT16 -> DType.UINT32;
      default -> dtype;
    };
  }

  public static DType boolAsInt32(DType dtype) {
    return dtype == DType.BOOL ? DType.INT32 : dtype;
  }

  public static DType complexOf(DType part) {
    return part.itemSize() == 8 ? DType.COMPLEX128 : DType.COMPLEX64;
  }

  private static int kind(DType dtype) {
    return dtype == DType.BOOL ? 0 : dtype.isInteger() ? 1 : 2;
  }

  /** The machine epsilon of the float that a dtype is computed in: float64's, or else float32's. */
  public static double epsilon(DType dtype) {
    return dtype.realPart() == DType.FLOAT64 ? Math.ulp(1.0) : Math.ulp(1f);
  }
}
