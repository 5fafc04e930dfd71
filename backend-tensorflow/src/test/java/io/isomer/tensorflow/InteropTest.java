package io.isomer.tensorflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tensorflow.ndarray.NdArrays;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.ndarray.index.Indices;
import org.tensorflow.types.TFloat16;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TString;
import org.tensorflow.types.TUint16;
import org.tensorflow.types.TUint8;
import org.tensorflow.types.family.TType;

class InteropTest {
  private static Backend k;

  @BeforeAll
  static void load() {
    k = Backends.load("tensorflow");
  }

  @AfterAll
  static void close() {
    k.close();
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "BOOL",
        "UINT8",
        "UINT16",
        "INT32",
        "INT64",
        "FLOAT16",
        "BFLOAT16",
        "FLOAT32",
        "FLOAT64"
      })
  void everyBitSurvivesTheRoundTrip(DType dtype) {
    for (Shape shape : List.of(Shape.scalar(), Shape.of(0, 2), Shape.of(3, 100_000))) {
      byte[] bytes = new byte[(int) shape.size() * dtype.itemSize()];
      new Random(1).nextBytes(bytes);
      try (Scope scope = k.scope();
          TType theirs = TensorFlowInterop.toTensorFlow(k.fromBytes(bytes, dtype, shape))) {
        Tensor back = TensorFlowInterop.fromTensorFlow(k, theirs);
        assertThat(back.dtype()).isEqualTo(dtype);
        assertThat(back.shape()).isEqualTo(shape);
        assertThat(back.toBytes()).isEqualTo(k.fromBytes(bytes, dtype, shape).toBytes());
      }
    }
  }

  @Test
  void stringsSurviveTheRoundTrip() {
    String[] texts = {"", "a\0b", "é😀".repeat(30)};
    try (TType theirs = TensorFlowInterop.toTensorFlow(k.array(texts))) {
      assertThat(((TString) theirs).getObject(2)).isEqualTo(texts[2]);
      assertThat(TensorFlowInterop.fromTensorFlow(k, theirs).toStringArray()).isEqualTo(texts);
    }
  }

  @Test
  void arrayKnowsWhatATensorFlowTensorHolds() {
    try (TUint8 bytes = TUint8.vectorOf((byte) 200);
        TFloat16 halves = TFloat16.vectorOf(1.5f)) {
      assertThat(k.array(bytes).dtype()).isEqualTo(DType.UINT8);
      assertThat(k.array(bytes, DType.FLOAT32).toFloatArray()).containsExactly(200);
      assertThat(k.array(halves).dtype()).isEqualTo(DType.FLOAT16);
      assertThat(k.array(halves).toFloatArray()).containsExactly(1.5f);
    }
  }

  @Test
  void aSliceOfAnUnsignedTensorIsUnsigned() {
    Tensor values = k.array(new int[][] {{1, 200}, {40_000, 255}});
    try (TUint8 bytes = (TUint8) TensorFlowInterop.toTensorFlow(values.cast(DType.UINT8));
        TUint16 shorts = (TUint16) TensorFlowInterop.toTensorFlow(values.cast(DType.UINT16))) {
      assertThat(k.array(bytes.get(0)).toIntArray()).containsExactly(1, 200);
      assertThat(k.array(bytes.slice(Indices.all(), Indices.at(1)), DType.FLOAT32).toFloatArray())
          .containsExactly(200, 255);
      assertThat(k.array(shorts.get(1)).toIntArray()).containsExactly(40_000, 255);
    }
    ByteBuffer direct = ByteBuffer.allocateDirect(1).put(0, (byte) -56);
    assertThat(k.array(NdArrays.wrap(Shape.of(1), DataBuffers.of(direct))).toInt()).isEqualTo(-56);
    assertThat(k.array(NdArrays.vectorOf((byte) -56)).toInt()).isEqualTo(-56);
    assertThat(k.array(NdArrays.vectorOf((short) -56)).toInt()).isEqualTo(-56);
  }

  @Test
  void aClosedTensorOrAMissingDtypeIsAClearError() {
    TFloat32 closed = TFloat32.vectorOf(1);
    closed.close();
    assertThatThrownBy(() -> TensorFlowInterop.fromTensorFlow(k, closed))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> k.array(closed))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
    assertThatThrownBy(() -> TensorFlowInterop.toTensorFlow(k.array((byte) 1)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("has no int8");
  }

  @Test
  void aStringThatIsNotUtf8IsRejected() {
    try (Backend backend = Backends.load("reference");
        TString bytes =
            TString.tensorOf(
                StandardCharsets.ISO_8859_1, NdArrays.vectorOfObjects("a", "\u00ff"))) {
      assertThatThrownBy(() -> TensorFlowInterop.fromTensorFlow(backend, bytes))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("index [1] is not UTF-8");
      assertThatThrownBy(() -> backend.array(bytes)).hasMessageContaining("not UTF-8");
    }
  }
}
