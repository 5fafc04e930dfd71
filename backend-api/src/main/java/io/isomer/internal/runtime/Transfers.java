package io.isomer.internal.runtime;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/** Moves tensors between devices and backends. */
public final class Transfers {
  private Transfers() {}

  /** The type of a tensor of any backend. */
  public static TensorType typeOf(Tensor tensor) {
    return Handle.of(tensor, "x").type;
  }

  /** Brings a tensor of any backend and device to the context's device. */
  public static Value fetch(OpContext context, Tensor tensor) {
    Handle handle = Handle.of(tensor, "x");
    if (handle.host == context.host()) {
      return toDeviceOf(context, context.pin(handle));
    }
    Value copy =
        handle.host.enter(
            handle.storage.device,
            context.call(),
            theirs -> copyThroughHost(context, theirs.pin(handle, context.trace())));
    context.recordInput(handle.node);
    handle.node.marks().forEach(mark -> mark.tape().observeCopy(copy));
    return copy;
  }

  public static Value toDeviceOf(OpContext context, Value value) {
    return value.device().equals(context.device())
        ? value
        : context.run(OpCode.TRANSFER, value.type(), OpContext.NONE, value);
  }

  public static Value copyThroughHost(OpContext context, Value source) {
    if (source.dtype() == DType.STRING) {
      return context.uploadStrings(source.type(), source.downloadStrings());
    }
    return context.upload(
        source.type(),
        (offset, window) ->
            source.download(offset, window.remaining(), (at, bytes) -> window.put(bytes)));
  }
}
