package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteStatus;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_GetCode;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_Message;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_NewStatus;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_SetStatus;

import io.isomer.MemoryLimitException;
import java.util.stream.Stream;
import org.tensorflow.internal.c_api.TF_Status;

/** A TF_Status that turns into exceptions. One thread uses it at a time. */
final class NativeStatus implements AutoCloseable {
  private static final int INVALID_ARGUMENT = 3;
  private static final int RESOURCE_EXHAUSTED = 8;

  final TF_Status raw = TF_NewStatus();

  void check(String doing) {
    int code = TF_GetCode(raw);
    if (code == 0) {
      return;
    }
    String message = TF_Message(raw).getString();
    TF_SetStatus(raw, 0, NativeMemory.name(""));
    throw failure(code, doing, message);
  }

  static RuntimeException failure(int code, String doing, String message) {
    // A copy to a full GPU reports only that its target was not made.
    if (code == RESOURCE_EXHAUSTED || message.contains("Dst tensor is not initialized")) {
      return new MemoryLimitException("TensorFlow ran out of memory in " + doing + ": " + message);
    }
    return new KernelException(
        "TensorFlow failed in " + doing + ": " + message + advice(message),
        code == INVALID_ARGUMENT);
  }

  private static String advice(String message) {
    if (message.contains("JIT compilation failed")) {
      return " The GPU compiles this kernel at its first use, and needs CUDA's libdevice and ptxas: set XLA_FLAGS=--xla_gpu_cuda_data_dir= to the folder that holds nvvm/libdevice.";
    }
    return Stream.of("NO_BINARY_FOR_GPU", "INVALID_PTX", "no kernel image")
            .anyMatch(message::contains)
        ? " TensorFlow 2.18 has no kernels for cards newer than Hopper: use k.on(\"cpu:0\"), or an older card."
        : "";
  }

  @Override
  public void close() {
    TF_DeleteStatus(raw);
  }
}
