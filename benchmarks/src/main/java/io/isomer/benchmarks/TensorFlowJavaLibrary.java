package io.isomer.benchmarks;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bytedeco.javacpp.Pointer;
import org.tensorflow.EagerSession;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TBfloat16;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TFloat64;
import org.tensorflow.types.TInt32;
import org.tensorflow.types.TUint8;

/** TensorFlow Java's typed API, in an eager session. */
final class TensorFlowJavaLibrary implements Library {
  private final EagerSession session = EagerSession.create();
  private final Ops tf = Ops.create(session);
  private final Field opHandle;
  private final Field outputHandles;
  private final Method detach;

  TensorFlowJavaLibrary() throws ReflectiveOperationException {
    // It frees results only on garbage collection, which would leave that cost out of the timing.
    Class<?> operation = Class.forName("org.tensorflow.EagerOperation");
    opHandle = operation.getDeclaredField("opHandle");
    outputHandles = operation.getDeclaredField("outputHandles");
    detach = EagerSession.class.getDeclaredMethod("detach", Pointer[].class);
    AccessibleObject.setAccessible(new AccessibleObject[] {opHandle, outputHandles, detach}, true);
  }

  @Override
  public boolean offers(Work work) {
    return true;
  }

  @Override
  public Supplier<Object> prepare(Work work, int size, Consumer<AutoCloseable> cleanup) {
    float[] values = Work.values(size);
    Function<long[], Operand<TFloat32>> input =
        dims -> {
          Operand<TFloat32> operand =
              tf.constant(Shape.of(dims), DataBuffers.of(Work.values(dims)));
          cleanup.accept(() -> release(operand));
          return operand;
        };
    if (work == Work.UPLOAD) {
      return () -> {
        try (TFloat32 tensor =
            TFloat32.tensorOf(Shape.of(size), DataBuffers.of(values, true, false))) {
          return tensor.dataType();
        }
      };
    }
    if (work == Work.DOWNLOAD) {
      TFloat32 tensor = TFloat32.tensorOf(Shape.of(size), DataBuffers.of(values));
      cleanup.accept(tensor);
      return () -> {
        float[] copy = new float[size];
        tensor.copyTo(DataBuffers.of(copy, false, false));
        return copy;
      };
    }
    Supplier<Operand<?>> call = call(work, size, input);
    return () -> release(call.get());
  }

  private Supplier<Operand<?>> call(
      Work work, int size, Function<long[], Operand<TFloat32>> input) {
    Operand<TFloat32> x =
        input.apply(
            switch (work) {
              case MATMUL -> new long[] {Work.SIDE, Work.SIDE};
              case SOFTMAX -> new long[] {size / Work.SIDE, Work.SIDE};
              case CONV -> Work.IMAGES;
              case DIGITS -> new long[] {size, 8, 8, 1};
              default -> new long[] {size};
            });
    Operand<TFloat32> y =
        input.apply(work == Work.CONV ? Work.FILTERS : new long[] {work == Work.ADD ? size : 1});
    Operand<TInt32> shape = tf.constant(new int[] {4, size / 4});
    Operand<TInt32> length = tf.constant(new int[] {size});
    Operand<TInt32> zero = tf.constant(0);
    Operand<TInt32> one = tf.constant(1);
    Operand<TInt32> limit = tf.constant(size);
    Operand<TFloat32> seven = tf.constant(7f);
    return switch (work) {
      case VIEW -> () -> tf.bitcast(x, TInt32.class);
      case VIEW_BYTES -> () -> tf.bitcast(x, TUint8.class);
      case RESHAPE -> () -> tf.reshape(x, shape);
      case CAST_FLOAT64 -> () -> tf.dtypes.cast(x, TFloat64.class);
      case CAST_BFLOAT16 -> () -> tf.dtypes.cast(x, TBfloat16.class);
      case CAST_INT32 -> () -> tf.dtypes.cast(x, TInt32.class);
      case ZEROS_LIKE -> () -> tf.zerosLike(x);
      case FULL_LIKE -> () -> tf.fill(length, seven);
      case ADD -> () -> tf.math.add(x, y);
      case ARANGE -> () -> tf.range(zero, limit, one);
      case MATMUL -> () -> tf.linalg.matMul(x, x);
      case SUM -> () -> tf.sum(x, zero);
      case SOFTMAX -> () -> tf.nn.softmax(x);
      case CONV -> () -> tf.nn.conv2d(x, y, List.of(1L, 1L, 1L, 1L), "VALID");
      case DIGITS -> {
        TensorFlowJavaDigits digits = new TensorFlowJavaDigits(tf, size, this::release);
        digits.requireAgreement(x);
        yield () -> digits.predict(x);
      }
      case UPLOAD, DOWNLOAD, START -> throw new IllegalArgumentException(work.name());
    };
  }

  private Object release(Operand<?> operand) {
    try {
      Pointer handle = ((Pointer[]) outputHandles.get(operand.op()))[0];
      detach.invoke(session, (Object) new Pointer[] {handle, (Pointer) opHandle.get(operand.op())});
      if (!handle.isNull()) {
        throw new IllegalStateException("a result was not freed");
      }
      return handle;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
