package io.isomer.spark;

import io.isomer.DType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** Checks one column's values, and collects them as the bytes of a tensor. */
final class ColumnPacker {
  private static final int MOST_BYTES = 1 << 30;

  private final TensorColumn column;

  /** Wide enough that a value is rounded once, on the backend. */
  private final DType packed;

  private final int rowBytes;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  ColumnPacker(TensorColumn column) {
    this.column = column;
    packed = packedType(column);
    rowBytes = column.size(0) * packed.itemSize();
  }

  private static DType packedType(TensorColumn column) {
    return column.dtype() == DType.FLOAT32
        ? DType.FLOAT32
        : column.dtype().isFloat() ? DType.FLOAT64 : DType.INT64;
  }

  /** Throws, before any job starts, for a column that no row could fit. */
  static void check(TensorColumn column, DataType type, int rows) {
    DataType element = type;
    while (element instanceof ArrayType array) {
      element = array.elementType();
    }
    boolean isVector = element instanceof UserDefinedType<?> own && own.typeName().equals("vector");
    if (!(element instanceof NumericType || element instanceof BooleanType || isVector)) {
      throw column.invalid(
          "it is " + type.simpleString() + ", not numbers, arrays of them or vectors");
    }
    if ((long) rows * column.size(0) * packedType(column).itemSize() > MOST_BYTES) {
      throw column.invalid(
          "a batch of " + rows + " rows is past the limit of 1 GiB: lower the batch size");
    }
  }

  void add(@Nullable Object value) {
    reserve(1);
    put(value, 0);
  }

  /** The tensor, filled up to a number of rows with copies of the last. */
  HostTensor finish(int rows) {
    int last = buffer.position() - rowBytes;
    reserve(rows - buffer.position() / rowBytes);
    while (buffer.position() < rows * rowBytes) {
      buffer.put(buffer.array(), last, rowBytes);
    }
    byte[] bytes = Arrays.copyOf(buffer.array(), buffer.position());
    buffer.clear();
    return new HostTensor(packed, column.dimsOf(rows), bytes);
  }

  private void reserve(int rows) {
    if (buffer.remaining() < rows * rowBytes) {
      int capacity =
          (int)
              Math.min(
                  MOST_BYTES,
                  Math.max(2L * buffer.capacity(), buffer.position() + (long) rows * rowBytes));
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
  }

  /** Puts a value that stands for the axes from one on. */
  private void put(@Nullable Object value, int axis) {
    if (value == null) {
      throw column.invalid(axis == 0 ? "a row is null" : "a row holds a null");
    } else if (value instanceof Number || value instanceof Boolean) {
      requireLength(1, column.size(axis), "a single number");
      putElement(value);
    } else if (value instanceof Seq<?> array) {
      putArray(array, axis);
    } else {
      Vector vector =
          value instanceof Vector own ? own : ((org.apache.spark.mllib.linalg.Vector) value).asML();
      requireLength(vector.size(), column.size(axis), "a vector");
      for (double element : vector.toArray()) {
        putElement(element);
      }
    }
  }

  private void putArray(Seq<?> array, int axis) {
    boolean isFlat =
        array.isEmpty() || array.head() instanceof Number || array.head() instanceof Boolean;
    if (!isFlat && array.head() == null) {
      throw column.invalid("a row holds a null");
    }
    requireLength(
        array.size(),
        isFlat ? column.size(axis) : axis < column.rank() ? column.dim(axis) : 1,
        "an array");
    for (scala.collection.Iterator<?> elements = array.iterator(); elements.hasNext(); ) {
      if (isFlat) {
        putElement(elements.next());
      } else {
        put(elements.next(), axis + 1);
      }
    }
  }

  private void requireLength(int length, int wanted, String what) {
    if (length != wanted) {
      throw column.invalid(
          "a row is ragged, or not of the shape "
              + column.rowShape()
              + ": "
              + what
              + " has length "
              + length
              + " where "
              + wanted
              + " is needed");
    }
  }

  private void putElement(@Nullable Object element) {
    if (element == null) {
      throw column.invalid("a row holds a null");
    }
    Number number =
        element instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : (Number) element;
    switch (packed) {
      case FLOAT32 -> buffer.putFloat(number.floatValue());
      case FLOAT64 -> buffer.putDouble(number.doubleValue());
      default -> buffer.putLong(whole(number));
    }
  }

  private long whole(Number number) {
    DType dtype = column.dtype();
    long value = number.longValue();
    int bits = dtype == DType.BOOL ? 1 : 8 * dtype.itemSize();
    boolean fits =
        dtype.isSignedInteger() ? value >> (bits - 1) == value >> 63 : value >>> bits == 0;
    boolean isExact =
        number instanceof BigDecimal decimal
            ? decimal.compareTo(BigDecimal.valueOf(value)) == 0
            : number instanceof Long
                || (number.doubleValue() == (double) value && value != Long.MAX_VALUE);
    if (!fits || !isExact) {
      throw column.invalid("a row holds " + number + ", which is no " + dtype);
    }
    return value;
  }
}
