package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewTensorHandle;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_TensorHandleResolve;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_AllocateTensor;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteTensor;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_Dim;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_NumDims;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_SetShape;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TString_Copy;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TString_Dealloc;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TString_GetDataPointer;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TString_GetSize;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TString_Init;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TensorBitcastFrom;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TensorByteSize;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TensorData;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_TensorElementCount;

import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.spi.Engine;
import io.isomer.spi.TensorType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.tensorflow.internal.c_api.TFE_TensorHandle;
import org.tensorflow.internal.c_api.TF_TString;
import org.tensorflow.internal.c_api.TF_Tensor;

/** Moves data between Java and tensors in host memory. */
public final class HostTensors {
  /** A buffer cannot span 2 GiB, so memory is lent in windows. */
  private static final int WINDOW = 1 << 30;

  private static final int STRING_SLOT = 24;

  private final NativeStatus status;

  HostTensors(NativeStatus status) {
    this.status = status;
  }

  public NativeTensor upload(TensorType type, Engine.Source source) {
    long length = type.byteSize();
    TF_Tensor tensor = allocate(type, length);
    try {
      Pointer data = dataOf(tensor, type, length);
      for (long done = 0; done < length; done += WINDOW) {
        source.fill(done, NativeMemory.window(data, done, (int) Math.min(WINDOW, length - done)));
      }
      return handleOn(tensor, type.dtype());
    } finally {
      TF_DeleteTensor(tensor);
    }
  }

  public void download(NativeTensor source, long offset, long length, Engine.Sink sink) {
    TF_Tensor tensor = resolve(source);
    try {
      if (offset + length > TF_TensorByteSize(tensor)) {
        throw new IllegalStateException("TensorFlow returned a smaller tensor than was inferred");
      }
      Pointer data = TF_TensorData(tensor);
      for (long at = offset; at < offset + length; at += WINDOW) {
        sink.accept(
            at, NativeMemory.window(data, at, (int) Math.min(WINDOW, offset + length - at)));
      }
    } finally {
      TF_DeleteTensor(tensor);
    }
  }

  /**
   * TensorFlow never frees the text in a tensor that the C API allocated. So the strings are staged
   * in one, {@code copy} has a kernel copy them, and the staged text is freed here.
   */
  public NativeTensor uploadStrings(
      TensorType type, String[] values, UnaryOperator<NativeTensor> copy) {
    long length = (long) STRING_SLOT * values.length;
    TF_Tensor tensor = allocate(type, length);
    try {
      TF_TString slots = new TF_TString(dataOf(tensor, type, length));
      int staged = 0;
      try {
        BytePointer scratch = NativeMemory.copyOf(new byte[STRING_SLOT]);
        for (String value : values) {
          byte[] text = value.getBytes(StandardCharsets.UTF_8);
          scratch =
              text.length < scratch.capacity()
                  ? scratch.put(text, 0, text.length)
                  : NativeMemory.copyOf(text);
          TF_TString_Init(slots.position(staged++));
          TF_TString_Copy(slots, scratch, text.length);
        }
        try (NativeTensor handle = handleOn(tensor, DType.STRING)) {
          return copy.apply(handle);
        }
      } finally {
        for (int i = 0; i < staged; i++) {
          TF_TString_Dealloc(slots.position(i));
        }
      }
    } finally {
      TF_DeleteTensor(tensor);
    }
  }

  public String[] downloadStrings(NativeTensor source) {
    TF_Tensor tensor = resolve(source);
    try {
      TF_TString slots = new TF_TString(TF_TensorData(tensor));
      String[] values = new String[Math.toIntExact(TF_TensorElementCount(tensor))];
      for (int i = 0; i < values.length; i++) {
        byte[] text = new byte[Math.toIntExact(TF_TString_GetSize(slots.position(i)))];
        if (text.length > 0) {
          TF_TString_GetDataPointer(slots).get(text);
        }
        values[i] = new String(text, StandardCharsets.UTF_8);
      }
      return values;
    } finally {
      TF_DeleteTensor(tensor);
    }
  }

  /**
   * The same host memory as another dtype of that size. Unlike Bitcast, it takes bool and float8.
   */
  public NativeTensor reinterpret(NativeTensor source, DType dtype) {
    TF_Tensor from = resolve(source);
    TF_Tensor to = allocate(TensorType.of(dtype, 0), 0);
    try {
      long[] dims = new long[TF_NumDims(from)];
      Arrays.setAll(dims, axis -> TF_Dim(from, axis));
      TF_TensorBitcastFrom(from, TypeCodes.of(dtype), to, dims, dims.length, status.raw);
      status.check("a bitcast");
      return handleOn(to, dtype);
    } finally {
      TF_DeleteTensor(from);
      TF_DeleteTensor(to);
    }
  }

  /** The same host memory in another shape. TensorFlow would abort on one of another size. */
  public NativeTensor reshape(NativeTensor source, long[] dims) {
    TF_Tensor tensor = resolve(source);
    try {
      if (TF_TensorElementCount(tensor) != Arrays.stream(dims).reduce(1, Math::multiplyExact)) {
        throw new IllegalStateException("TensorFlow returned another size than was inferred");
      }
      TF_SetShape(tensor, dims, dims.length);
      return handleOn(tensor, source.dtype());
    } finally {
      TF_DeleteTensor(tensor);
    }
  }

  private static TF_Tensor allocate(TensorType type, long length) {
    TF_Tensor tensor =
        TF_AllocateTensor(TypeCodes.of(type.dtype()), type.dims(), type.rank(), length);
    if (tensor == null || tensor.isNull()) {
      throw noRoom(type);
    }
    return tensor;
  }

  /** An allocation that failed shows only as a null data pointer. */
  private static Pointer dataOf(TF_Tensor tensor, TensorType type, long length) {
    Pointer data = TF_TensorData(tensor);
    if (data == null && length > 0) {
      throw noRoom(type);
    }
    return data != null ? data : new Pointer();
  }

  private static MemoryLimitException noRoom(TensorType type) {
    return new MemoryLimitException("TensorFlow could not allocate " + type);
  }

  private NativeTensor handleOn(TF_Tensor tensor, DType dtype) {
    TFE_TensorHandle handle = TFE_NewTensorHandle(tensor, status.raw);
    status.check("making a handle");
    return new NativeTensor(handle, dtype);
  }

  private TF_Tensor resolve(NativeTensor source) {
    TF_Tensor tensor = TFE_TensorHandleResolve(source.raw(), status.raw);
    status.check("reading a tensor");
    return tensor;
  }
}
