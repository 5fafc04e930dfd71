package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.CoreRules;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.Shape;

/** The seven core operations, and the way in for raw bytes. Part of {@link Backend}. */
public interface CoreOps {
  /** A new handle on the storage of {@code x}, with its dtype and shape. */
  default Tensor view(Tensor x) {
    return view(x, null);
  }

  /**
   * Reads the bytes of {@code x} as another dtype (null keeps it), without a copy. The last
   * dimension scales by the ratio of the item sizes, and must come out whole. A view as bool is
   * {@code view(x, UINT8) != 0}, which copies. Strings are refused.
   */
  default Tensor view(Tensor x, @Nullable DType dtype) {
    return Calls.run(this, "view", x, value -> CoreRules.view(value, dtype));
  }

  /**
   * Converts values. Integers wrap; floats become integers by dropping the fraction and saturating,
   * NaN giving 0; a float result is rounded once, ties to even. To the dtype of {@code x} it shares
   * storage.
   */
  default Tensor cast(Tensor x, DType dtype) {
    return Calls.run(this, "cast", x, value -> CoreRules.cast(value, dtype));
  }

  /** The same storage under another shape. One dimension may be -1, and is then inferred. */
  default Tensor reshape(Tensor x, long... newshape) {
    return Calls.run(this, "reshape", x, value -> CoreRules.reshape(value, newshape));
  }

  /** {@link #reshape(Tensor, long...)} with a {@link Shape}. */
  default Tensor reshape(Tensor x, Shape newshape) {
    return Calls.run(this, "reshape", x, value -> CoreRules.reshape(value, newshape));
  }

  /** {@link #array(Object, DType, int)} in the dtype that the Java type implies. */
  default Tensor array(Object x) {
    return array(x, null, 0);
  }

  /** {@link #array(Object, DType, int)} at the rank of the data. */
  default Tensor array(Object x, DType dtype) {
    return array(x, dtype, 0);
  }

  /**
   * Makes a tensor on this binding's device. Later changes to the source never show in it.
   *
   * <p>Typed data (a primitive array of any rank, an NIO buffer, an {@link NdArray}, or a tensor of
   * any backend and device) changes dtype as {@link #cast} does. A literal (a number, boolean or
   * string, alone or in nested lists) must fit the dtype.
   *
   * @param dtype the dtype, or null for the one that the Java type implies
   * @param ndmin the least rank, reached by prepending dimensions of 1
   */
  default Tensor array(Object x, @Nullable DType dtype, int ndmin) {
    return Calls.run(this, "array", context -> CoreRules.array(context, x, dtype, ndmin));
  }

  /** {@link #array(Object, Shape, DType)} in the dtype that the Java type implies. */
  default Tensor array(Object x, Shape shape) {
    return array(x, shape, null);
  }

  /** Makes a tensor of the given shape from flat, row-major data, such as an array or buffer. */
  default Tensor array(Object x, Shape shape, @Nullable DType dtype) {
    return Calls.run(this, "array", context -> CoreRules.array(context, x, shape, dtype));
  }

  /** Makes a tensor from little-endian, row-major bytes. A bool is true where its byte is not 0. */
  default Tensor fromBytes(byte[] bytes, DType dtype, Shape shape) {
    return Calls.run(
        this, "from_bytes", context -> CoreRules.fromBytes(context, bytes, dtype, shape));
  }

  /**
   * {@link #fromBytes(byte[], DType, Shape)} from the remaining bytes of a buffer, whose position
   * stays and whose byte order is ignored.
   */
  default Tensor fromBytes(ByteBuffer bytes, DType dtype, Shape shape) {
    return Calls.run(
        this, "from_bytes", context -> CoreRules.fromBytes(context, bytes, dtype, shape));
  }

  /**
   * {@link #fromBytes(byte[], DType, Shape)} from a stream, for tensors of any size. It reads
   * exactly the tensor's bytes and leaves the stream open.
   *
   * @throws IllegalArgumentException if the stream ends early
   * @throws UncheckedIOException if the stream fails
   */
  default Tensor fromBytes(InputStream bytes, DType dtype, Shape shape) {
    return Calls.run(
        this, "from_bytes", context -> CoreRules.fromBytes(context, bytes, dtype, shape));
  }

  /** The values from 0 up to, and without, {@code stop}. */
  default Tensor arange(Number stop) {
    return arange((byte) 0, stop, (byte) 1, null);
  }

  /** The values from 0 up to, and without, {@code stop}, in the given dtype. */
  default Tensor arange(Number stop, DType dtype) {
    return arange((byte) 0, stop, (byte) 1, dtype);
  }

  /** The values from {@code start} up to, and without, {@code stop}. */
  default Tensor arange(Number start, Number stop) {
    return arange(start, stop, (byte) 1, null);
  }

  /** {@link #arange(Number, Number, Number, DType)} in the widest Java type of the arguments. */
  default Tensor arange(Number start, Number stop, Number step) {
    return arange(start, stop, step, null);
  }

  /**
   * The values {@code start + i * step} before {@code stop}: exact for integer arguments, else in
   * float64. Each must fit the dtype. The wrong direction gives an empty tensor.
   */
  default Tensor arange(Number start, Number stop, Number step, @Nullable DType dtype) {
    return Calls.run(
        this, "arange", context -> CoreRules.arange(context, start, stop, step, dtype));
  }

  /** Zeros with the shape, dtype and device of {@code x}. */
  default Tensor zerosLike(Tensor x) {
    return zerosLike(x, null);
  }

  /** Zeros (for strings, empty ones) with the shape and device of {@code x}. */
  default Tensor zerosLike(Tensor x, @Nullable DType dtype) {
    return Calls.run(this, "zeros_like", x, value -> CoreRules.zerosLike(value, dtype));
  }

  /** {@link #fullLike(Tensor, Object, DType)} in the dtype of {@code x}. */
  default Tensor fullLike(Tensor x, Object fillValue) {
    return fullLike(x, fillValue, null);
  }

  /**
   * A tensor with the shape and device of {@code x}, filled with a literal or with anything that
   * {@link #array(Object)} takes and that broadcasts to that shape.
   */
  default Tensor fullLike(Tensor x, Object fillValue, @Nullable DType dtype) {
    return Calls.run(this, "full_like", x, value -> CoreRules.fullLike(value, fillValue, dtype));
  }
}
