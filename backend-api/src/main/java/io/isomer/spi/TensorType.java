package io.isomer.spi;

import io.isomer.DType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A dtype and a valid shape. Immutable. It prints as {@code float32[2, 3]}. */
public final class TensorType {
  /** The highest rank. */
  public static final int MAX_RANK = 64;

  private static final int STRING_BYTES = 16;

  private final DType dtype;
  private final long[] dims;
  private final long size;

  private TensorType(DType dtype, long[] dims) {
    if (dims.length > MAX_RANK) {
      throw new IllegalArgumentException(
          "rank " + dims.length + " is above the limit of " + MAX_RANK);
    }
    // Zeros are left out of the check, so that no partial product of the dimensions overflows.
    long bytes = bytesPerElement(dtype);
    long elements = 1;
    for (long dim : dims) {
      if (dim < 0) {
        throw new IllegalArgumentException(
            "shape " + Arrays.toString(dims) + " has a negative dimension");
      }
      long factor = Math.max(dim, 1);
      if (Math.multiplyHigh(bytes, factor) != 0 || bytes * factor < 0) {
        throw new IllegalArgumentException(
            "the size of " + dtype + Arrays.toString(dims) + " overflows 64 bits");
      }
      bytes *= factor;
      elements *= dim;
    }
    this.dtype = dtype;
    this.dims = dims;
    this.size = elements;
  }

  /**
   * The type with a copy of these dimensions.
   *
   * @throws IllegalArgumentException if one is negative, the rank is above 64 or the size overflows
   */
  public static TensorType of(DType dtype, long... dims) {
    return new TensorType(dtype, dims.clone());
  }

  /** The same shape with another dtype. */
  public TensorType withDtype(DType other) {
    return other == dtype ? this : new TensorType(other, dims);
  }

  /** The type of the elements. */
  public DType dtype() {
    return dtype;
  }

  /** The number of dimensions. */
  public int rank() {
    return dims.length;
  }

  /** One dimension; a negative axis counts from the end. */
  public long dim(int axis) {
    return dims[axis < 0 ? axis + dims.length : axis];
  }

  /** A copy of the dimensions. */
  public long[] dims() {
    return dims.clone();
  }

  /** The number of elements. */
  public long size() {
    return size;
  }

  /**
   * The product of the dimensions from axis {@code from}, inclusive, to axis {@code to}, exclusive.
   */
  public long size(int from, int to) {
    long product = 1;
    for (int axis = from; axis < to; axis++) {
      product *= dims[axis];
    }
    return product;
  }

  /** The bytes of all elements. A string counts as 16, whatever its length. */
  public long byteSize() {
    return size * bytesPerElement(dtype);
  }

  /** Whether the dimensions are equal, whatever the dtypes. */
  public boolean hasShapeOf(TensorType other) {
    return Arrays.equals(dims, other.dims);
  }

  private static int bytesPerElement(DType dtype) {
    return dtype == DType.STRING ? STRING_BYTES : dtype.itemSize();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TensorType type && dtype == type.dtype && hasShapeOf(type);
  }

  @Override
  public int hashCode() {
    return 31 * dtype.hashCode() + Arrays.hashCode(dims);
  }

  @Override
  public String toString() {
    return dtype + Arrays.toString(dims);
  }
}
