package io.isomer.internal.runtime;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.internal.gradients.Recorder;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/** Moves tensors between devices and backends. */
public final class Transfers {
  private Transfers() {}

  /** The type of a tensor of any backend. */
  public static TensorType typeOf(Tensor tensor) {
    return Handle.of(tensor, "x").type;
  }

  /** Brings a tensor of any backend and device to the frame's device. */
  public static Value fetch(Frame frame, Tensor tensor) {
    Handle handle = Handle.of(tensor, "x");
    if (handle.host == frame.host()) {
      return toDeviceOf(frame, frame.pin(handle));
    }
    Value copy =
        handle.host.enter(
            handle.storage.device,
            frame.call(),
            theirs -> copyThroughHost(frame, theirs.pin(handle, frame.trace())));
    frame.noteInput(handle.node);
    Recorder.noteCopyFromAnotherBackend(handle.node, copy);
    return copy;
  }

  public static Value toDeviceOf(Frame frame, Value value) {
    return value.device().equals(frame.device())
        ? value
        : frame.run(OpCode.TRANSFER, value.type(), Frame.NONE, value);
  }

  public static Value copyThroughHost(Frame frame, Value source) {
    if (source.dtype() == DType.STRING) {
      return frame.uploadStrings(source.type(), source.downloadStrings());
    }
    return frame.upload(
        source.type(),
        (offset, window) ->
            source.download(offset, window.remaining(), (at, bytes) -> window.put(bytes)));
  }
}
