package io.isomer.benchmarks;

import java.util.function.Consumer;
import java.util.function.Supplier;

/** The floor for moving data: a copy between two arrays that exist already. */
final class ArraycopyLibrary implements Library {
  @Override
  public boolean offers(Work work) {
    return work == Work.UPLOAD;
  }

  @Override
  public Supplier<Object> prepare(Work work, int size, Consumer<AutoCloseable> cleanup) {
    float[] source = Work.values(size);
    float[] target = new float[size];
    return () -> {
      System.arraycopy(source, 0, target, 0, size);
      return target;
    };
  }
}
