package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
import java.util.ArrayList;
import java.util.List;

/** Bindings, placement, and moves between devices and between backends. */
final class DeviceChecks {
  private DeviceChecks() {}

  static List<Check> all() {
    List<Check> checks = new ArrayList<>();
    checks.add(
        Check.of("devices/bindings", "DEVICE-1 DEVICE-2", subject -> bindings(subject.backend())));
    checks.add(Check.of("devices/mixing", "DEVICE-3", DeviceChecks::mixing));
    for (DType dtype : DType.values()) {
      checks.add(
          Check.of("devices/move-" + dtype, "DEVICE-3", subject -> move(subject.backend(), dtype)));
    }
    return checks;
  }

  private static void bindings(Backend k) {
    assertThrows(IllegalArgumentException.class, () -> k.on("gpu:9999"));
    for (String device : k.devices()) {
      Backend bound = k.on(device);
      Tensor x = bound.array(new int[] {1, 2});
      bound.close();
      assertEquals(device, x.device());
      Tensor result = k.cast(x, DType.FLOAT32);
      assertEquals(device, result.device());
      assertArrayEquals(new float[] {1, 2}, result.toFloatArray());
    }
  }

  private static void mixing(Subject subject) {
    Backend k = subject.backend();
    Tensor here = k.array(new int[] {1, 2});
    try (Subject other = subject.another()) {
      List<Backend> elsewhere = new ArrayList<>(List.of(other.backend()));
      k.devices().stream()
          .filter(device -> !device.equals(k.device()))
          .forEach(device -> elsewhere.add(k.on(device)));
      for (Backend place : elsewhere) {
        Tensor there = place.array(here);
        assertThrows(IllegalArgumentException.class, () -> k.add(here, there));
        assertArrayEquals(new int[] {1, 2}, k.array(there).toIntArray());
      }
    }
  }

  private static void move(Backend k, DType dtype) {
    HostTensor sample = new Draw(dtype.toString().hashCode()).tensor(dtype, 3, 67);
    for (String device : k.devices()) {
      Tensor moved = k.on(device).array(sample.upload(k));
      assertEquals(device, moved.device());
      assertEquals(sample, HostTensor.download(moved), "on " + device);
      assertEquals(sample, HostTensor.download(k.array(moved)), "back from " + device);
    }
  }
}
