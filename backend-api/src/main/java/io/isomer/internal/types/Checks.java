package io.isomer.internal.types;

import io.isomer.DType;
import org.jspecify.annotations.Nullable;

/** The argument checks that operations share. The dispatcher puts the operation's name in front. */
public final class Checks {
  private Checks() {}

  public static IllegalArgumentException invalid(String cause) {
    return new IllegalArgumentException(cause);
  }

  public static <T> T required(@Nullable T argument, String name) {
    if (argument == null) {
      throw invalid(name + " is null");
    }
    return argument;
  }

  /** Any dtype but string. */
  public static DType numeric(DType dtype) {
    if (dtype == DType.STRING) {
      throw invalid("needs numbers, not string");
    }
    return dtype;
  }

  /** A dtype that can be computed with. */
  public static DType arithmetic(DType dtype) {
    if (dtype.isFloat8()) {
      throw invalid(dtype + " has no arithmetic: cast it first");
    }
    return numeric(dtype);
  }

  /** An arithmetic dtype that has an order. */
  public static DType real(DType dtype) {
    if (dtype.isComplex()) {
      throw invalid("needs real numbers, not " + dtype);
    }
    return arithmetic(dtype);
  }

  public static DType notBool(DType dtype) {
    if (dtype == DType.BOOL) {
      throw invalid("is not defined for bool: cast it first");
    }
    return dtype;
  }

  public static DType integer(DType dtype, String name) {
    if (!dtype.isInteger()) {
      throw invalid(name + " must be integers, not " + dtype);
    }
    return dtype;
  }

  public static void castable(DType from, DType to) {
    if (from != to && (from == DType.STRING || to == DType.STRING)) {
      throw invalid("cannot convert " + from + " to " + to);
    }
  }

  /** Guards the operations whose indices are int32. */
  public static void indexable(long length) {
    if (length > Integer.MAX_VALUE) {
      throw invalid("an axis of " + length + " is too long for int32 indices");
    }
  }
}
