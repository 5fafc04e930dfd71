package io.isomer.benchmarks;

import java.util.EnumSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** ND4J on its native CPU backend. */
final class Nd4jLibrary implements Library {
  @Override
  public boolean offers(Work work) {
    return !EnumSet.of(Work.VIEW, Work.VIEW_BYTES, Work.CONV, Work.DIGITS).contains(work);
  }

  @Override
  public Supplier<Object> prepare(Work work, int size, Consumer<AutoCloseable> cleanup) {
    float[] values = Work.values(size);
    long[] dims =
        work == Work.MATMUL
            ? new long[] {Work.SIDE, Work.SIDE}
            : work == Work.SOFTMAX ? new long[] {size / Work.SIDE, Work.SIDE} : new long[] {size};
    INDArray x = Nd4j.create(Work.values(dims), dims, 'c');
    INDArray y = x.dup();
    cleanup.accept(x);
    cleanup.accept(y);
    if (work == Work.DOWNLOAD) {
      return () -> x.data().asFloat();
    }
    if (work == Work.RESHAPE) {
      // Closing a reshape would free the buffer that it shares.
      return () -> x.reshape(4, size / 4);
    }
    Supplier<INDArray> call =
        switch (work) {
          case CAST_FLOAT64 -> () -> x.castTo(DataType.DOUBLE);
          case CAST_BFLOAT16 -> () -> x.castTo(DataType.BFLOAT16);
          case CAST_INT32 -> () -> x.castTo(DataType.INT32);
          case ZEROS_LIKE -> () -> Nd4j.zerosLike(x);
          case FULL_LIKE -> () -> Nd4j.valueArrayOf(dims, 7, DataType.FLOAT);
          case ADD -> () -> x.add(y);
          case ARANGE -> () -> Nd4j.arange(size);
          case UPLOAD -> () -> Nd4j.createFromArray(values);
          case MATMUL -> () -> x.mmul(x);
          case SUM -> () -> x.sum();
          default -> () -> Nd4j.nn().softmax(x, -1);
        };
    return () -> {
      try (INDArray result = call.get()) {
        return result.dataType();
      }
    };
  }
}
