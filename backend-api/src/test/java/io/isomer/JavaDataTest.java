package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tensorflow.ndarray.FloatNdArray;
import org.tensorflow.ndarray.IntNdArray;
import org.tensorflow.ndarray.NdArrays;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.StdArrays;
import org.tensorflow.ndarray.index.Indices;

/** Java data in and out. */
class JavaDataTest extends OnReference {
  @Test
  void nestedArraysComeBackAsTheyWent() {
    long[][][] cube = {{{1, 2}, {3, 4}}, {{5, 6}, {7, Long.MIN_VALUE}}};
    assertThat(k.array(cube).toArray(long[][][].class)).isEqualTo(cube);
    assertThat(k.array(new boolean[][] {{true}, {false}}).toList())
        .isEqualTo(List.of(List.of(true), List.of(false)));
    assertThat(k.array(List.of(new short[] {1}, new short[] {2})).dtype()).isEqualTo(DType.INT16);
    assertThat(k.array(new double[0][]).shape().asArray()).containsExactly(0, 0);
    assertThat(k.array(new String[0]).dtype()).isEqualTo(DType.STRING);
    assertThatThrownBy(() -> k.array(cube).toArray(long[].class)).hasMessageContaining("same rank");
  }

  @Test
  void buffersAreReadFromTheirPositionInTheirOwnOrder() {
    FloatBuffer source =
        ByteBuffer.allocateDirect(12)
            .order(ByteOrder.BIG_ENDIAN)
            .asFloatBuffer()
            .put(new float[] {1, 2, 3})
            .position(1);
    Tensor x = k.array(source, Shape.of(2, 1));
    assertThat(source.position()).isOne();
    DoubleBuffer target = DoubleBuffer.allocate(3).put(9);
    x.copyTo(target);
    assertThat(target.array()).containsExactly(9, 2, 3);
    assertThatThrownBy(() -> x.copyTo(FloatBuffer.allocate(1)))
        .hasMessageContaining("room for 1 elements");
  }

  @Test
  void typedDataIsCastButALiteralMustFit() {
    assertThat(k.array(new int[] {300}, DType.INT8).toIntArray()).containsExactly(44);
    assertThatThrownBy(() -> k.array(new Integer[] {300}, DType.INT8))
        .hasMessageContaining("does not fit");
  }

  @Test
  void aDecimalLiteralIsRoundedOnce() {
    // Its nearest double is the midpoint of two floats, which would round down to even.
    BigDecimal justPastTheMidpoint = new BigDecimal(1 + 0x1p-24).add(new BigDecimal("1e-40"));
    assertThat(k.array(justPastTheMidpoint, DType.FLOAT32).toFloatArray())
        .containsExactly(Math.nextUp(1f));
  }

  @Test
  void denseSlicedAndSparseNdArraysGiveTheirValues() {
    IntNdArray dense = StdArrays.ndCopyOf(new int[][] {{1, 2}, {3, 4}});
    assertThat(k.array(dense.slice(Indices.all(), Indices.at(1))).toIntArray())
        .containsExactly(2, 4);
    FloatNdArray sparse =
        NdArrays.sparseOf(
            StdArrays.ndCopyOf(new long[][] {{0, 1}, {1, 0}}),
            NdArrays.vectorOf(5f, 6f),
            9f,
            Shape.of(2, 2));
    assertThat(k.array(sparse).toFloatArray()).containsExactly(9, 5, 6, 9);
    assertThat(k.array(NdArrays.vectorOfObjects("a", "b")).toStringArray())
        .containsExactly("a", "b");
    assertThat(k.array(NdArrays.scalarOf(true)).toBooleanArray()).containsExactly(true);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"STRING", "COMPLEX64", "COMPLEX128"})
  void anNdArrayHoldsEveryValue(DType dtype) {
    for (Shape shape : List.of(Shape.scalar(), Shape.of(2, 0), Shape.of(2, 3))) {
      byte[] bytes = new byte[(int) shape.size() * dtype.itemSize()];
      Arrays.fill(bytes, (byte) 0xB1);
      Tensor x = k.fromBytes(bytes, dtype, shape);
      Tensor back = k.array(x.toNdArray(), dtype);
      assertThat(back.shape()).isEqualTo(shape);
      assertThat(back.toBytes()).isEqualTo(x.toBytes());
    }
  }

  @Test
  void numbersAreReadAsWhatTheyAre() {
    assertThat(k.array(200, DType.UINT8).toIntArray()).containsExactly(200);
    assertThat(k.array(BigInteger.TWO.pow(63)).toDoubleArray()).containsExactly(0x1p63);
    assertThat(k.array(448, DType.FLOAT8_E4M3FN).toLongArray()).containsExactly(448);
    Tensor z = k.complex(k.array(new float[] {1}), 2);
    assertThat(z.toComplexArray()).containsExactly(1, 2);
    assertThat(z.toNdArray().shape().asArray()).containsExactly(1, 2);
  }

  @Test
  void aReadThatWouldLoseDataIsRejected() {
    List<Runnable> reads =
        List.of(
            k.array(200, DType.UINT8)::toByteArray,
            k.array(0.1)::toFloatArray,
            k.array(0.5f)::toIntArray,
            k.array(Double.NaN)::toLongArray,
            k.array(0x1p63)::toLongArray,
            k.array((1L << 53) + 1)::toDoubleArray,
            k.array((1 << 24) + 1)::toFloatArray,
            k.array(BigInteger.TWO.pow(63))::toLongArray,
            k.array(2)::toBooleanArray,
            k.complex(k.array(1f), 1)::toFloatArray,
            k.array(Float.POSITIVE_INFINITY)::toBigIntegerArray);
    assertThat(reads)
        .allSatisfy(
            read ->
                assertThatThrownBy(read::run)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("cast first"));
  }

  @Test
  void rawBytesMoveInRangesAndStreams() {
    Tensor x =
        k.fromBytes(
            new ByteArrayInputStream(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9}),
            DType.INT32,
            Shape.of(2));
    ByteBuffer middle = ByteBuffer.allocate(3);
    x.readBytes(3, middle);
    assertThat(middle.array()).containsExactly(4, 5, 6);
    assertThatThrownBy(() -> x.readBytes(6, middle.clear())).hasMessageContaining("outside");
    assertThatThrownBy(
            () -> k.fromBytes(new ByteArrayInputStream(new byte[3]), DType.INT32, Shape.of(2)))
        .hasMessageContaining("ended after 3");
    assertThat(k.memory().liveBytes()).isEqualTo(8);
    assertThat(k.fromBytes(new byte[] {0, 2}, DType.BOOL, Shape.of(2)).toBytes())
        .containsExactly(0, 1);
  }
}
