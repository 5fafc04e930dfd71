package io.isomer.internal.host;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Copies a tensor's values into flat Java arrays, and throws if that would change one. */
public final class Reader {
  private final Value value;
  private final DType dtype;

  public Reader(Value value) {
    this.value = value;
    this.dtype = value.dtype();
  }

  private interface ElementAction {
    void accept(int index, ByteBuffer bytes, int at);
  }

  byte[] bytes() {
    int length = Elements.arrayLength(RawBytes.requireRaw(value.type()), value.type());
    return RawBytes.copy(value, 0, ByteBuffer.wrap(new byte[length])).array();
  }

  String[] strings() {
    if (dtype != DType.STRING) {
      throw invalid(value.type() + " holds no strings");
    }
    Elements.arrayLength(value.size(), value.type());
    return value.downloadStrings();
  }

  Object primitives(Primitive target) {
    Object array = Array.newInstance(target.javaType, length(1));
    if (dtype == target.dtype) {
      return copyInto(array, target);
    }
    forEach(
        switch (target) {
          case BOOLEAN ->
              (i, bytes, at) -> ((boolean[]) array)[i] = whole(i, bytes, at, 0, 1, "boolean") != 0;
          case BYTE ->
              (i, bytes, at) ->
                  ((byte[]) array)[i] =
                      (byte) whole(i, bytes, at, Byte.MIN_VALUE, Byte.MAX_VALUE, "byte");
          case SHORT ->
              (i, bytes, at) ->
                  ((short[]) array)[i] =
                      (short) whole(i, bytes, at, Short.MIN_VALUE, Short.MAX_VALUE, "short");
          case INT ->
              (i, bytes, at) ->
                  ((int[]) array)[i] =
                      (int) whole(i, bytes, at, Integer.MIN_VALUE, Integer.MAX_VALUE, "int");
          case LONG ->
              (i, bytes, at) ->
                  ((long[]) array)[i] = whole(i, bytes, at, Long.MIN_VALUE, Long.MAX_VALUE, "long");
          case FLOAT -> (i, bytes, at) -> ((float[]) array)[i] = single(i, bytes, at);
          case DOUBLE -> (i, bytes, at) -> ((double[]) array)[i] = real(i, bytes, at, "double");
        });
    return array;
  }

  public long[] longs() {
    return (long[]) primitives(Primitive.LONG);
  }

  public double[] doubles() {
    return (double[]) primitives(Primitive.DOUBLE);
  }

  public boolean[] booleans() {
    return (boolean[]) primitives(Primitive.BOOLEAN);
  }

  /** The first integer outside a range: the one that an engine rejected. */
  public Optional<BigInteger> firstOutside(long least, long most) {
    List<BigInteger> found = new ArrayList<>();
    forEach(
        (i, bytes, at) -> {
          long integer = Elements.integer(bytes, at, dtype);
          if (found.isEmpty()
              && (integer < (dtype == DType.UINT64 ? 0 : least) || integer > most)) {
            found.add(Elements.big(integer, dtype));
          }
        });
    return found.stream().findFirst();
  }

  BigInteger[] bigIntegers() {
    BigInteger[] array = new BigInteger[length(1)];
    forEach(
        (i, bytes, at) -> {
          if (isWhole()) {
            array[i] = Elements.big(Elements.integer(bytes, at, dtype), dtype);
            return;
          }
          double real = real(i, bytes, at, "BigInteger");
          if (Double.isInfinite(real) || real != Math.rint(real)) {
            throw lossy(i, bytes, at, "BigInteger");
          }
          array[i] = new BigDecimal(real).toBigInteger();
        });
    return array;
  }

  double[] complexParts() {
    double[] parts = new double[length(2)];
    forEach(
        (i, bytes, at) -> {
          parts[2 * i] =
              dtype.isComplex() ? Elements.real(bytes, at, dtype) : real(i, bytes, at, "double");
          parts[2 * i + 1] = Elements.imaginary(bytes, at, dtype);
        });
    return parts;
  }

  /** A flat array of the narrowest Java type that holds every value of the dtype. */
  Object natural() {
    return switch (dtype) {
      case BOOL -> primitives(Primitive.BOOLEAN);
      case INT8 -> primitives(Primitive.BYTE);
      case INT16, UINT8 -> primitives(Primitive.SHORT);
      case INT32, UINT16 -> primitives(Primitive.INT);
      case INT64, UINT32 -> primitives(Primitive.LONG);
      case UINT64 -> bigIntegers();
      case FLOAT8_E4M3FN, FLOAT8_E5M2, FLOAT16, BFLOAT16, FLOAT32 -> primitives(Primitive.FLOAT);
      case FLOAT64 -> primitives(Primitive.DOUBLE);
      case COMPLEX64 -> copyInto(new float[length(2)], Primitive.FLOAT);
      case COMPLEX128 -> copyInto(new double[length(2)], Primitive.DOUBLE);
      case STRING -> strings();
    };
  }

  /** The shape of {@link #natural()}. */
  long[] naturalDims() {
    return dtype.isComplex() ? Shapes.splice(value.dims(), value.rank(), 0, 2) : value.dims();
  }

  private Object copyInto(Object array, Primitive target) {
    value.download(
        0,
        value.type().byteSize(),
        (offset, window) ->
            target.get(target.viewOf(window), array, (int) (offset / target.dtype.itemSize())));
    return array;
  }

  private int length(int perElement) {
    if (dtype == DType.STRING) {
      throw invalid(value.type() + " holds no numbers: read it with toStringArray");
    }
    Elements.arrayLength(value.size(), value.type());
    return Elements.arrayLength(perElement * value.size(), value.type());
  }

  private void forEach(ElementAction action) {
    int size = dtype.itemSize();
    value.download(
        0,
        value.type().byteSize(),
        (offset, window) -> {
          int index = (int) (offset / size);
          for (int at = 0; at < window.limit(); at += size) {
            action.accept(index++, window, at);
          }
        });
  }

  private boolean isWhole() {
    return dtype == DType.BOOL || dtype.isInteger();
  }

  private long whole(int index, ByteBuffer bytes, int at, long least, long most, String target) {
    long whole;
    boolean exact;
    if (isWhole()) {
      whole = Elements.integer(bytes, at, dtype);
      exact = whole >= 0 || dtype != DType.UINT64;
    } else {
      double real = real(index, bytes, at, target);
      whole = (long) real;
      exact = real == (double) whole && real < 0x1p63;
    }
    if (!exact || whole < least || whole > most) {
      throw lossy(index, bytes, at, target);
    }
    return whole;
  }

  private float single(int index, ByteBuffer bytes, int at) {
    double real = real(index, bytes, at, "float");
    if ((float) real != real && !Double.isNaN(real)) {
      throw lossy(index, bytes, at, "float");
    }
    return (float) real;
  }

  private double real(int index, ByteBuffer bytes, int at, String target) {
    if (!isWhole()) {
      if (Elements.imaginary(bytes, at, dtype) != 0) {
        throw lossy(index, bytes, at, target);
      }
      return Elements.real(bytes, at, dtype);
    }
    long whole = Elements.integer(bytes, at, dtype);
    long magnitude = dtype == DType.UINT64 ? whole : Math.abs(whole);
    if (64 - Long.numberOfLeadingZeros(magnitude) - Long.numberOfTrailingZeros(magnitude) > 53) {
      throw lossy(index, bytes, at, target);
    }
    return dtype == DType.UINT64 && whole < 0 ? 2 * (double) (whole >>> 1) : (double) whole;
  }

  private IllegalArgumentException lossy(int index, ByteBuffer bytes, int at, String target) {
    String number =
        isWhole()
            ? Elements.big(Elements.integer(bytes, at, dtype), dtype).toString()
            : Elements.real(bytes, at, dtype)
                + (dtype.isComplex() ? " + " + Elements.imaginary(bytes, at, dtype) + "i" : "");
    return invalid(
        value.type()
            + " holds "
            + number
            + " at index "
            + JavaData.index(index, value.dims())
            + ", which a "
            + target
            + " cannot: cast first, or read a wider type");
  }
}
