package io.isomer;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a backend reports about itself. Start from {@link #of}, since later versions may add
 * components.
 *
 * @param name the backend's name
 * @param version its version, or that of the library under it
 * @param devices its devices, the default first
 * @param flushesSubnormals whether it may treat a float32, float64 or bfloat16 subnormal as zero
 * @param takesLongSums whether it is offered float sums of any length
 * @param maxTensorBytes the size of the largest tensor that it accepts
 * @param memoryLimit the initial value of {@link Memory#limit()}
 * @param details the settings in force, as text
 */
public record BackendInfo(
    String name,
    String version,
    List<String> devices,
    boolean flushesSubnormals,
    boolean takesLongSums,
    long maxTensorBytes,
    long memoryLimit,
    Map<String, String> details) {

  /** Copies the devices, of which there must be at least one, and the details. */
  public BackendInfo {
    if (devices.isEmpty()) {
      throw new IllegalArgumentException("backend " + name + " needs at least one device");
    }
    devices = List.copyOf(devices);
    details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
  }

  /**
   * A backend that keeps subnormals, and whose tensors each fit one Java byte array.
   *
   * @param devices at least one name such as {@code cpu:0}, the default first
   */
  public static BackendInfo of(String name, String version, List<String> devices) {
    return new BackendInfo(
        name, version, devices, false, false, Integer.MAX_VALUE - 15, Long.MAX_VALUE, Map.of());
  }

  /** Declares that casts and computations may read or produce subnormals as zero. */
  public BackendInfo withFlushedSubnormals() {
    return new BackendInfo(
        name, version, devices, true, takesLongSums, maxTensorBytes, memoryLimit, details);
  }

  /**
   * Declares that the engine keeps the specification's error bound in every float sum that it
   * supports, however long, as it does by summing pairwise or in a wider type. Without this, it is
   * not offered a sum, mean, cumulative sum, softmax or average pooling of more than 1,024 terms:
   * Isomer splits those into blocks.
   */
  public BackendInfo withLongSums() {
    return new BackendInfo(
        name, version, devices, flushesSubnormals, true, maxTensorBytes, memoryLimit, details);
  }

  /**
   * Sets the maximum size of one tensor. Isomer throws for a larger one without calling the engine.
   */
  public BackendInfo withMaxTensorBytes(long bytes) {
    return new BackendInfo(
        name, version, devices, flushesSubnormals, takesLongSums, bytes, memoryLimit, details);
  }

  /** Sets the initial value of {@link Memory#limit()}. */
  public BackendInfo withMemoryLimit(long bytes) {
    return new BackendInfo(
        name, version, devices, flushesSubnormals, takesLongSums, maxTensorBytes, bytes, details);
  }

  /** Adds a setting for {@code isomer backends} to show. */
  public BackendInfo withDetail(String key, String value) {
    Map<String, String> more = new LinkedHashMap<>(details);
    more.put(key, value);
    return new BackendInfo(
        name,
        version,
        devices,
        flushesSubnormals,
        takesLongSums,
        maxTensorBytes,
        memoryLimit,
        more);
  }

  @Override
  public String toString() {
    return name + " " + version + " " + devices;
  }
}
