package io.isomer.onnx.internal.graph;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.tensorflow.ndarray.Shape;

/**
 * A small tensor whose values Java has, even while a function is traced: a shape, say, or a list of
 * axes.
 */
public final class Known {
  /** The most elements of a result that is worked out here, and not on the model's backend. */
  public static final int MAX_SIZE = 256;

  final TensorType type;
  private final byte[] bytes;

  /** Each backend is traced apart from the others, so this one always computes. */
  private static final class Host {
    static final Backend BACKEND = Backends.load("reference");
  }

  public Known(TensorType type, byte[] bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  static Backend host() {
    return Host.BACKEND;
  }

  static Known of(Tensor x) {
    return new Known(TensorType.of(x.dtype(), x.shape().asArray()), x.toBytes());
  }

  /** A vector of int64. */
  public static Known of(long[] values) {
    ByteBuffer buffer =
        ByteBuffer.allocate(Long.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
    buffer.asLongBuffer().put(values);
    return new Known(TensorType.of(DType.INT64, values.length), buffer.array());
  }

  public static Known of(long value) {
    return of(new long[] {value}).asScalar();
  }

  public static Known of(boolean value) {
    return new Known(TensorType.of(DType.BOOL), new byte[] {(byte) (value ? 1 : 0)});
  }

  /** A vector of float32. */
  public static Known of(double[] values) {
    return computed(k -> k.array(values, DType.FLOAT32));
  }

  public Known asScalar() {
    return new Known(TensorType.of(type.dtype()), bytes);
  }

  private static Known computed(Function<Backend, Tensor> function) {
    Scope scope = host().scope();
    try (scope) {
      return of(function.apply(host()));
    }
  }

  public Known map(UnaryOperator<Tensor> function) {
    return computed(k -> function.apply(on(k)));
  }

  Tensor on(Backend k) {
    return k.fromBytes(bytes, type.dtype(), Shape.of(type.dims()));
  }

  private ByteBuffer as(DType dtype) {
    return ByteBuffer.wrap(type.dtype() == dtype ? bytes : map(x -> x.cast(dtype)).bytes)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  public long[] longs() {
    long[] values = new long[(int) type.size()];
    as(DType.INT64).asLongBuffer().get(values);
    return values;
  }

  public double[] doubles() {
    double[] values = new double[(int) type.size()];
    as(DType.FLOAT64).asDoubleBuffer().get(values);
    return values;
  }

  boolean isZero() {
    return Arrays.equals(bytes, new byte[bytes.length]);
  }
}
