package io.isomer.internal.host;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.ByteNdArray;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.NdArrays;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.ShortNdArray;
import org.tensorflow.ndarray.SparseNdArray;
import org.tensorflow.ndarray.buffer.DataBuffer;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.ndarray.buffer.layout.DataLayouts;
import org.tensorflow.ndarray.impl.dense.AbstractDenseNdArray;

/** Converts to and from the arrays of org.tensorflow:ndarray. */
final class NdArrayData {
  private static final String TENSORFLOW_TYPES = "org.tensorflow.types.";

  private NdArrayData() {}

  static JavaData read(OpContext context, NdArray<?> array, @Nullable DType dtype) {
    String tensorFlowType = tensorFlowType(array);
    long[] dims = Shapes.dims(array.shape());
    Primitive primitive = Primitive.ofElements(array);
    TensorType type =
        context.withinLimit(TensorType.of(primitive == null ? DType.BOOL : primitive.dtype, dims));
    int size = Elements.arrayLength(type.size(), type);
    if (tensorFlowType.equals("TString")) {
      return JavaData.ofLiterals(
          context,
          dims,
          Arrays.asList(texts(array, dims, size)),
          dtype != null ? dtype : DType.STRING);
    }
    if (primitive == null) {
      Object[] values = new Object[size];
      copy(array, DataBuffers.of(values, false, false));
      return JavaData.ofLiterals(context, dims, Arrays.asList(values), dtype);
    }
    Primitive stored = primitive == Primitive.BOOLEAN ? Primitive.BYTE : primitive;
    Object values = Array.newInstance(stored.javaType, size);
    copy(
        array,
        primitive == Primitive.BOOLEAN
            ? DataLayouts.BOOL.applyTo(DataBuffers.of(ByteBuffer.wrap((byte[]) values)))
            : buffer(values));
    // TensorFlow's unsigned tensors hand out their bits as Java's signed types, and its 16-bit
    // floats as floats.
    DType bits =
        switch (tensorFlowType) {
          case "TUint8" -> DType.UINT8;
          case "TUint16" -> DType.UINT16;
          default -> primitive.dtype;
        };
    DType implied =
        switch (tensorFlowType) {
          case "TFloat16" -> DType.FLOAT16;
          case "TBfloat16" -> DType.BFLOAT16;
          default -> bits;
        };
    return JavaData.ofRows(context, type.withDtype(bits), stored, List.of(values))
        .castTo(dtype != null ? dtype : implied);
  }

  /**
   * The simple name of the TensorFlow Java type that the array is, if it is one, else "". Its only
   * tensors of bytes and shorts are unsigned, and so are their slices.
   */
  private static String tensorFlowType(NdArray<?> array) {
    Class<?> type = tensorFlowInterface(array.getClass());
    if (type == null) {
      String unsigned =
          array instanceof ByteNdArray ? "TUint8" : array instanceof ShortNdArray ? "TUint16" : "";
      return !unsigned.isEmpty() && NativeSlices.isOne(array) ? unsigned : "";
    }
    // Reading a closed one would touch freed memory; this call checks that it is open.
    call(array, "numBytes");
    return type.getSimpleName();
  }

  private static @Nullable Class<?> tensorFlowInterface(Class<?> implementation) {
    for (Class<?> type : implementation.getInterfaces()) {
      Class<?> found =
          type.getName().startsWith(TENSORFLOW_TYPES) ? type : tensorFlowInterface(type);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  @SuppressWarnings("unchecked") // The buffer was made for the array's element type.
  private static <T> void copy(NdArray<T> array, DataBuffer<?> buffer) {
    DataBuffer<T> target = (DataBuffer<T>) buffer;
    try {
      if (target.size() > 0 && isOneRun(array)) {
        array.copyTo(target);
        return;
      }
      long[] dims = array.shape().asArray();
      long[] index = new long[dims.length];
      for (long flat = 0; flat < target.size(); flat++) {
        target.setObject(array.getObject(index), flat);
        for (int axis = dims.length - 1; axis >= 0 && ++index[axis] == dims[axis]; axis--) {
          index[axis] = 0;
        }
      }
    } finally {
      // TensorFlow Java frees a tensor that becomes unreachable, even in the middle of the copy.
      Reference.reachabilityFence(array);
    }
  }

  /**
   * The library's bulk copy misplaces the runs of a slice with gaps, and fails on a sparse slice.
   */
  private static boolean isOneRun(NdArray<?> array) {
    if (array instanceof SparseNdArray<?, ?> sparse) {
      return sparse.getIndices() != null;
    }
    return array instanceof AbstractDenseNdArray<?, ?> dense && !dense.dimensions().isSegmented();
  }

  /** A TString holds any bytes, and its own reader would replace those that are not UTF-8. */
  private static Object[] texts(NdArray<?> array, long[] dims, int size) {
    Object[] values = new Object[size];
    copy((NdArray<?>) call(array, "asBytes"), DataBuffers.of(values, false, false));
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    for (int i = 0; i < size; i++) {
      try {
        values[i] = decoder.decode(ByteBuffer.wrap((byte[]) values[i])).toString();
      } catch (CharacterCodingException e) {
        throw invalid(
            "the string at index "
                + JavaData.index(i, dims)
                + " is not UTF-8: pass its bytes as uint8");
      }
    }
    return values;
  }

  /** Calls a method of TensorFlow Java's, on which this module does not depend. */
  private static Object call(NdArray<?> tensor, String method) {
    try {
      return Objects.requireNonNull(tensorFlowInterface(tensor.getClass()))
          .getMethod(method)
          .invoke(tensor);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("array: the TensorFlow tensor is closed", e);
    }
  }

  /**
   * Goes through NIO, because ndarray's own wrappers use sun.misc.Unsafe, of which JDK 24 warns.
   */
  private static DataBuffer<?> buffer(Object array) {
    if (array instanceof float[] floats) {
      return DataBuffers.of(FloatBuffer.wrap(floats));
    }
    if (array instanceof double[] doubles) {
      return DataBuffers.of(DoubleBuffer.wrap(doubles));
    }
    if (array instanceof int[] ints) {
      return DataBuffers.of(IntBuffer.wrap(ints));
    }
    if (array instanceof long[] longs) {
      return DataBuffers.of(LongBuffer.wrap(longs));
    }
    if (array instanceof short[] shorts) {
      return DataBuffers.of(ShortBuffer.wrap(shorts));
    }
    return DataBuffers.of(ByteBuffer.wrap((byte[]) array));
  }

  static NdArray<?> write(Reader reader, TensorType type) {
    Shape shape = Shape.of(reader.naturalDims());
    if (type.dtype() == DType.BOOL) {
      return NdArrays.wrap(
          shape, DataLayouts.BOOL.applyTo(DataBuffers.of(ByteBuffer.wrap(reader.bytes()))));
    }
    Object values = reader.natural();
    if (values instanceof float[] floats) {
      return NdArrays.wrap(shape, OpaqueBuffers.of(floats));
    }
    if (values instanceof double[] doubles) {
      return NdArrays.wrap(shape, OpaqueBuffers.of(doubles));
    }
    if (values instanceof int[] ints) {
      return NdArrays.wrap(shape, OpaqueBuffers.of(ints));
    }
    if (values instanceof long[] longs) {
      return NdArrays.wrap(shape, OpaqueBuffers.of(longs));
    }
    if (values instanceof short[] shorts) {
      return NdArrays.wrap(shape, OpaqueBuffers.of(shorts));
    }
    if (values instanceof byte[] bytes) {
      return NdArrays.wrap(shape, OpaqueBuffers.of(bytes));
    }
    return NdArrays.wrap(shape, DataBuffers.of((Object[]) values, false, false));
  }
}
