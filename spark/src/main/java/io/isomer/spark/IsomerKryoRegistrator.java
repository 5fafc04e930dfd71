package io.isomer.spark;

import com.esotericsoftware.kryo.Kryo;
import io.isomer.DType;
import java.util.HashMap;
import java.util.List;
import org.apache.spark.serializer.KryoRegistrator;

/** For {@code spark.kryo.registrator}, where {@code spark.kryo.registrationRequired} is set. */
public final class IsomerKryoRegistrator implements KryoRegistrator {
  /** For Spark, which makes it by name. */
  public IsomerKryoRegistrator() {}

  @Override
  public void registerClasses(Kryo kryo) {
    List.of(
            DType.class,
            HostTensor.class,
            HostTensor[].class,
            HostTensors.class,
            Shipment.class,
            PackedModel.class,
            byte[][].class,
            Chunk.class,
            MeanGradient.class,
            HashMap.class)
        .forEach(kryo::register);
  }
}
