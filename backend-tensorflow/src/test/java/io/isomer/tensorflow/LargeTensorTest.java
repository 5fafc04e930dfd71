package io.isomer.tensorflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Tensor;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

class LargeTensorTest {
  @Test
  void holdsATensorAboveTwoGibibytes() {
    long size = (1L << 31) + 16;
    InputStream gibibyteNumbers =
        new InputStream() {
          private long position;

          @Override
          public int read() {
            return (int) (position++ >> 30);
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            Arrays.fill(target, offset, offset + length, (byte) (position >> 30));
            position += length;
            return length;
          }
        };
    try (Backend k = Backends.load("tensorflow")) {
      Tensor x = k.fromBytes(gibibyteNumbers, DType.UINT8, Shape.of(size));
      ByteBuffer across = ByteBuffer.allocate(4);
      k.view(x, DType.INT64).readBytes((1L << 31) - 2, across);
      assertThat(across.array()).containsExactly(1, 1, 2, 2);
      assertThat(k.max(x).toIntArray()).containsExactly(2);
      assertThat(k.take(x, k.array(new int[] {-1, 0})).toIntArray()).containsExactly(2, 0);
      assertThat(x.toString()).endsWith("[0 0 0 ... 2 2 2]");
      assertThatThrownBy(x::toBytes).hasMessageContaining("too large for one Java array");
      assertThatThrownBy(() -> k.arange(1_000_000_000_000_000L))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("past the limit");
    }
  }
}
