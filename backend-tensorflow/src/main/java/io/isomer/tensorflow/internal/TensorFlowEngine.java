package io.isomer.tensorflow.internal;

import io.isomer.BackendInfo;
import io.isomer.BackendUnavailableException;
import io.isomer.DType;
import io.isomer.spi.Engine;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.Caller;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.NativeLibrary;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import io.isomer.tensorflow.internal.capi.TypeCodes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Holds tensors as eager handles, and runs each operation on its tensor's device. */
public final class TensorFlowEngine implements Engine<NativeTensor> {
  private static final int MOST_CPU_DEVICES = 64;

  private final EagerContext context;
  private final Map<String, Device> devices = new HashMap<>();
  private final BackendInfo info;
  private final boolean verifyPlacement = Boolean.getBoolean("isomer.tensorflow.verifyPlacement");

  /** Tests pass {@code isGpu} to run a GPU's choice of kernels on a logical CPU. */
  TensorFlowEngine(
      String name,
      int cpuDevices,
      Predicate<String> isGpu,
      BiConsumer<Device.Kernel, Boolean> observer) {
    NativeLibrary library = NativeLibrary.load();
    context = new EagerContext(cpuDevices);
    String host = Objects.requireNonNull(context.devices().get("cpu:0"));
    context
        .devices()
        .forEach(
            (device, fullName) ->
                devices.put(device, new Device(fullName, host, isGpu.test(device), observer)));
    List<String> gpusFirst =
        context.devices().keySet().stream()
            .sorted(Comparator.comparing(device -> !isGpu.test(device)))
            .toList();
    // The system promises more memory than it has, and kills the process that takes it.
    long usable = library.physicalMemory() / 10 * 9;
    BackendInfo described =
        BackendInfo.of(name, library.version(), gpusFirst)
            .withFlushedSubnormals()
            .withMaxTensorBytes(usable)
            .withMemoryLimit(isGpu.test(gpusFirst.get(0)) ? Long.MAX_VALUE : usable);
    for (Map.Entry<String, String> setting : library.settings().entrySet()) {
      described = described.withDetail(setting.getKey(), setting.getValue());
    }
    info = described;
  }

  public static Engine<?> open(String name) {
    String wanted = System.getProperty("isomer.tensorflow.cpuDevices", "1");
    int cpuDevices = wanted.matches("\\d{1,2}") ? Integer.parseInt(wanted) : 0;
    if (cpuDevices < 1 || cpuDevices > MOST_CPU_DEVICES) {
      throw new BackendUnavailableException(
          "isomer.tensorflow.cpuDevices is \""
              + wanted
              + "\", but must be from 1 to "
              + MOST_CPU_DEVICES,
          null);
    }
    return new TensorFlowEngine(
        name, cpuDevices, device -> device.startsWith("gpu:"), (kernel, exists) -> {});
  }

  @Override
  public BackendInfo info() {
    return info;
  }

  private Steps steps(String device) {
    return new Steps(context.borrow(), Objects.requireNonNull(devices.get(device)));
  }

  @Override
  public NativeTensor upload(TensorType type, String device, Source source) {
    try (Steps steps = steps(device)) {
      return finish(
          steps.fromHost(
              steps.own(
                  steps
                      .caller
                      .host()
                      .upload(type.withDtype(TypeCodes.held(type.dtype())), source))));
    }
  }

  @Override
  public NativeTensor uploadStrings(TensorType type, String device, String[] values) {
    try (Steps steps = steps(device)) {
      return finish(
          steps.own(
              steps
                  .caller
                  .host()
                  .uploadStrings(
                      type,
                      values,
                      staged -> steps.keep(steps.borrowed(staged).apply("DeepCopy")))));
    }
  }

  @Override
  public void download(NativeTensor storage, TensorType type, long offset, long length, Sink sink) {
    try (Caller caller = context.borrow()) {
      caller.host().download(storage, offset, length, sink);
    }
  }

  @Override
  public String[] downloadStrings(NativeTensor storage, TensorType type) {
    try (Caller caller = context.borrow()) {
      return caller.host().downloadStrings(storage);
    }
  }

  @Override
  public boolean supports(Operation operation, String device) {
    return Kernels.cover(operation);
  }

  @Override
  public NativeTensor execute(Operation operation, List<NativeTensor> inputs, String device) {
    try (Steps steps = steps(device)) {
      Node[] nodes = new Node[inputs.size()];
      for (int i = 0; i < nodes.length; i++) {
        nodes[i] = steps.borrowed(inputs.get(i));
      }
      return finish(Kernels.run(steps, operation, nodes));
    }
  }

  private NativeTensor finish(Node result) {
    Steps steps = result.steps();
    // A GPU may keep an int32 result in either place.
    if (verifyPlacement && !(steps.device.gpu() && result.dtype() == DType.INT32)) {
      String expected =
          result.dtype() == DType.STRING ? steps.device.hostName() : steps.device.fullName();
      String actual = steps.caller.deviceOf(result.tensor());
      if (!actual.equals(expected)) {
        throw new IllegalStateException(
            "TensorFlow put a result on " + actual + ", not on " + expected);
      }
    }
    return steps.keep(result);
  }

  @Override
  public void release(NativeTensor storage) {
    storage.close();
  }

  @Override
  public void close() {
    context.close();
  }
}
