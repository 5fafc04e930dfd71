package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.FloatNdArray;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.StdArrays;
import org.tensorflow.ndarray.impl.sparse.FloatSparseNdArray;

/** The ways in and out that a case file cannot spell, and the wording of refusals. */
final class JavaDataChecks {
  private JavaDataChecks() {}

  static List<Check> all() {
    return List.of(
        Check.of("java/types", "LIT-1", subject -> javaTypes(subject.backend())),
        Check.of(
            "java/arrays-and-buffers", "ARRAY-4", subject -> arraysAndBuffers(subject.backend())),
        Check.of("java/reads", "READ-1", subject -> reads(subject.backend())),
        Check.of("java/lossy-reads", "READ-2", subject -> lossyReads(subject.backend())),
        Check.of("java/printing", "READ-4", subject -> printing(subject.backend())),
        Check.of("refusals/shape", "REFUSE-1", subject -> shapeRefusal(subject.backend())),
        Check.of(
            "refusals/index", "REFUSE-1 LAYOUT-10", subject -> indexRefusal(subject.backend())),
        Check.of("refusals/size", "TENSOR-6", JavaDataChecks::sizeRefusal));
  }

  private static void javaTypes(Backend k) {
    assertEquals(DType.INT8, k.array((byte) 1).dtype());
    assertEquals(DType.INT16, k.array((short) 1).dtype());
    assertEquals(DType.INT64, k.array(1L).dtype());
    assertEquals(DType.FLOAT32, k.array(1f).dtype());
    assertEquals(DType.FLOAT64, k.array(BigDecimal.ONE).dtype());
    assertEquals(DType.INT64, k.array(BigInteger.ONE).dtype());
    assertEquals(DType.INT16, k.array(List.of(true, (byte) 1, (short) 1)).dtype());
    assertEquals(DType.FLOAT32, k.array(List.of(1L, 1f)).dtype());
  }

  private static void arraysAndBuffers(Backend k) {
    float[][] nested = {{1, 0, 0}, {0, 0, 6}};
    float[] flat = {1, 0, 0, 0, 0, 6};
    Shape shape = Shape.of(2, 3);
    FloatNdArray dense = StdArrays.ndCopyOf(nested);
    for (Tensor x :
        List.of(
            k.array(nested),
            k.array(flat, shape),
            k.array(FloatBuffer.wrap(flat), shape),
            k.array(dense),
            k.array(FloatSparseNdArray.create(dense)))) {
      assertEquals(shape, x.shape());
      assertArrayEquals(flat, x.toFloatArray());
    }
    assertThrows(IllegalArgumentException.class, () -> k.array(flat, Shape.of(2, 2)));
  }

  private static void reads(Backend k) {
    Tensor unsigned = k.fromBytes(new byte[] {(byte) 200, 1}, DType.UINT8, Shape.of(2));
    assertArrayEquals(new int[] {200, 1}, unsigned.toIntArray());
    assertArrayEquals(new double[] {200, 1}, unsigned.toDoubleArray());
    assertEquals(List.of((short) 200, (short) 1), unsigned.toList());
    assertEquals(Short.valueOf((short) 200), unsigned.toNdArray().getObject(0));
    int[] copied = new int[2];
    unsigned.copyTo(IntBuffer.wrap(copied));
    assertArrayEquals(new int[] {200, 1}, copied);
    assertArrayEquals(
        new float[] {1.5f},
        k.fromBytes(new byte[] {(byte) 0xc0, 0x3f}, DType.BFLOAT16, Shape.of(1)).toFloatArray());
  }

  private static void lossyReads(Backend k) {
    assertThrows(IllegalArgumentException.class, k.array(200, DType.UINT8)::toByteArray);
    assertThrows(IllegalArgumentException.class, k.array(0.1)::toFloatArray);
    assertThrows(IllegalArgumentException.class, k.array(1.5f)::toIntArray);
    assertThrows(IllegalArgumentException.class, k.array(Long.MAX_VALUE)::toDoubleArray);
  }

  private static void printing(Backend k) {
    assertMentions(
        k.array(new int[][] {{1, 2}, {3, 4}}).toString(),
        "int32",
        "2, 2",
        k.device(),
        "[[1",
        "4]]");
    String large = k.array(IntStream.range(0, 5000).toArray()).toString();
    assertMentions(large, "...", "4999");
    assertTrue(large.length() < 500, "a large tensor must be abridged");
  }

  private static void shapeRefusal(Backend k) {
    Tensor x = k.array(new byte[2][3]);
    assertRefused("view: ", () -> k.view(x, DType.INT32), "int8[2, 3]", "int32");
    assertArrayEquals(new byte[6], k.view(x, DType.UINT8).toBytes());
  }

  private static void indexRefusal(Backend k) {
    Tensor x = k.array(new int[] {4, 5, 6});
    assertRefused("take: ", () -> k.take(x, k.array(new int[] {0, 77})), "77");
    assertArrayEquals(new int[] {6}, k.take(x, k.array(new int[] {2})).toIntArray());
  }

  private static void sizeRefusal(Subject subject) {
    Backend k = subject.backend();
    long before = subject.engine().allocations();
    assertRefused(
        "zeros: ",
        () -> k.zeros(Shape.of(k.info().maxTensorBytes() / Long.BYTES + 1), DType.INT64));
    assertEquals(before, subject.engine().allocations(), "allocations");
  }

  private static void assertRefused(String start, Runnable call, String... mentions) {
    String text =
        String.valueOf(assertThrows(IllegalArgumentException.class, call::run).getMessage());
    assertTrue(text.startsWith(start), () -> Text.quoted(text) + " must start with " + start);
    assertMentions(text, mentions);
  }

  private static void assertMentions(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> Text.quoted(text) + " must mention " + part);
    }
  }
}
