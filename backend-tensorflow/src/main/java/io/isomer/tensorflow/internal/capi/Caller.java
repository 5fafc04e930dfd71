package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TFE_DeleteOp;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_Execute;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewOp;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpAddInput;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpAddInputList;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpReset;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrBool;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrFloat;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrInt;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrIntList;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrString;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_OpSetAttrType;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_TensorHandleBackingDeviceName;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_TensorHandleCopySharingTensor;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_TensorHandleCopyToDevice;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;
import org.tensorflow.internal.c_api.TFE_Op;
import org.tensorflow.internal.c_api.TFE_TensorHandle;

/** What one thread needs to run kernels: an operation to reuse, a status and small constants. */
public final class Caller implements AutoCloseable {
  private static final int MAX_CONSTANTS = 256;
  private static final int FIRST_SLOTS = 64;

  private final EagerContext context;
  private final NativeStatus status = new NativeStatus();
  private final HostTensors host = new HostTensors(status);
  private final Map<Constant, NativeTensor> constants = new HashMap<>();
  private final int[] outputCount = new int[1];
  private final TFE_Op op;
  private String kernel = "";

  /** Room for the handles of a list of inputs or outputs. */
  private BytePointer slots = NativeMemory.copyOf(new byte[Long.BYTES * FIRST_SLOTS]);

  private final BytePointer count = NativeMemory.copyOf(new byte[Integer.BYTES]);

  /** A hash of the attributes that can take any number of values, or 0 if the kernel has none. */
  private long variant;

  private int listed;

  Caller(EagerContext context) {
    this.context = context;
    this.op = TFE_NewOp(context.raw, NativeMemory.name("Identity"), status.raw);
    status.check("making an operation");
  }

  public HostTensors host() {
    return host;
  }

  public void begin(String kernelName, String device) {
    begin(kernelName, NativeMemory.name(kernelName), device);
  }

  void begin(String what, BytePointer name, String device) {
    kernel = what;
    variant = 0;
    listed = 0;
    TFE_OpReset(op, name, NativeMemory.name(device), status.raw);
    status.check(kernel);
  }

  /**
   * The operation takes a reference of its own, so the input may be closed before it runs. Only a
   * surplus input can fail here, and execution reports that too.
   */
  public void input(NativeTensor input) {
    TFE_OpAddInput(op, input.raw(), status.raw);
  }

  /** Sets a {@link DType}, boolean, integer, float, string or {@code long[]} attribute. */
  public void attribute(String name, Object value) {
    BytePointer key = NativeMemory.name(name);
    if (value instanceof DType dtype) {
      TFE_OpSetAttrType(op, key, TypeCodes.of(dtype));
    } else if (value instanceof Boolean flag) {
      TFE_OpSetAttrBool(op, key, (byte) (flag ? 1 : 0));
    } else if (value instanceof Float number) {
      TFE_OpSetAttrFloat(op, key, number);
      variant = 31 * variant + number.hashCode() + 1;
    } else if (value instanceof String text) {
      TFE_OpSetAttrString(op, key, NativeMemory.name(text), text.length());
    } else if (value instanceof long[] numbers) {
      TFE_OpSetAttrIntList(op, key, numbers, numbers.length);
      variant = 31 * variant + Arrays.hashCode(numbers) + 1;
    } else {
      TFE_OpSetAttrInt(op, key, ((Number) value).longValue());
    }
  }

  public void inputList(List<NativeTensor> inputs) {
    listed = inputs.size();
    variant = listed;
    PointerPointer<TFE_TensorHandle> handles = slots(listed);
    for (int i = 0; i < listed; i++) {
      handles.put(i, inputs.get(i).raw());
    }
    TFE_OpAddInputList(op, handles, listed, status.raw);
    status.check(kernel);
  }

  private PointerPointer<TFE_TensorHandle> slots(int handles) {
    if (slots.capacity() < (long) Long.BYTES * handles) {
      slots = NativeMemory.copyOf(new byte[Long.BYTES * 2 * handles]);
    }
    return new PointerPointer<>(slots);
  }

  public NativeTensor execute(DType result) {
    TFE_TensorHandle output = new TFE_TensorHandle();
    outputCount[0] = 1;
    admit(result);
    TFE_Execute(op, output, outputCount, status.raw);
    checkExecution();
    return new NativeTensor(output, result);
  }

  /** Runs a kernel or a function with any number of outputs. */
  public List<NativeTensor> execute(List<DType> results) {
    admit(results);
    PointerPointer<TFE_TensorHandle> outputs = slots(results.size());
    TFE_Execute(op, outputs, new IntPointer(count).put(results.size()), status.raw);
    checkExecution();
    List<NativeTensor> tensors = new ArrayList<>(results.size());
    for (DType dtype : results) {
      tensors.add(new NativeTensor(new TFE_TensorHandle(outputs.get(tensors.size())), dtype));
    }
    return tensors;
  }

  private void admit(Object results) {
    if (variant != 0) {
      context.kernels.admit(Objects.hash(kernel, results) + 1_000_003 * variant, listed);
    }
  }

  private void checkExecution() {
    try {
      status.check(kernel);
    } catch (RuntimeException e) {
      // An operation that failed may still hold its inputs.
      begin("Identity", "");
      throw e;
    }
  }

  /** A new handle on that device. Between CPU devices it shares the memory. */
  public NativeTensor copyTo(NativeTensor tensor, String device) {
    TFE_TensorHandle copy =
        TFE_TensorHandleCopyToDevice(
            tensor.raw(), context.raw, NativeMemory.name(device), status.raw);
    status.check("a copy between devices");
    return new NativeTensor(copy, tensor.dtype());
  }

  /** Another reference to the same tensor. */
  public NativeTensor share(NativeTensor tensor) {
    TFE_TensorHandle shared = TFE_TensorHandleCopySharingTensor(tensor.raw(), status.raw);
    status.check("sharing a tensor");
    return new NativeTensor(shared, tensor.dtype()).knownAs(tensor.literal());
  }

  /** The full name of the device whose memory holds the tensor. */
  public String deviceOf(NativeTensor tensor) {
    BytePointer name = TFE_TensorHandleBackingDeviceName(tensor.raw(), status.raw);
    status.check("asking for a device");
    return name.getString();
  }

  /** A small tensor on the host, from the bits of its elements. It lives until {@link #close}. */
  public NativeTensor constant(TensorType type, long... bits) {
    NativeTensor known = constants.get(new Constant("", type, bits));
    if (known == null) {
      known =
          host.upload(type, (offset, window) -> window.put(TypeCodes.bytes(type.dtype(), bits)))
              .knownAs(type.rank() == 0 ? bits[0] : null);
      constants.put(new Constant("", type, bits.clone()), known);
    }
    return known;
  }

  /** The same on another device, to which it is copied only once. */
  public NativeTensor constantOn(String device, TensorType type, long[] bits, Runnable beforeCopy) {
    NativeTensor known = constants.get(new Constant(device, type, bits));
    if (known == null) {
      NativeTensor onHost = constant(type, bits);
      beforeCopy.run();
      known = copyTo(onHost, device).knownAs(onHost.literal());
      constants.put(new Constant(device, type, bits.clone()), known);
    }
    return known;
  }

  /** Returns this caller to its pool. */
  @Override
  public void close() {
    if (constants.size() > MAX_CONSTANTS) {
      dropConstants();
    }
    context.giveBack(this);
  }

  void free() {
    dropConstants();
    TFE_DeleteOp(op);
    status.close();
  }

  private void dropConstants() {
    constants.values().forEach(NativeTensor::close);
    constants.clear();
  }

  @SuppressWarnings("ArrayRecordComponent") // Equality is by content, below.
  private record Constant(String device, TensorType type, long[] bits) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Constant that
          && device.equals(that.device)
          && type.equals(that.type)
          && Arrays.equals(bits, that.bits);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(bits) + type.hashCode();
    }
  }
}
