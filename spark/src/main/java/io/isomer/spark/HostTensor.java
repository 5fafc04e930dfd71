package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * A tensor's value on the Java heap, bit for bit, of up to 2 GiB. It is immutable, belongs to no
 * backend, and travels under Java serialization and Kryo.
 */
public final class HostTensor implements Serializable {
  private static final long serialVersionUID = 1;

  private final DType dtype;
  private final long[] dims;
  private final byte[] bytes;
  private final String[] strings;

  HostTensor(DType dtype, long[] dims, byte[] bytes, String... strings) {
    this.dtype = dtype;
    this.dims = dims;
    this.bytes = bytes;
    this.strings = strings;
  }

  /** Copies a tensor's value. */
  public static HostTensor of(Tensor tensor) {
    long[] dims = tensor.shape().asArray();
    return tensor.dtype() == DType.STRING
        ? new HostTensor(DType.STRING, dims, new byte[0], tensor.toStringArray())
        : new HostTensor(tensor.dtype(), dims, tensor.toBytes());
  }

  /** Copies the value to a backend. The tensor joins the current scope. */
  public Tensor toTensor(Backend backend) {
    return dtype == DType.STRING
        ? backend.array(strings, shape(), dtype)
        : backend.fromBytes(bytes, dtype, shape());
  }

  /** The type of the elements. */
  public DType dtype() {
    return dtype;
  }

  /** The dimensions. */
  public Shape shape() {
    return Shape.of(dims.clone());
  }

  ByteBuffer bytes() {
    return ByteBuffer.wrap(bytes);
  }

  /** The bytes at one index of the first axis. */
  ByteBuffer row(int index) {
    int length = bytes.length / (int) dims[0];
    return ByteBuffer.wrap(bytes, index * length, length);
  }

  List<String> strings() {
    return List.of(strings);
  }

  /** Whether the other has the same dtype, shape and bits. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostTensor that
        && dtype == that.dtype
        && Arrays.equals(dims, that.dims)
        && Arrays.equals(bytes, that.bytes)
        && Arrays.equals(strings, that.strings);
  }

  @Override
  public int hashCode() {
    return Objects.hash(toString(), Arrays.hashCode(bytes), Arrays.hashCode(strings));
  }

  /** The dtype and shape, as in {@code float32[2, 3]}. */
  @Override
  public String toString() {
    return dtype + Arrays.toString(dims);
  }
}
