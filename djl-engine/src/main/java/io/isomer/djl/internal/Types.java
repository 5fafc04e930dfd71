package io.isomer.djl.internal;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;

/** DJL's names for dtypes, shapes and devices, and Isomer's. */
final class Types {
  private static final Map<DType, DataType> OF_DJL = new EnumMap<>(DType.class);
  private static final Map<DataType, DType> OF_ISOMER = new EnumMap<>(DataType.class);

  static {
    for (DataType type : EnumSet.complementOf(EnumSet.of(DataType.UNKNOWN))) {
      DType dtype = type == DataType.BOOLEAN ? DType.BOOL : DType.valueOf(type.name());
      OF_DJL.put(dtype, type);
      OF_ISOMER.put(type, dtype);
    }
  }

  private Types() {}

  static DType dtype(DataType type) {
    DType dtype = OF_ISOMER.get(type);
    if (dtype == null) {
      throw unsupported("the data type " + type);
    }
    return dtype;
  }

  static DataType dataType(DType dtype) {
    DataType type = OF_DJL.get(dtype);
    if (type == null) {
      throw new UnsupportedOperationException("DJL has no data type for " + dtype);
    }
    return type;
  }

  static boolean hasGradients(DType dtype) {
    return dtype.isFloat() || dtype.isComplex();
  }

  static org.tensorflow.ndarray.Shape shape(Shape shape) {
    return shape(shape.getShape());
  }

  static org.tensorflow.ndarray.Shape shape(long... dims) {
    return org.tensorflow.ndarray.Shape.of(dims.clone());
  }

  static long[] dims(Tensor tensor) {
    return tensor.shape().asArray();
  }

  static long dim(Tensor tensor, int axis) {
    return tensor.shape().get(axis(axis, tensor.rank()));
  }

  /** An axis counted from the front. */
  static int axis(long axis, int rank) {
    if (axis < -rank || axis >= rank) {
      throw new IllegalArgumentException("axis " + axis + " is out of range for rank " + rank);
    }
    return Math.floorMod(axis, rank);
  }

  static int[] ints(long... values) {
    return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
  }

  static Device device(String name) {
    int colon = name.lastIndexOf(':');
    return name.equals("cpu:0") || colon < 0
        ? Device.cpu()
        : Device.of(name.substring(0, colon), Integer.parseInt(name.substring(colon + 1)));
  }

  static UnsupportedOperationException unsupported(String what) {
    return new UnsupportedOperationException("the Isomer engine does not support " + what);
  }
}
