package io.isomer.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.Serializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tensorflow.ndarray.Shape;
import scala.reflect.ClassTag;

class HostTensorTest {
  @ParameterizedTest
  @EnumSource(DType.class)
  void everyBitTravels(DType dtype) {
    SparkConf strict =
        new SparkConf()
            .set("spark.kryo.registrationRequired", "true")
            .set("spark.kryo.registrator", IsomerKryoRegistrator.class.getName());
    try (Backend from = Backends.load("reference");
        Backend to = Backends.load("tensorflow")) {
      Tensor noise = noise(from, dtype);
      Map<String, Tensor> tensors = new LinkedHashMap<>();
      tensors.put("z", noise);
      tensors.put("scalar", noise.get(0, 0));
      tensors.put("empty", noise.get(":0"));
      HostTensors sent = HostTensors.of(tensors);
      for (Serializer serializer :
          List.of(
              new JavaSerializer(strict),
              new KryoSerializer(new SparkConf()),
              new KryoSerializer(strict))) {
        ClassTag<HostTensors> tag = ClassTag.apply(HostTensors.class);
        HostTensors received =
            serializer
                .newInstance()
                .deserialize(serializer.newInstance().serialize(sent, tag), tag);
        Map<String, Tensor> uploaded = received.toTensors(to);
        assertThat(uploaded.keySet()).containsExactly("z", "scalar", "empty");
        assertThat(HostTensors.of(uploaded)).isEqualTo(sent).hasSameHashCodeAs(sent);
        assertThat(contents(uploaded.get("z"))).isEqualTo(contents(noise));
      }
      assertThat(HostTensor.of(from.flip(noise))).isNotEqualTo(HostTensor.of(noise));
    }
  }

  private static Object contents(Tensor tensor) {
    return tensor.dtype() == DType.STRING ? tensor.toStringArray() : tensor.toBytes();
  }

  /** Random bits, among which are NaNs with payloads, and subnormals. */
  private static Tensor noise(Backend k, DType dtype) {
    if (dtype == DType.STRING) {
      return k.array(new String[][] {{"", "a\0b"}, {"é", "\uD83D\uDE00"}});
    }
    Shape shape = Shape.of(64, 128);
    byte[] bytes = new byte[(int) shape.size() * dtype.itemSize()];
    new Random(1).nextBytes(bytes);
    return dtype == DType.BOOL
        ? k.less(k.fromBytes(bytes, DType.INT8, shape), 0)
        : k.fromBytes(bytes, dtype, shape);
  }
}
