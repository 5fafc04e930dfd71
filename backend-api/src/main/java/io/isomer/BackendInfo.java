package io.isomer;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a backend says about itself. Immutable: each {@code with} method returns a copy. */
public final class BackendInfo {
  private final String name;
  private final String version;
  private final List<String> devices;
  private final boolean flushesSubnormals;
  private final boolean takesLongSums;
  private final long maxTensorBytes;
  private final long memoryLimit;
  private final Map<String, String> details;

  private BackendInfo(
      String name,
      String version,
      List<String> devices,
      boolean flushesSubnormals,
      boolean takesLongSums,
      long maxTensorBytes,
      long memoryLimit,
      Map<String, String> details) {
    this.name = name;
    this.version = version;
    this.devices = devices;
    this.flushesSubnormals = flushesSubnormals;
    this.takesLongSums = takesLongSums;
    this.maxTensorBytes = maxTensorBytes;
    this.memoryLimit = memoryLimit;
    this.details = details;
  }

  /**
   * A backend that keeps subnormals, and whose tensors each fit one Java byte array.
   *
   * @param devices at least one name such as {@code cpu:0}, the default first
   */
  public static BackendInfo of(String name, String version, List<String> devices) {
    if (devices.isEmpty()) {
      throw new IllegalArgumentException("backend " + name + " needs at least one device");
    }
    return new BackendInfo(
        name,
        version,
        List.copyOf(devices),
        false,
        false,
        Integer.MAX_VALUE - 15,
        Long.MAX_VALUE,
        Map.of());
  }

  /** Declares that casts and computations may read or produce subnormals as zero. */
  public BackendInfo withFlushedSubnormals() {
    return new BackendInfo(
        name, version, devices, true, takesLongSums, maxTensorBytes, memoryLimit, details);
  }

  /**
   * Declares that the engine keeps the specification's bound in every float sum that it supports,
   * however long, as it does by summing pairwise or in a wider type. Without this, it is not
   * offered a sum, mean, running sum, softmax or average pooling of more than 1,024 terms: Isomer
   * splits those into blocks.
   */
  public BackendInfo withLongSums() {
    return new BackendInfo(
        name, version, devices, flushesSubnormals, true, maxTensorBytes, memoryLimit, details);
  }

  /** Sets the size past which a tensor is refused before the engine hears of it. */
  public BackendInfo withMaxTensorBytes(long bytes) {
    return new BackendInfo(
        name, version, devices, flushesSubnormals, takesLongSums, bytes, memoryLimit, details);
  }

  /** Sets the first value of {@link Memory#limit()}. */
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
        Collections.unmodifiableMap(more));
  }

  /** The backend's name. */
  public String name() {
    return name;
  }

  /** Its version, or that of the library under it. */
  public String version() {
    return version;
  }

  /** Its devices, the default first. */
  public List<String> devices() {
    return devices;
  }

  /** Whether it may take a float32, float64 or bfloat16 subnormal as zero. */
  public boolean flushesSubnormals() {
    return flushesSubnormals;
  }

  /** Whether it is offered float sums of any length. */
  public boolean takesLongSums() {
    return takesLongSums;
  }

  /** The size of the largest tensor that it takes. */
  public long maxTensorBytes() {
    return maxTensorBytes;
  }

  /** The first value of {@link Memory#limit()}. */
  public long memoryLimit() {
    return memoryLimit;
  }

  /** The settings in force, in words. */
  public Map<String, String> details() {
    return details;
  }

  @Override
  public String toString() {
    return name + " " + version + " " + devices;
  }
}
