package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/** Handles, scopes and the accounting of memory. */
final class LifetimeChecks {
  private static final int COLLECTIONS = 200;

  private LifetimeChecks() {}

  static List<Check> all() {
    return List.of(
        Check.of("lifetimes/any-order-of-closing", "LIFE-1", LifetimeChecks::anyOrderOfClosing),
        Check.of(
            "lifetimes/use-after-close", "LIFE-2", subject -> useAfterClose(subject.backend())),
        Check.of(
            "lifetimes/closing-the-backend", "LIFE-2 LIFE-3", LifetimeChecks::closingTheBackend),
        Check.of("lifetimes/forgotten-tensors", "LIFE-4", LifetimeChecks::forgottenTensors),
        Check.of(
            "lifetimes/scope-left-by-exception",
            "SCOPE-1",
            subject -> scopeLeftByException(subject.backend())),
        Check.of("lifetimes/nested-scopes", "SCOPE-2", subject -> nestedScopes(subject.backend())),
        Check.of("lifetimes/memory", "MEMORY-1", LifetimeChecks::memory));
  }

  /** Makes, views and closes tensors at random; whatever is open must keep its values. */
  private static void anyOrderOfClosing(Subject subject) {
    Backend k = subject.backend();
    int before = subject.engine().liveStorages();
    SplittableRandom random = new SplittableRandom(1);
    List<Map.Entry<Tensor, byte[]>> open = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      int action = open.isEmpty() ? 0 : random.nextInt(6);
      if (action == 0) {
        byte[] bytes = new byte[64];
        random.nextBytes(bytes);
        open.add(Map.entry(k.fromBytes(bytes, DType.INT32, Shape.of(16)), bytes));
        continue;
      }
      int index = random.nextInt(open.size());
      Tensor x = open.get(index).getKey();
      byte[] bytes = open.get(index).getValue();
      assertArrayEquals(bytes, x.toBytes(), "an open tensor at step " + step);
      switch (action) {
        case 1 -> open.add(Map.entry(k.reshape(x, 2, -1), bytes));
        case 2 ->
            open.add(
                Map.entry(k.view(x, random.nextBoolean() ? DType.UINT8 : DType.FLOAT32), bytes));
        default -> open.remove(index).getKey().close();
      }
    }
    open.forEach(entry -> entry.getKey().close());
    assertEquals(before, subject.engine().liveStorages(), "live storages");
    assertEquals(
        0,
        subject.engine().strayReleases(),
        "storages released twice; does execute hand out one object for two results?");
  }

  private static void useAfterClose(Backend k) {
    Scope scope = k.scope();
    Tensor x = k.array(new int[] {1, 2});
    x.close();
    x.close();
    scope.close();
    scope.close();
    assertThrows(IllegalStateException.class, x::toIntArray);
    assertThrows(IllegalStateException.class, () -> k.reshape(x, 2, 1));
  }

  private static void closingTheBackend(Subject subject) {
    Subject other = subject.another();
    Tensor x;
    try (other) {
      x = other.backend().view(other.backend().array(new int[] {1, 2}), DType.UINT8);
    }
    other.close();
    assertEquals(0, other.engine().liveStorages(), "live storages");
    assertEquals(1, other.engine().closes(), "calls of Engine.close");
    assertThrows(IllegalStateException.class, x::toBytes);
    assertThrows(IllegalStateException.class, () -> other.backend().array(1));
    assertArrayEquals(
        new long[] {3},
        subject.backend().cast(subject.backend().array(3), DType.INT64).toLongArray(),
        "another engine must go on working");
  }

  private static void forgottenTensors(Subject subject) {
    try (Subject other = subject.another()) {
      IntStream.range(0, 10).forEach(i -> other.backend().array(new int[] {i}));
      for (int i = 0; i < COLLECTIONS && other.engine().liveStorages() > 0; i++) {
        System.gc();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      }
      assertEquals(0, other.engine().liveStorages(), "live storages");
    }
  }

  private static void scopeLeftByException(Backend k) {
    List<Tensor> made = new ArrayList<>();
    assertThrows(
        IllegalArgumentException.class,
        () -> {
          Scope scope = k.scope();
          try (scope) {
            k.devices().forEach(device -> made.add(k.on(device).array(new int[] {1, 2})));
            k.reshape(made.get(0), 3);
          }
        });
    assertTrue(
        made.stream().allMatch(Tensor::isClosed),
        "the scope must close the tensors of every device");
  }

  private static void nestedScopes(Backend k) {
    Tensor kept;
    Tensor keptTwice;
    Tensor keptByOuter;
    Tensor detached;
    try (Scope outer = k.scope()) {
      Tensor dropped;
      try (Scope inner = k.scope()) {
        dropped = k.array(1);
        kept = inner.keep(k.reshape(dropped, 1));
        keptTwice = outer.keep(inner.keep(k.array(2)));
        keptByOuter = outer.keep(k.array(3));
        detached = inner.detach(k.array(4));
      }
      assertTrue(dropped.isClosed(), "the inner scope must close its own");
      assertArrayEquals(new int[] {1}, kept.toIntArray());
    }
    assertTrue(kept.isClosed(), "the outer scope must close what the inner one kept");
    assertFalse(keptTwice.isClosed(), "what both kept must stay open");
    assertFalse(detached.isClosed(), "what was detached must outlive every scope");
    detached.close();
    assertFalse(
        keptByOuter.isClosed(), "what the outer scope kept from the inner one must stay open");
  }

  private static void memory(Subject subject) {
    try (Subject other = subject.another()) {
      Backend k = other.backend();
      Tensor x = k.array(new int[100]);
      Tensor view = k.reshape(x, 10, 10);
      assertEquals(2, k.memory().liveTensors());
      assertEquals(400, k.memory().liveBytes());
      k.memory().setLimit(600);
      assertThrows(MemoryLimitException.class, () -> k.array(new int[100]));
      x.close();
      view.close();
      assertArrayEquals(new int[100], k.array(new int[100]).toIntArray());
    }
  }
}
