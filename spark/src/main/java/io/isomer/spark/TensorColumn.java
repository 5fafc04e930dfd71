package io.isomer.spark;

import io.isomer.DType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.LongStream;
import org.tensorflow.ndarray.Shape;

/**
 * A column of a {@code Dataset}, and the tensor that each of its rows holds. Immutable.
 *
 * <p>As an input it may be a number, a boolean, an MLlib vector, or an array: nested as the shape
 * is, or flat with as many elements. As an output it is a number or nested arrays, or else a
 * vector.
 */
public final class TensorColumn implements Serializable {
  private static final long serialVersionUID = 1;
  private static final long MOST_ELEMENTS = 1 << 27;

  private final String name;
  private final DType dtype;
  private final long[] dims;
  private final boolean isVector;

  private TensorColumn(String name, DType dtype, long[] dims, boolean isVector) {
    this.name = Objects.requireNonNull(name, "the column's name is null");
    this.dtype = dtype;
    this.dims = dims;
    this.isVector = isVector;
    if (dtype.isComplex() || dtype == DType.STRING || dtype == DType.UINT64) {
      throw invalid("Spark has no numbers of " + dtype);
    }
    if (Arrays.stream(dims).anyMatch(length -> length < 1)
        || Arrays.stream(dims).asDoubleStream().reduce(1, (a, b) -> a * b)
            > (double) MOST_ELEMENTS) {
      throw invalid(
          "a row must have from 1 to "
              + MOST_ELEMENTS
              + " elements, not the shape "
              + Arrays.toString(dims));
    }
  }

  /** A column whose rows have this shape. With no dimensions, each is one number. */
  public static TensorColumn of(String name, DType dtype, long... rowShape) {
    return new TensorColumn(name, dtype, rowShape.clone(), false);
  }

  /** A column of MLlib vectors of this length, as float64. */
  public static TensorColumn vector(String name, long length) {
    return new TensorColumn(name, DType.FLOAT64, new long[] {length}, true);
  }

  /** The name in the schema. */
  public String name() {
    return name;
  }

  /** The dtype that the model sees or gives. */
  public DType dtype() {
    return dtype;
  }

  /** The shape of one row. */
  public Shape rowShape() {
    return Shape.of(dims.clone());
  }

  boolean isVector() {
    return isVector;
  }

  int rank() {
    return dims.length;
  }

  int dim(int axis) {
    return (int) dims[axis];
  }

  /** The elements from an axis on. */
  int size(int from) {
    int size = 1;
    for (int axis = from; axis < dims.length; axis++) {
      size *= dim(axis);
    }
    return size;
  }

  long[] dimsOf(long rows) {
    return LongStream.concat(LongStream.of(rows), Arrays.stream(dims)).toArray();
  }

  IllegalArgumentException invalid(String cause) {
    return new IllegalArgumentException("column \"" + name + "\": " + cause);
  }

  @Override
  public String toString() {
    return name + ": " + dtype + Arrays.toString(dims);
  }
}
