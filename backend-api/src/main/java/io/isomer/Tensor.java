package io.isomer;

import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.Shape;

/**
 * A handle on an immutable, row-major array that a {@link Backend} holds.
 *
 * <p>The {@code to…Array} methods copy the elements out, flat, as the numbers that they are: a
 * uint8 of 200 is 200, and a bfloat16 is its float. A read that would change any value throws
 * {@link IllegalArgumentException}; cast first to round or wrap on purpose.
 *
 * <p>{@code toString} prints the values as NumPy does, abridged when large. Do not implement this
 * interface: it grows.
 */
public non-sealed interface Tensor extends Operand, Watchable, AutoCloseable {
  /** The type of the elements. */
  DType dtype();

  /** The dimensions. */
  Shape shape();

  /** The number of dimensions, 0 to 64. */
  int rank();

  /** The number of elements. */
  long size();

  /** The device that holds it, such as {@code cpu:0}. */
  String device();

  /** The backend that holds it, as a binding to its device. */
  Backend backend();

  /** Another handle on the same elements, to be closed by itself. It joins the current scope. */
  Tensor duplicate();

  /** Whether both handles stand on the same storage, as a view and its source do. */
  boolean sharesStorageWith(Tensor other);

  /** {@link MathOps#add(Operand, Operand)}, for chaining; {@code +} in Kotlin. */
  default Tensor plus(Operand other) {
    return backend().add(this, other);
  }

  /** {@link #plus(Operand)} with a literal. */
  default Tensor plus(Number other) {
    return backend().add(this, other);
  }

  /** {@link MathOps#subtract(Operand, Operand)}, for chaining; {@code -} in Kotlin. */
  default Tensor minus(Operand other) {
    return backend().subtract(this, other);
  }

  /** {@link #minus(Operand)} with a literal. */
  default Tensor minus(Number other) {
    return backend().subtract(this, other);
  }

  /** {@link MathOps#multiply(Operand, Operand)}, for chaining; {@code *} in Kotlin. */
  default Tensor times(Operand other) {
    return backend().multiply(this, other);
  }

  /** {@link #times(Operand)} with a literal. */
  default Tensor times(Number other) {
    return backend().multiply(this, other);
  }

  /** {@link MathOps#divide(Operand, Operand)}, for chaining; {@code /} in Kotlin. */
  default Tensor div(Operand other) {
    return backend().divide(this, other);
  }

  /** {@link #div(Operand)} with a literal. */
  default Tensor div(Number other) {
    return backend().divide(this, other);
  }

  /** {@link MathOps#negative}; unary {@code -} in Kotlin. */
  default Tensor unaryMinus() {
    return backend().negative(this);
  }

  /** {@link ProductOps#matmul}, for chaining. */
  default Tensor matmul(Tensor other) {
    return backend().matmul(this, other);
  }

  /** {@link CoreOps#reshape(Tensor, long...)}, for chaining. */
  default Tensor reshape(long... newshape) {
    return backend().reshape(this, newshape);
  }

  /** {@link CoreOps#cast}, for chaining. */
  default Tensor cast(DType dtype) {
    return backend().cast(this, dtype);
  }

  /** {@link IndexingOps#getItem}, as in {@code logits.get(":", -1)}; {@code []} in Kotlin. */
  default Tensor get(Object... key) {
    return backend().getItem(this, key);
  }

  /** The only element of a tensor of size 1, as a boolean. */
  boolean toBoolean();

  /** The only element of a tensor of size 1, as an int. */
  int toInt();

  /** The only element of a tensor of size 1, as a long. */
  long toLong();

  /** The only element of a tensor of size 1, as a float. */
  float toFloat();

  /** The only element of a tensor of size 1, as a double. */
  double toDouble();

  /** The raw, little-endian bytes. Strings have none. */
  byte[] toBytes();

  /** Fills what remains of {@code destination} with the raw bytes from this byte offset on. */
  void readBytes(long offset, ByteBuffer destination);

  /**
   * Writes the raw bytes of a tensor of any size, and leaves the stream open.
   *
   * @throws UncheckedIOException if the stream fails
   */
  void writeBytes(OutputStream destination);

  /** The elements as booleans; numbers must be 0 or 1. */
  boolean[] toBooleanArray();

  /** The elements as signed bytes. For the raw bytes, see {@link #toBytes()}. */
  byte[] toByteArray();

  /** The elements as shorts. */
  short[] toShortArray();

  /** The elements as ints. */
  int[] toIntArray();

  /** The elements as longs. */
  long[] toLongArray();

  /** The elements as big integers, which hold any uint64. */
  BigInteger[] toBigIntegerArray();

  /** The elements as floats. */
  float[] toFloatArray();

  /** The elements as doubles. */
  double[] toDoubleArray();

  /** The real and imaginary part of each element in turn, so twice {@link #size()} doubles. */
  double[] toComplexArray();

  /** The elements of a string tensor. */
  String[] toStringArray();

  /** The elements as a nested array of this tensor's rank: {@code toArray(float[][].class)}. */
  <T> T toArray(Class<T> arrayType);

  /** Puts the elements, as numbers of the buffer's type, at its position, and advances it. */
  void copyTo(Buffer destination);

  /**
   * The elements as nested lists, of the element type that {@link #toNdArray()} uses. A scalar
   * gives a list of one.
   */
  List<?> toList();

  /**
   * A copy in the narrowest Java type that holds every value of the dtype: shorts for uint8, floats
   * for the small floats, {@link BigInteger} for uint64. A complex tensor gains a last axis of 2.
   */
  NdArray<?> toNdArray();

  /** Whether this handle, or its backend, has been closed. */
  boolean isClosed();

  /** Gives up this handle. Storage is freed with its last handle. Closing twice is harmless. */
  @Override
  void close();
}
