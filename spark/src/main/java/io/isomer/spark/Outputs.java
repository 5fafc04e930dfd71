package io.isomer.spark;

import io.isomer.DType;
import io.isomer.Tensor;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** From a model's result to the values of a column. */
final class Outputs {
  private Outputs() {}

  static DataType typeOf(TensorColumn column) {
    if (column.isVector()) {
      return SQLDataTypes.VectorType();
    }
    DataType type =
        switch (sparkDtype(column.dtype())) {
          case BOOL -> DataTypes.BooleanType;
          case INT32 -> DataTypes.IntegerType;
          case INT64 -> DataTypes.LongType;
          case FLOAT32 -> DataTypes.FloatType;
          default -> DataTypes.DoubleType;
        };
    for (int axis = 0; axis < column.rank(); axis++) {
      type = DataTypes.createArrayType(type, false);
    }
    return type;
  }

  /** Gives each row's value, by its number. */
  static IntFunction<Object> valuesOf(TensorColumn column, Tensor result, int rows) {
    long[] wanted = column.dimsOf(rows);
    if (!Arrays.equals(withoutOnes(result.shape().asArray()), withoutOnes(wanted))) {
      throw column.invalid(
          "for "
              + rows
              + " rows the model gave the shape "
              + result.shape()
              + ", not "
              + Arrays.toString(wanted));
    }
    Tensor values = result.cast(column.dtype()).cast(sparkDtype(column.dtype()));
    Object flat =
        switch (values.dtype()) {
          case BOOL -> values.toBooleanArray();
          case INT32 -> values.toIntArray();
          case INT64 -> values.toLongArray();
          case FLOAT32 -> values.toFloatArray();
          default -> values.toDoubleArray();
        };
    return column.isVector()
        ? row -> Vectors.dense((double[]) part(column, flat, 0, row))
        : row -> part(column, flat, 0, row);
  }

  /** One of the equal parts that the axes from one on cut an array into. */
  private static Object part(TensorColumn column, Object flat, int axis, int number) {
    if (axis == column.rank()) {
      return Array.get(flat, number);
    }
    int length = column.dim(axis);
    if (axis < column.rank() - 1) {
      return IntStream.range(0, length)
          .mapToObj(i -> part(column, flat, axis + 1, number * length + i))
          .toArray();
    }
    Object part = Array.newInstance(flat.getClass().getComponentType(), length);
    System.arraycopy(flat, number * length, part, 0, length);
    return part;
  }

  private static DType sparkDtype(DType dtype) {
    if (dtype.itemSize() >= 4 || dtype == DType.BOOL) {
      return dtype == DType.UINT32 ? DType.INT64 : dtype;
    }
    return dtype.isFloat() ? DType.FLOAT32 : DType.INT32;
  }

  private static long[] withoutOnes(long[] dims) {
    return Arrays.stream(dims).filter(length -> length != 1).toArray();
  }
}
