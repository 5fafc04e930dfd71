package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Named {@link HostTensor}s in a fixed order, such as a model's weights. Immutable. */
public final class HostTensors implements Serializable {
  private static final long serialVersionUID = 1;

  // Arrays, as Kryo cannot rebuild the JDK's unmodifiable collections.
  private final String[] names;
  private final HostTensor[] values;

  private HostTensors(Map<String, HostTensor> tensors) {
    names = tensors.keySet().toArray(String[]::new);
    values = tensors.values().toArray(HostTensor[]::new);
  }

  /** Copies the tensors' values, in the map's order. */
  public static HostTensors of(Map<String, Tensor> tensors) {
    return new HostTensors(Maps.mapValues(tensors, (name, tensor) -> HostTensor.of(tensor)));
  }

  /** Copies the values to a backend, in a new map. The tensors join the current scope. */
  public Map<String, Tensor> toTensors(Backend backend) {
    return Maps.mapValues(asMap(), (name, value) -> value.toTensor(backend));
  }

  /** The values by name, in a map that cannot be changed. */
  public Map<String, HostTensor> asMap() {
    return Collections.unmodifiableMap(Maps.zip(List.of(names), List.of(values)));
  }

  /** Whether the other has the same names with equal values, in any order. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostTensors that && asMap().equals(that.asMap());
  }

  @Override
  public int hashCode() {
    return asMap().hashCode();
  }

  @Override
  public String toString() {
    return asMap().toString();
  }
}
