package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteStatus;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_GetCode;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_Message;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_NewStatus;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_SetStatus;

import io.isomer.MemoryLimitException;
import org.tensorflow.internal.c_api.TF_Status;

/** A TF_Status that turns into exceptions. One thread uses it at a time. */
final class Status implements AutoCloseable {
  private static final int INVALID_ARGUMENT = 3;
  private static final int RESOURCE_EXHAUSTED = 8;

  final TF_Status raw = TF_NewStatus();

  void check(String doing) {
    int code = TF_GetCode(raw);
    if (code == 0) {
      return;
    }
    String message = TF_Message(raw).getString();
    TF_SetStatus(raw, 0, "");
    if (code == RESOURCE_EXHAUSTED) {
      throw new MemoryLimitException("TensorFlow ran out of memory in " + doing + ": " + message);
    }
    throw new KernelException(
        "TensorFlow failed in " + doing + ": " + message, code == INVALID_ARGUMENT);
  }

  @Override
  public void close() {
    TF_DeleteStatus(raw);
  }
}
