package io.isomer.benchmarks;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.convolutional.Conv2d;
import java.util.EnumSet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** DJL on PyTorch. */
final class DjlLibrary implements Library {
  private final NDManager manager = startOffline();

  static NDManager startOffline() {
    if (!Boolean.getBoolean("ai.djl.offline")
        || !"true".equals(System.getenv("DJL_OFFLINE"))
        || !"true".equals(System.getenv("OPT_OUT_TRACKING"))) {
      throw new IllegalStateException(
          "DJL calls a cloud metadata address unless it is started offline");
    }
    return NDManager.newBaseManager("PyTorch");
  }

  /** It has no view, and bfloat16 aborts the JVM. */
  @Override
  public boolean offers(Work work) {
    return !EnumSet.of(Work.VIEW, Work.VIEW_BYTES, Work.CAST_BFLOAT16, Work.DIGITS).contains(work);
  }

  @Override
  public Supplier<Object> prepare(Work work, int size, Consumer<AutoCloseable> cleanup) {
    NDManager inputs = manager.newSubManager();
    cleanup.accept(inputs);
    float[] values = Work.values(size);
    // PyTorch's own layout is channels first.
    long[] dims =
        switch (work) {
          case MATMUL -> new long[] {Work.SIDE, Work.SIDE};
          case SOFTMAX -> new long[] {size / Work.SIDE, Work.SIDE};
          case CONV -> new long[] {Work.IMAGES[0], Work.IMAGES[3], Work.IMAGES[1], Work.IMAGES[2]};
          default -> new long[] {size};
        };
    long[] otherDims =
        work == Work.CONV
            ? new long[] {Work.FILTERS[3], Work.FILTERS[2], Work.FILTERS[0], Work.FILTERS[1]}
            : dims;
    NDArray x = inputs.create(Work.values(dims), new Shape(dims));
    NDArray y = inputs.create(Work.values(otherDims), new Shape(otherDims));
    if (work == Work.DOWNLOAD) {
      return x::toFloatArray;
    }
    Shape shape = new Shape(4, size / 4);
    Supplier<NDArray> call =
        switch (work) {
          case RESHAPE -> () -> x.reshape(shape);
          case CAST_FLOAT64 -> () -> x.toType(DataType.FLOAT64, false);
          case CAST_INT32 -> () -> x.toType(DataType.INT32, false);
          case ZEROS_LIKE -> x::zerosLike;
          case FULL_LIKE -> () -> inputs.full(x.getShape(), 7f);
          case ADD -> () -> x.add(y);
          case ARANGE -> () -> inputs.arange(size);
          case UPLOAD -> () -> inputs.create(values);
          case MATMUL -> () -> x.matMul(x);
          case SUM -> x::sum;
          case SOFTMAX -> () -> x.softmax(-1);
          default -> () -> Conv2d.conv2d(x, y).singletonOrThrow();
        };
    return () -> {
      try (NDArray result = call.get()) {
        return result;
      }
    };
  }
}
