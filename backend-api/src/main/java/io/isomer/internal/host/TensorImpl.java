package io.isomer.internal.host;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Handle;
import io.isomer.internal.runtime.Node;
import io.isomer.internal.runtime.Storage;
import io.isomer.spi.TensorType;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.NdArray;

/** A user's tensor: a {@link Handle}, with the methods that copy its elements out. */
public final class TensorImpl extends Handle {
  public TensorImpl(EngineHost host, Storage storage, TensorType type, Node node) {
    super(host, storage, type, node);
  }

  private Object primitives(String call, Primitive target) {
    return read(call, value -> new Reader(value).primitives(target));
  }

  @Override
  public boolean toBoolean() {
    return ((boolean[]) only("toBoolean", Primitive.BOOLEAN))[0];
  }

  @Override
  public int toInt() {
    return ((int[]) only("toInt", Primitive.INT))[0];
  }

  @Override
  public long toLong() {
    return ((long[]) only("toLong", Primitive.LONG))[0];
  }

  @Override
  public float toFloat() {
    return ((float[]) only("toFloat", Primitive.FLOAT))[0];
  }

  @Override
  public double toDouble() {
    return ((double[]) only("toDouble", Primitive.DOUBLE))[0];
  }

  private Object only(String call, Primitive target) {
    return read(
        call,
        value -> {
          if (value.size() != 1) {
            throw invalid(
                value.type()
                    + " holds "
                    + value.size()
                    + " elements, not one: use "
                    + call
                    + "Array");
          }
          return new Reader(value).primitives(target);
        });
  }

  @Override
  public byte[] toBytes() {
    return read("toBytes", value -> new Reader(value).bytes());
  }

  @Override
  public void readBytes(long offset, ByteBuffer destination) {
    read("readBytes", value -> RawBytes.copy(value, offset, writable(destination)));
  }

  @Override
  public void writeBytes(OutputStream destination) {
    read("writeBytes", value -> RawBytes.write(value, required(destination, "destination")));
  }

  @Override
  public boolean[] toBooleanArray() {
    return (boolean[]) primitives("toBooleanArray", Primitive.BOOLEAN);
  }

  @Override
  public byte[] toByteArray() {
    return (byte[]) primitives("toByteArray", Primitive.BYTE);
  }

  @Override
  public short[] toShortArray() {
    return (short[]) primitives("toShortArray", Primitive.SHORT);
  }

  @Override
  public int[] toIntArray() {
    return (int[]) primitives("toIntArray", Primitive.INT);
  }

  @Override
  public long[] toLongArray() {
    return (long[]) primitives("toLongArray", Primitive.LONG);
  }

  @Override
  public float[] toFloatArray() {
    return (float[]) primitives("toFloatArray", Primitive.FLOAT);
  }

  @Override
  public double[] toDoubleArray() {
    return (double[]) primitives("toDoubleArray", Primitive.DOUBLE);
  }

  @Override
  public BigInteger[] toBigIntegerArray() {
    return read("toBigIntegerArray", value -> new Reader(value).bigIntegers());
  }

  @Override
  public double[] toComplexArray() {
    return read("toComplexArray", value -> new Reader(value).complexParts());
  }

  @Override
  public String[] toStringArray() {
    return read("toStringArray", value -> new Reader(value).strings());
  }

  @Override
  public NdArray<?> toNdArray() {
    return read("toNdArray", value -> NdArrayData.write(new Reader(value), value.type()));
  }

  @Override
  public void copyTo(Buffer destination) {
    read(
        "copyTo",
        value -> {
          Primitive target = Primitive.of(writable(destination));
          if (destination.remaining() < value.size()) {
            throw invalid(
                "the buffer has room for "
                    + destination.remaining()
                    + " elements, not the "
                    + value.size()
                    + " of "
                    + value.type());
          }
          if (value.dtype() != target.dtype) {
            return target.put(
                new Reader(value).primitives(target), 0, (int) value.size(), destination);
          }
          value.download(
              0,
              value.type().byteSize(),
              (offset, window) -> target.transfer(target.viewOf(window), destination));
          return destination;
        });
  }

  private static <B extends Buffer> B writable(B destination) {
    if (required(destination, "destination").isReadOnly()) {
      throw invalid("the buffer is read-only");
    }
    return destination;
  }

  @Override
  public <T> T toArray(Class<T> arrayType) {
    return read(
        "toArray",
        value -> {
          int depth = 0;
          Class<?> element = required(arrayType, "arrayType");
          for (; element.isArray(); element = element.getComponentType()) {
            depth++;
          }
          Primitive primitive = Primitive.of(element);
          if (depth == 0
              || depth != value.rank()
              || (primitive == null && element != String.class && element != BigInteger.class)) {
            throw invalid(
                "cannot read "
                    + value.type()
                    + " as "
                    + arrayType.getSimpleName()
                    + ": it takes an array of the same rank, of primitives, String or BigInteger");
          }
          Elements.requireNestable(value.type(), depth);
          Reader reader = new Reader(value);
          Object flat =
              primitive != null
                  ? reader.primitives(primitive)
                  : element == String.class ? reader.strings() : reader.bigIntegers();
          int[] dims =
              Arrays.stream(value.dims())
                  .mapToInt(dim -> Elements.arrayLength(dim, value.type()))
                  .toArray();
          Object nested = Array.newInstance(element, dims);
          scatter(flat, 0, nested, depth);
          return arrayType.cast(nested);
        });
  }

  /** Copies from a flat array into the rows of a nested one, and returns where it stopped. */
  private static int scatter(Object flat, int from, Object nested, int depth) {
    if (depth == 1) {
      System.arraycopy(flat, from, nested, 0, Array.getLength(nested));
      return from + Array.getLength(nested);
    }
    int next = from;
    for (Object row : (Object[]) nested) {
      next = scatter(flat, next, row, depth - 1);
    }
    return next;
  }

  @Override
  public List<?> toList() {
    return read(
        "toList",
        value -> {
          if (value.rank() == 0) {
            throw invalid(
                "the scalar " + value.type() + "  is no list: read it with a flat method");
          }
          Elements.requireNestable(value.type(), value.rank());
          Reader reader = new Reader(value);
          return list(reader.natural(), reader.naturalDims(), 0, 0);
        });
  }

  private static List<?> list(Object flat, long[] dims, int axis, int row) {
    int length = (int) dims[axis];
    return IntStream.range(row * length, (row + 1) * length)
        .<Object>mapToObj(
            i -> axis == dims.length - 1 ? Array.get(flat, i) : list(flat, dims, axis + 1, i))
        .toList();
  }

  @Override
  public String toString() {
    String header = Printer.header(type(), device());
    if (isTraced()) {
      return header + " (traced)";
    }
    try {
      return header + "\n" + read("toString", Printer::values);
    } catch (IllegalStateException e) {
      if (!isClosed()) {
        throw e;
      }
      return header + " (closed)";
    }
  }
}
