package io.isomer.benchmarks;

import static org.tensorflow.internal.c_api.global.tensorflow.TFE_DeleteTensorHandle;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_Execute;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewContext;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewContextOptions;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewOp;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewTensorHandle;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpAddInput;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpReset;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrIntList;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrString;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrType;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_AllocateTensor;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DOUBLE;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteTensor;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_FLOAT;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_GetCode;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_INT32;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_Message;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_NewStatus;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TensorData;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_UINT8;

import io.isomer.tensorflow.internal.capi.NativeLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bytedeco.javacpp.BytePointer;
import org.tensorflow.internal.c_api.TFE_Op;
import org.tensorflow.internal.c_api.TFE_TensorHandle;
import org.tensorflow.internal.c_api.TF_Status;
import org.tensorflow.internal.c_api.TF_Tensor;

/**
 * TensorFlow's C API with nothing on top, under Isomer's settings. It is as lean as it can be: one
 * operation and one status are reused, and names and shapes are made beforehand.
 */
final class BareLibrary implements Library {
  private final TF_Status status;
  private final TFE_Op op;
  private final BytePointer device;
  private final int[] outputs = new int[1];

  BareLibrary() {
    NativeLibrary.load();
    status = TF_NewStatus();
    op = TFE_NewOp(TFE_NewContext(TFE_NewContextOptions(), status), "Identity", status);
    device = new BytePointer("/job:localhost/replica:0/task:0/device:CPU:0");
  }

  @Override
  public boolean offers(Work work) {
    return EnumSet.of(
            Work.VIEW,
            Work.VIEW_BYTES,
            Work.RESHAPE,
            Work.CAST_FLOAT64,
            Work.ADD,
            Work.MATMUL,
            Work.SUM,
            Work.SOFTMAX,
            Work.CONV)
        .contains(work);
  }

  @Override
  public Supplier<Object> prepare(Work work, int size, Consumer<AutoCloseable> cleanup) {
    Function<long[], TFE_TensorHandle> input =
        dims -> {
          TFE_TensorHandle handle =
              upload(TF_FLOAT, dims, bytes -> bytes.asFloatBuffer().put(Work.values(dims)));
          cleanup.accept(() -> TFE_DeleteTensorHandle(handle));
          return handle;
        };
    TFE_TensorHandle x =
        input.apply(
            switch (work) {
              case MATMUL -> new long[] {Work.SIDE, Work.SIDE};
              case SOFTMAX -> new long[] {size / Work.SIDE, Work.SIDE};
              case CONV -> Work.IMAGES;
              default -> new long[] {size};
            });
    Supplier<TFE_TensorHandle> call =
        switch (work) {
          case VIEW -> kernel("Bitcast", type("type", TF_INT32), x);
          case VIEW_BYTES -> reshaped(kernel("Bitcast", type("type", TF_UINT8), x), ints(4 * size));
          case RESHAPE -> kernel("Reshape", () -> {}, x, ints(4, size / 4));
          case CAST_FLOAT64 -> kernel("Cast", type("DstT", TF_DOUBLE), x);
          case ADD -> kernel("AddV2", () -> {}, x, input.apply(new long[] {size}));
          case MATMUL -> kernel("MatMul", () -> {}, x, x);
          case SUM -> kernel("Sum", () -> {}, x, ints(0));
          case SOFTMAX -> kernel("Softmax", () -> {}, x);
          default ->
              kernel(
                  "Conv2D",
                  () -> {
                    TFE_OpSetAttrIntList(op, "strides", new long[] {1, 1, 1, 1}, 4);
                    TFE_OpSetAttrString(op, "padding", new BytePointer("VALID"), 5);
                  },
                  x,
                  input.apply(Work.FILTERS));
        };
    return () -> {
      TFE_TensorHandle result = call.get();
      TFE_DeleteTensorHandle(result);
      return result;
    };
  }

  private Runnable type(String attribute, int code) {
    BytePointer name = new BytePointer(attribute);
    return () -> TFE_OpSetAttrType(op, name, code);
  }

  private Supplier<TFE_TensorHandle> kernel(
      String kernel, Runnable attributes, TFE_TensorHandle... inputs) {
    BytePointer name = new BytePointer(kernel);
    return () -> execute(name, attributes, inputs);
  }

  private Supplier<TFE_TensorHandle> reshaped(
      Supplier<TFE_TensorHandle> first, TFE_TensorHandle shape) {
    BytePointer name = new BytePointer("Reshape");
    return () -> {
      TFE_TensorHandle between = first.get();
      TFE_TensorHandle result = execute(name, () -> {}, between, shape);
      TFE_DeleteTensorHandle(between);
      return result;
    };
  }

  private TFE_TensorHandle execute(
      BytePointer kernel, Runnable attributes, TFE_TensorHandle... inputs) {
    TFE_OpReset(op, kernel, device, status);
    for (TFE_TensorHandle input : inputs) {
      TFE_OpAddInput(op, input, status);
    }
    attributes.run();
    TFE_TensorHandle result = new TFE_TensorHandle();
    outputs[0] = 1;
    TFE_Execute(op, result, outputs, status);
    if (TF_GetCode(status) != 0) {
      throw new IllegalStateException(TF_Message(status).getString());
    }
    return result;
  }

  private TFE_TensorHandle ints(int... values) {
    return upload(TF_INT32, new long[] {values.length}, bytes -> bytes.asIntBuffer().put(values));
  }

  private TFE_TensorHandle upload(int type, long[] dims, Consumer<ByteBuffer> fill) {
    long length = Arrays.stream(dims).reduce(4, Math::multiplyExact);
    TF_Tensor tensor = TF_AllocateTensor(type, dims, dims.length, length);
    fill.accept(
        TF_TensorData(tensor).capacity(length).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN));
    TFE_TensorHandle handle = TFE_NewTensorHandle(tensor, status);
    TF_DeleteTensor(tensor);
    return handle;
  }
}
