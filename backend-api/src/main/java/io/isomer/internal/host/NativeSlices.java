package io.isomer.internal.host;

import java.lang.reflect.Proxy;
import org.tensorflow.ndarray.ByteNdArray;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.NdArrays;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.ByteDataBuffer;
import org.tensorflow.ndarray.buffer.DataBuffer;
import org.tensorflow.ndarray.buffer.DataStorageVisitor;
import org.tensorflow.ndarray.impl.dense.AbstractDenseNdArray;

/**
 * Recognises a slice of a TensorFlow Java tensor, which has lost that tensor's type. Only those
 * arrays lie at a raw native address.
 */
final class NativeSlices {
  private static final DataStorageVisitor<Boolean> IS_NATIVE =
      new DataStorageVisitor<>() {
        @Override
        public Boolean visit(long address, long length, long scale) {
          return true;
        }

        @Override
        public Boolean fallback() {
          return false;
        }
      };

  private NativeSlices() {}

  /** An array shows its buffer only to another buffer's {@code equals}, so a probe asks there. */
  @SuppressWarnings("EqualsIncompatibleType")
  static boolean isOne(NdArray<?> array) {
    if (!(array instanceof AbstractDenseNdArray<?, ?>) || array.size() == 0) {
      return false;
    }
    Object buffer =
        Proxy.newProxyInstance(
            ByteDataBuffer.class.getClassLoader(),
            new Class<?>[] {ByteDataBuffer.class},
            (self, method, arguments) ->
                method.getName().equals("equals")
                    ? ((DataBuffer<?>) arguments[0]).accept(IS_NATIVE)
                    : (Object) 1L);
    ByteNdArray probe = NdArrays.wrap(Shape.scalar(), (ByteDataBuffer) buffer);
    return probe.equals(array.get(new long[array.rank()]));
  }
}
