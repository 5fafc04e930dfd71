package io.isomer.tensorflow.internal;

import io.isomer.BackendInfo;
import io.isomer.DType;
import io.isomer.spi.Engine;
import io.isomer.spi.Executable;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.Caller;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.NativeLibrary;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import io.isomer.tensorflow.internal.capi.SkippedGpu;
import io.isomer.tensorflow.internal.capi.TypeCodes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds tensors as eager handles, and runs each operation on its tensor's device. */
public final class TensorFlowEngine implements Engine<NativeTensor> {

  private final EagerContext context;
  private final Map<String, Device> devices = new HashMap<>();
  private final BackendInfo info;
  private final Xla xla;
  private final String hostName;
  private final boolean hasGpu;
  private final boolean verifyPlacement = Boolean.getBoolean("isomer.tensorflow.verifyPlacement");

  /** Tests pass {@code cardOf} to have a logical CPU stand in for a GPU. */
  TensorFlowEngine(String name, Settings settings, Function<String, @Nullable Gpu> cardOf) {

    NativeLibrary library = NativeLibrary.load();

    context = new EagerContext(settings.cpuDevices(), settings.threads());
    hostName = Objects.requireNonNull(context.devices().get("cpu:0"));
    context
        .devices()
        .forEach(
            (device, fullName) -> {
              Gpu card = cardOf.apply(device);
              devices.put(
                  device,
                  new Device(
                      fullName,
                      hostName,
                      card,
                      card == null && library.hasOneDnn() ? settings.oneDnn() : Use.NEVER));
            });
    hasGpu = devices.values().stream().anyMatch(Device::gpu);
    xla = new Xla(context, hasGpu && !library.disableTensorFloat32() ? Use.NEVER : settings.xla());
    List<String> gpusFirst =
        context.devices().keySet().stream()
            .sorted(Comparator.comparing(device -> cardOf.apply(device) == null))
            .toList();
    // The system promises more memory than it has, and kills the process that takes it.
    long usable = library.physicalMemory() / 10 * 9;
    BackendInfo described =
        BackendInfo.of(name, library.version(), gpusFirst)
            .withFlushedSubnormals()
            .withLongSums()
            .withMaxTensorBytes(usable)
            .withMemoryLimit(hasGpu ? Long.MAX_VALUE : usable);
    for (Map.Entry<String, String> setting : library.settings().entrySet()) {
      described = described.withDetail(setting.getKey(), setting.getValue());
    }
    if (settings.threads() > 0) {
      described = described.withDetail("threads", String.valueOf(settings.threads()));
    }
    String skipped = hasGpu ? null : SkippedGpu.onThisMachine().why();
    info = skipped == null ? described : described.withDetail("GPU not used", skipped);
  }

  public static Engine<?> open(String name) {
    return new TensorFlowEngine(
        name, Settings.fromProperties(), device -> device.startsWith("gpu:") ? new Gpu() : null);
  }

  @Override
  public BackendInfo info() {
    return info;
  }

  private EagerBuilder builder(String device) {
    return new EagerBuilder(context.borrow(), Objects.requireNonNull(devices.get(device)));
  }

  @Override
  public NativeTensor upload(TensorType type, String device, Source source) {
    try (EagerBuilder builder = builder(device)) {
      return finish(builder, builder.upload(type.withDtype(TypeCodes.held(type.dtype())), source));
    }
  }

  @Override
  public NativeTensor uploadStrings(TensorType type, String device, String[] values) {
    try (EagerBuilder builder = builder(device)) {
      return finish(
          builder,
          builder.own(
              builder
                  .caller
                  .host()
                  .uploadStrings(
                      type,
                      values,
                      staged -> builder.keep(builder.borrowed(staged).apply("DeepCopy")))));
    }
  }

  @Override
  public void download(NativeTensor storage, TensorType type, long offset, long length, Sink sink) {
    try (Caller caller = context.borrow()) {
      if (!hasGpu) {
        caller.host().download(storage, offset, length, sink);
        return;
      }
      // Reading the handle itself would leave a copy in host memory for as long as it lives.
      try (NativeTensor onHost = caller.copyTo(storage, hostName)) {
        caller.host().download(onHost, offset, length, sink);
      }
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
    return Kernels.of(operation, Objects.requireNonNull(devices.get(device))) != null;
  }

  @Override
  public NativeTensor execute(Operation operation, List<NativeTensor> inputs, String device) {
    try (EagerBuilder builder = builder(device)) {
      return finish(builder, builder.lower(operation, borrowed(builder, inputs)));
    }
  }

  @Override
  public List<NativeTensor> executeAll(
      Operation operation, List<NativeTensor> inputs, String device) {
    try (EagerBuilder builder = builder(device)) {
      return builder.keepAll(builder.lowerAll(operation, borrowed(builder, inputs)));
    }
  }

  @Override
  public boolean updateInPlace(Operation update, List<NativeTensor> inputs, String device) {
    try (EagerBuilder builder = builder(device)) {
      Node[] nodes = borrowed(builder, inputs);
      builder.keepIn(builder.lower(update, nodes), nodes[0]);
      return true;
    }
  }

  @Override
  public @Nullable Executable<NativeTensor> compile(
      Program program, List<NativeTensor> constants, String device) {
    Device target = Objects.requireNonNull(devices.get(device));
    return Planner.takes(program, target)
        ? new StagedExecutable(context, target, xla, program, constants)
        : null;
  }

  /** Runs a kernel for its effect. Its last input is a list. */
  void runOnHost(String kernel, List<NativeTensor> first, List<NativeTensor> list) {
    try (Caller caller = context.borrow()) {
      caller.begin(kernel, hostName);
      first.forEach(caller::input);
      caller.inputList(list);
      caller.execute(List.<DType>of());
    }
  }

  private static Node[] borrowed(EagerBuilder builder, List<NativeTensor> tensors) {
    Node[] nodes = new Node[tensors.size()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = builder.borrowed(tensors.get(i));
    }
    return nodes;
  }

  private NativeTensor finish(EagerBuilder builder, Node node) {
    NativeTensor result = builder.keep(node);
    // A GPU may keep an int32 result on either device.
    if (verifyPlacement && !(builder.device.gpu() && result.dtype() == DType.INT32)) {
      String expected =
          result.dtype() == DType.STRING ? builder.device.hostName() : builder.device.fullName();
      String actual = builder.caller.deviceOf(result);
      if (!actual.equals(expected)) {
        result.close();
        throw new IllegalStateException(
            "TensorFlow put a result on " + actual + ", not on " + expected);
      }
    }
    return result;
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
