package io.isomer.reference.internal.storage;

import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.isomer.DType;
import org.junit.jupiter.api.Test;

class AllocatorTest {
  private final Allocator allocator = new Allocator(1 << 20);

  @Test
  void reusesMemoryThatIsLargeEnoughAndNotMuchLarger() {
    Store first = allocator.take(DType.FLOAT32, 6000);
    allocator.giveBack(first);
    assertNotSame(first, allocator.take(DType.FLOAT32, 7000));
    assertNotSame(first, allocator.take(DType.FLOAT32, 3000));
    assertSame(first, allocator.take(DType.FLOAT32, 4500));
    assertNotSame(first, allocator.take(DType.FLOAT32, 4500));
  }

  @Test
  void doesNotCollectMemoryFromElsewhere() {
    allocator.take(DType.FLOAT32, 4096);
    Store other = Store.allocate(DType.FLOAT32, 4096);
    allocator.giveBack(other);
    assertNotSame(other, allocator.take(DType.FLOAT32, 4096));
  }
}
