package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TFE_ContextAddFunctionDef;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_ContextRemoveFunction;

import io.isomer.DType;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.tensorflow.proto.FunctionDef;

/** A function that a runtime knows by its name, until it is closed. */
public final class NativeFunction implements AutoCloseable {
  private final EagerContext context;
  private final String text;
  private final BytePointer name;

  public NativeFunction(EagerContext context, FunctionDef definition) {
    this.context = context;
    this.text = definition.getSignature().getName();
    this.name = NativeMemory.copyOf(definition.getSignature().getNameBytes().toByteArray());
    byte[] bytes = definition.toByteArray();
    try (NativeStatus status = new NativeStatus()) {
      TFE_ContextAddFunctionDef(context.raw, NativeMemory.copyOf(bytes), bytes.length, status.raw);
      status.check("adding a function");
    }
  }

  public String name() {
    return text;
  }

  /** What runs a function's kernels. */
  public enum Runner {
    /**
     * XLA's code, started on the calling thread. It is compiled at the first call with new shapes.
     */
    XLA,
    /** One thread of TensorFlow's pool, in sequence, which only a function on one CPU allows. */
    ONE_THREAD,
    POOL
  }

  public List<NativeTensor> call(
      List<NativeTensor> arguments, List<DType> results, String device, Runner runner) {
    try (Caller caller = context.borrow()) {
      caller.begin("a compiled function", name, device);
      arguments.forEach(caller::input);
      if (runner == Runner.XLA) {
        caller.attribute("_XlaMustCompile", true);
      } else if (runner == Runner.ONE_THREAD) {
        caller.attribute("executor_type", "SINGLE_THREADED_EXECUTOR");
      }
      return caller.execute(results);
    }
  }

  @Override
  public void close() {
    try (NativeStatus status = new NativeStatus()) {
      TFE_ContextRemoveFunction(context.raw, name, status.raw);
      status.check("removing a function");
    }
  }
}
