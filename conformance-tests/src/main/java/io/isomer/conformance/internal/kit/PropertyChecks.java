package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.spi.TensorType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/** Properties of seeded random tensors of each dtype. */
final class PropertyChecks {
  private static final int SAMPLES = 25;
  private static final int SEVERAL_WINDOWS = 300_007;

  private PropertyChecks() {}

  static List<Check> all() {
    List<Check> checks = new ArrayList<>();
    for (DType dtype : DType.values()) {
      checks.add(property("round-trip", "READ-3 TENSOR-7", dtype, PropertyChecks::roundTrip));
      checks.add(property("moving", "TENSOR-7", dtype, PropertyChecks::moving));
      checks.add(property("sharing", "SHARE-1 LIFE-1", dtype, PropertyChecks::sharing));
      checks.add(property("immutability", "TENSOR-2", dtype, PropertyChecks::immutability));
    }
    return checks;
  }

  private static Check property(
      String topic, String rules, DType dtype, BiConsumer<Backend, HostTensor> property) {
    return Check.of(
        topic + "/" + dtype,
        rules,
        subject -> {
          Draw draw = new Draw((topic + dtype).hashCode());
          property.accept(
              subject.backend(),
              draw.tensor(dtype, dtype == DType.STRING ? 1000 : SEVERAL_WINDOWS));
          for (int i = 0; i < SAMPLES; i++) {
            property.accept(subject.backend(), draw.tensor(dtype, draw.shape()));
          }
        });
  }

  private static void roundTrip(Backend k, HostTensor sample) {
    Tensor x = sample.upload(k);
    assertEquals(sample, HostTensor.download(x), "read back");
    if (sample.dtype() == DType.STRING) {
      assertThrows(IllegalArgumentException.class, x::toBytes);
      return;
    }
    byte[] bytes = x.toBytes();
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    x.writeBytes(written);
    assertArrayEquals(bytes, written.toByteArray(), "writeBytes");
    assertEquals(
        sample,
        HostTensor.download(k.fromBytes(new ByteArrayInputStream(bytes), x.dtype(), x.shape())),
        "from a stream");
    int from = x.dtype().itemSize() * (sample.size() / 3);
    ByteBuffer range = ByteBuffer.allocate(x.dtype().itemSize() * (sample.size() / 2));
    x.readBytes(from, range);
    assertArrayEquals(
        Arrays.copyOfRange(bytes, from, from + range.capacity()),
        range.array(),
        "the bytes of " + sample.type() + " from " + from);
  }

  /** Each way of moving elements there and back keeps every bit. */
  private static void moving(Backend k, HostTensor sample) {
    int size = Math.min(sample.size(), 1000) / 2 * 2;
    HostTensor pairs = sample.gather(new long[] {size / 2, 2}, i -> i);
    Tensor x = pairs.upload(k);
    long[] dims = pairs.type().dims();
    Map<String, Tensor> moved = new LinkedHashMap<>();
    moved.put("transpose", k.transpose(k.transpose(x)));
    moved.put("flip", k.flip(k.flip(x)));
    moved.put("split and concatenate", k.concatenate(k.split(x, 2, 1), 1));
    moved.put("pad and slice", k.slice(k.pad(x, new long[][] {{1, 2}}), new long[] {1, 1}, dims));
    moved.put("tile and take", k.take(k.tile(x, 1, 2), k.array(new int[] {2, 1}), 1));
    moved.put("where", k.where(k.array(new boolean[] {true, false}), x, x.duplicate()));
    moved.forEach((name, result) -> assertEquals(pairs, HostTensor.download(result), name));
  }

  private static void sharing(Backend k, HostTensor sample) {
    Tensor x = sample.upload(k);
    Map<String, Tensor> views = new LinkedHashMap<>();
    views.put("reshape", k.reshape(x, sample.size()));
    views.put("squeeze", k.squeeze(x));
    views.put("duplicate", x.duplicate());
    views.put("cast", k.cast(x, x.dtype()));
    views.put("array", k.array(x));
    if (x.rank() < TensorType.MAX_RANK) {
      views.put("expand_dims", k.expandDims(x, 0));
    }
    if (x.dtype() != DType.STRING && x.dtype() != DType.BOOL) {
      views.put("view", k.view(k.view(k.reshape(x, sample.size()), DType.UINT8), x.dtype()));
    }
    views.forEach(
        (name, view) ->
            assertTrue(
                sample.size() == 0 || view.sharesStorageWith(x), name + " must share storage"));
    x.close();
    // Storage that was freed too early is likely to be handed out again here.
    sample.gather(sample.type().dims(), i -> 0).upload(k);
    views.forEach(
        (name, view) -> {
          assertEquals(
              sample.gather(view.shape().asArray(), i -> i),
              HostTensor.download(view),
              name + ", after its source was closed");
          view.close();
        });
  }

  private static void immutability(Backend k, HostTensor sample) {
    Tensor x;
    if (sample.dtype() == DType.STRING) {
      String[] source =
          IntStream.range(0, sample.size()).mapToObj(sample::string).toArray(String[]::new);
      x = k.array(source, Shape.of(sample.type().dims()));
      Arrays.fill(source, "overwritten source");
      Arrays.fill(x.toStringArray(), "overwritten copy");
    } else {
      byte[] source = HexFormat.of().parseHex(sample.hex());
      x = k.fromBytes(source, sample.dtype(), Shape.of(sample.type().dims()));
      Arrays.fill(source, (byte) 0x55);
      Arrays.fill(x.toBytes(), (byte) 0x33);
    }
    k.zerosLike(x).close();
    assertEquals(sample, HostTensor.download(x), "after its source and a copy were overwritten");
  }
}
