package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.verifyNoInteractions;

import io.isomer.spi.Engine;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.tensorflow.ndarray.Shape;

/** An invalid call throws with its name and the cause, before the engine is called. */
class InvalidArgumentTest {
  private final Engine<Object> engine = MockEngine.create(new ArrayList<>());
  private final Backend k = Backends.of(engine);
  private final Tensor bytes = k.zeros(Shape.of(2, 3), DType.UINT8);
  private final Tensor floats = k.zeros(2, 3);
  private final Tensor pair = k.zeros(Shape.of(2), DType.INT8);
  private final Tensor text = k.array("a");
  private final Tensor eight = k.zeros(Shape.of(3), DType.FLOAT8_E5M2);
  private final Tensor image = k.zeros(1, 4, 4, 3);
  private final Tensor elsewhere = k.on("cpu:1").zeros(2, 3);

  private DynamicTest rejected(String start, String cause, Runnable call) {
    return DynamicTest.dynamicTest(
        start + ": " + cause,
        () -> {
          clearInvocations((Object) engine);
          long live = k.memory().liveTensors();
          assertThatThrownBy(call::run)
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageStartingWith(start + ": ")
              .hasMessageContaining(cause);
          verifyNoInteractions(engine);
          assertThat(k.memory().liveTensors()).isEqualTo(live);
        });
  }

  @TestFactory
  List<DynamicTest> core() {
    List<Object> endless = new ArrayList<>();
    endless.add(endless);
    List<?> huge = Collections.nCopies(1 << 30, Collections.nCopies(1 << 30, 1));
    return List.of(
        rejected(
            "view",
            "cannot read uint8[2, 3] as int32: the last dimension holds 3 bytes, not a multiple of 4",
            () -> k.view(bytes, DType.INT32)),
        rejected("view", "strings", () -> k.view(text, DType.UINT8)),
        rejected("cast", "cannot convert string to int8", () -> k.cast(text, DType.INT8)),
        rejected("cast", "dtype is null", () -> k.cast(bytes, null)),
        rejected("cast", "x is null", () -> k.cast(null, DType.INT8)),
        rejected("reshape", "6 elements are not 7", () -> k.reshape(bytes, 7)),
        rejected("reshape", "only one dimension", () -> k.reshape(bytes, -1, -1)),
        rejected("reshape", "overflows", () -> k.reshape(bytes, 1L << 62, 4, 0)),
        rejected(
            "reshape",
            "rank 65",
            () -> k.reshape(bytes, LongStream.range(0, 65).map(i -> i == 0 ? 6 : 1).toArray())),
        rejected("reshape", "unknown rank", () -> k.reshape(bytes, Shape.unknown())),
        rejected(
            "array",
            "a row of 2 at index [1], but found a row of 1",
            () -> k.array(new float[][] {{1, 2}, {3}})),
        rejected("array", "null, at index [1]", () -> k.array(new int[][] {{1}, null})),
        rejected("array", "mixed, at index [1]", () -> k.array(List.of("a", 1))),
        rejected(
            "array",
            "300 does not fit int8, at index [0, 1]",
            () -> k.array(List.of(List.of(1, 300)), DType.INT8)),
        rejected(
            "array",
            "does not fit int64",
            () -> k.array(new BigDecimal("1e999999999"), DType.INT64)),
        rejected("array", "rows differ in type", () -> k.array(List.of(new int[1], new float[1]))),
        rejected("array", "lone surrogate", () -> k.array(new String[] {"\ud800"})),
        rejected("array", "nested deeper", () -> k.array(endless)),
        rejected("array", "past the limit", () -> k.array(huge)),
        rejected("array", "3 elements are not 4", () -> k.array(new int[3], Shape.of(2, 2))),
        rejected("array", "java.lang.Object", () -> k.array(new Object())),
        rejected(
            "from_bytes",
            "needs 8 bytes, not 3",
            () -> k.fromBytes(new byte[3], DType.INT32, Shape.of(2))),
        rejected("arange", "step is zero", () -> k.arange(0, 5, 0)),
        rejected(
            "arange",
            "8000000000000000 bytes, past the limit",
            () -> k.arange(1_000_000_000_000_000L)),
        rejected("arange", "past every limit", () -> k.arange(0, 1e300)),
        rejected("arange", "255 does not fit int8", () -> k.arange(0, 256, 1, DType.INT8)),
        rejected("zeros", "shape is null", () -> k.zeros((long[]) null)),
        rejected(
            "array",
            "too large",
            () -> k.array(Collections.nCopies(1 << 20, Collections.nCopies(1 << 20, List.of())))),
        rejected("zeros", "negative", () -> k.zeros(-1)),
        rejected("full_like", "-1 does not fit uint8", () -> k.fullLike(bytes, -1)),
        rejected("full_like", "cannot broadcast", () -> k.fullLike(bytes, new float[2])),
        rejected("on", "no device \"gpu:0\"; it has [cpu:0, cpu:1]", () -> k.on("gpu:0")));
  }

  @TestFactory
  List<DynamicTest> compute() {
    Tensor foreign = Backends.of(MockEngine.create(new ArrayList<>())).zeros(2, 3);
    return List.of(
        rejected("add", "cannot broadcast", () -> k.add(floats, pair)),
        rejected("add", "300 does not fit uint8", () -> k.add(bytes, 300)),
        rejected("add", "cast it first", () -> k.add(eight, eight)),
        rejected(
            "add",
            "is on cpu:1 but the other operands are on cpu:0",
            () -> k.add(floats, elsewhere)),
        rejected("add", "another backend", () -> k.add(floats, foreign)),
        rejected("full_like", "fill_value is on cpu:1", () -> k.fullLike(floats, elsewhere)),
        rejected("clip", "999 does not fit", () -> k.clip(bytes, 0, 999)),
        rejected("power", "negative power -1", () -> k.power(pair, -1)),
        rejected("less", "string has no order", () -> k.less(text, text)),
        rejected("where", "cannot broadcast", () -> k.where(pair, bytes, floats)),
        rejected("left_shift", "must be integers", () -> k.leftShift(bytes, floats)),
        rejected("mean", "axis 2 is out of range", () -> k.mean(bytes, 2)),
        rejected("sum", "repeated", () -> k.sum(bytes, new int[] {1, -1}, false)),
        rejected("top_k", "k is 4", () -> k.topK(bytes, 4)),
        rejected(
            "concatenate", "differ outside axis 0", () -> k.concatenate(List.of(floats, pair))),
        rejected("split", "does not divide", () -> k.split(floats, 2, 1)),
        rejected("tile", "overflows", () -> k.tile(floats, Long.MAX_VALUE)),
        rejected("pad", "overflows", () -> k.pad(floats, new long[][] {{Long.MAX_VALUE, 0}})),
        rejected(
            "slice_update", "out of range", () -> k.sliceUpdate(floats, new long[] {1, 0}, bytes)),
        rejected("take", "must be integers", () -> k.take(bytes, floats)),
        rejected("matmul", "inner dimensions 3 and 2", () -> k.matmul(bytes, floats)),
        rejected(
            "layer_normalization",
            "gamma is int8[2]",
            () -> k.layerNormalization(bytes, pair, null)),
        rejected(
            "max_pool", "does not fit", () -> k.maxPool(image, PoolOptions.size(9).withStrides(1))),
        rejected("conv", "needs the rank", () -> k.conv(image, bytes)));
  }
}
