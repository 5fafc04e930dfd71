package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.examples.DigitsData;
import io.isomer.keras.Model;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.tensorflow.ndarray.Shape;

/** Either backend, through the public API. */
final class IsomerLibrary implements Library {
  private final Backend k;

  IsomerLibrary(Backend k) {
    this.k = k;
  }

  @Override
  public boolean offers(Work work) {
    return true;
  }

  @Override
  public Supplier<Object> prepare(Work work, int size, Consumer<AutoCloseable> cleanup) {
    cleanup.accept(k.scope());
    float[] values = Work.values(size);
    Tensor x = k.array(values);
    if (work == Work.DOWNLOAD) {
      return x::toFloatArray;
    }
    Supplier<Tensor> call = work == Work.UPLOAD ? () -> k.array(values) : call(work, size, x);
    return () -> {
      try (Tensor result = call.get()) {
        return result.dtype();
      }
    };
  }

  private Supplier<Tensor> call(Work work, int size, Tensor x) {
    return switch (work) {
      case VIEW -> () -> k.view(x, DType.INT32);
      case VIEW_BYTES -> () -> k.view(x, DType.UINT8);
      case RESHAPE -> () -> k.reshape(x, 4, size / 4);
      case CAST_FLOAT64 -> () -> k.cast(x, DType.FLOAT64);
      case CAST_BFLOAT16 -> () -> k.cast(x, DType.BFLOAT16);
      case CAST_INT32 -> () -> k.cast(x, DType.INT32);
      case ZEROS_LIKE -> () -> k.zerosLike(x);
      case FULL_LIKE -> () -> k.fullLike(x, 7);
      case ARANGE -> () -> k.arange(size);
      case SUM -> () -> k.sum(x);
      case ADD -> with(input(size), y -> k.add(x, y));
      case SOFTMAX -> with(k.reshape(x, -1, Work.SIDE), k::softmax);
      case MATMUL -> with(input(Work.SIDE, Work.SIDE), square -> k.matmul(square, square));
      case CONV -> {
        Tensor images = input(Work.IMAGES);
        yield with(input(Work.FILTERS), filters -> k.conv(images, filters));
      }
      case DIGITS -> {
        Model model = DigitsData.model(k);
        yield with(
            input(size, 8, 8, 1),
            images -> {
              try (Scope scope = k.scope()) {
                return scope.keep(model.call(List.of(images)).get(0));
              }
            });
      }
      case UPLOAD, DOWNLOAD, START -> throw new IllegalArgumentException(work.name());
    };
  }

  private Tensor input(long... dims) {
    return k.array(Work.values(dims), Shape.of(dims));
  }

  private static Supplier<Tensor> with(Tensor input, UnaryOperator<Tensor> call) {
    return () -> call.apply(input);
  }
}
