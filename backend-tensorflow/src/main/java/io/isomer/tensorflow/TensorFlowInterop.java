package io.isomer.tensorflow;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.Tensor;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import org.tensorflow.ndarray.NdArrays;
import org.tensorflow.ndarray.buffer.ByteDataBuffer;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.types.TBfloat16;
import org.tensorflow.types.TBool;
import org.tensorflow.types.TFloat16;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TFloat64;
import org.tensorflow.types.TInt32;
import org.tensorflow.types.TInt64;
import org.tensorflow.types.TString;
import org.tensorflow.types.TUint16;
import org.tensorflow.types.TUint8;
import org.tensorflow.types.family.TType;

/**
 * Copies tensors to and from TensorFlow Java, bit for bit, in the ten dtypes that it has. The copy
 * and the original are closed separately.
 */
public final class TensorFlowInterop {
  private static final int CHUNK = 1 << 18;

  private static final Map<DType, Class<? extends TType>> TYPES =
      new EnumMap<>(
          Map.of(
              DType.BOOL,
              TBool.class,
              DType.UINT8,
              TUint8.class,
              DType.UINT16,
              TUint16.class,
              DType.INT32,
              TInt32.class,
              DType.INT64,
              TInt64.class,
              DType.FLOAT16,
              TFloat16.class,
              DType.BFLOAT16,
              TBfloat16.class,
              DType.FLOAT32,
              TFloat32.class,
              DType.FLOAT64,
              TFloat64.class,
              DType.STRING,
              TString.class));

  private TensorFlowInterop() {}

  /**
   * Copies a typed tensor of TensorFlow Java to the device of any backend.
   *
   * @throws IllegalArgumentException if a string is not UTF-8
   * @throws IllegalStateException if the tensor is closed
   */
  public static Tensor fromTensorFlow(Backend backend, org.tensorflow.Tensor tensor) {
    if (backend == null || tensor == null || tensor.isSparse()) {
      throw new IllegalArgumentException("fromTensorFlow: needs a backend and a dense tensor");
    }
    // This also throws if the tensor is closed, before its memory is read.
    tensor.numBytes();
    DType dtype =
        TYPES.keySet().stream()
            .filter(known -> typeOf(known).isInstance(tensor))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "fromTensorFlow: needs a typed tensor, such as a TFloat32, not a "
                            + tensor.getClass().getSimpleName()));
    try {
      if (dtype == DType.STRING) {
        return backend.array(tensor);
      }
      return backend.fromBytes(
          tensor.shape().size() == 0
              ? InputStream.nullInputStream()
              : new BufferStream(tensor.asRawTensor().data()),
          dtype,
          tensor.shape());
    } finally {
      // TensorFlow Java frees a tensor that becomes unreachable, even in the middle of the copy.
      Reference.reachabilityFence(tensor);
    }
  }

  /**
   * Copies a tensor of any backend into a new tensor of TensorFlow Java, such as a {@link
   * TFloat32}.
   *
   * @throws IllegalArgumentException if TensorFlow Java lacks its dtype
   */
  public static TType toTensorFlow(Tensor tensor) {
    if (tensor == null) {
      throw new IllegalArgumentException("toTensorFlow: the tensor is null");
    }
    try {
      return copy(tensor, typeOf(tensor.dtype()));
    } catch (OutOfMemoryError e) {
      throw new MemoryLimitException(
          "toTensorFlow: TensorFlow Java could not allocate (its limit is the property org.bytedeco.javacpp.maxPhysicalBytes): "
              + e.getMessage());
    }
  }

  private static TType copy(Tensor tensor, Class<? extends TType> type) {
    if (tensor.dtype() == DType.STRING) {
      return TString.tensorOf(
          NdArrays.wrap(tensor.shape(), DataBuffers.of(tensor.toStringArray(), true, false)));
    }
    long length = tensor.size() * tensor.dtype().itemSize();
    byte[] chunk = new byte[(int) Math.min(CHUNK, length)];
    // TensorFlow Java cannot map a tensor without memory, so an empty one gets a spare element.
    // With an initialiser, it frees the new tensor if reading fails.
    return org.tensorflow.Tensor.of(
        type,
        tensor.shape(),
        Math.max(length, tensor.dtype().itemSize()),
        copy -> {
          for (long done = 0; done < length; done += CHUNK) {
            int count = (int) Math.min(CHUNK, length - done);
            tensor.readBytes(done, ByteBuffer.wrap(chunk, 0, count));
            copy.asRawTensor().data().offset(done).write(chunk, 0, count);
          }
        });
  }

  private static Class<? extends TType> typeOf(DType dtype) {
    Class<? extends TType> type = TYPES.get(dtype);
    if (type == null) {
      throw new IllegalArgumentException(
          "toTensorFlow: TensorFlow Java has no "
              + dtype
              + "; cast or view it as one of "
              + TYPES.keySet());
    }
    return type;
  }

  private static final class BufferStream extends InputStream {
    private final ByteDataBuffer bytes;
    private long position;

    BufferStream(ByteDataBuffer bytes) {
      this.bytes = bytes;
    }

    @Override
    public int read() {
      return position == bytes.size() ? -1 : Byte.toUnsignedInt(bytes.getByte(position++));
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      int count = (int) Math.min(length, bytes.size() - position);
      if (count == 0) {
        return length == 0 ? 0 : -1;
      }
      bytes.offset(position).read(target, offset, count);
      position += count;
      return count;
    }
  }
}
