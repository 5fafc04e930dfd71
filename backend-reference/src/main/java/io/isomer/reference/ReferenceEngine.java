package io.isomer.reference;

import io.isomer.BackendInfo;
import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Holds tensors in Java arrays, and sends each primitive to its kernel. */
final class ReferenceEngine implements Engine<Store> {
  /**
   * Optional codes that cost a line each here, or whose fallback takes many passes. The others are
   * left to backend-api.
   */
  private static final Set<OpCode> EXTRAS =
      EnumSet.of(
          OpCode.CEIL,
          OpCode.RSQRT,
          OpCode.SIGMOID,
          OpCode.RELU,
          OpCode.NOT_EQUAL,
          OpCode.ERFC,
          OpCode.SCATTER,
          OpCode.THREEFRY);

  private final BackendInfo info;

  ReferenceEngine(String name) {
    String version =
        Objects.requireNonNullElse(
            getClass().getPackage().getImplementationVersion(), "unpackaged");
    this.info =
        BackendInfo.of(name, version, List.of("cpu:0"))
            .withLongSums()
            .withDetail(
                "storage",
                "the Java heap, of at most " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB");
  }

  @Override
  public BackendInfo info() {
    return info;
  }

  @Override
  public Store upload(TensorType type, String device, Source source) {
    Store store;
    try {
      store = Store.allocate(type);
    } catch (OutOfMemoryError e) {
      throw heapFull(type);
    }
    source.fill(0, ByteBuffer.wrap(store.bytes()));
    return store;
  }

  @Override
  public void download(Store storage, TensorType type, long offset, long length, Sink sink) {
    sink.accept(offset, ByteBuffer.wrap(storage.bytes(), (int) offset, (int) length));
  }

  @Override
  public Store uploadStrings(TensorType type, String device, String[] values) {
    return new Store(values);
  }

  @Override
  public String[] downloadStrings(Store storage, TensorType type) {
    return storage.strings().clone();
  }

  @Override
  public boolean supports(Operation operation, String device) {
    OpCode code = operation.code();
    DType dtype = operation.dtype();
    if (code.movesData() || code == OpCode.FILL) {
      return code.isPrimitive();
    }
    return (code.isPrimitive() || EXTRAS.contains(code))
        && !dtype.isComplex()
        && !operation.result().dtype().isComplex()
        && !(code == OpCode.MATMUL && dtype.isHalf());
  }

  @Override
  public Store execute(Operation operation, List<Store> inputs, String device) {
    try {
      Store shortCut = Float32Kernels.tryRun(operation, inputs);
      if (shortCut != null) {
        return shortCut;
      }
      return switch (operation.code()) {
        case RESHAPE, VIEW -> inputs.get(0);
        case CAST -> Conversions.cast(operation, inputs.get(0));
        case FILL -> Conversions.fill(operation);
        case RANGE -> Conversions.range(operation);
        case TRANSPOSE ->
            Walk.transposed(operation.input(0), operation.axes()).copyOf(inputs.get(0));
        case BROADCAST ->
            Walk.broadcast(operation.input(0), operation.result()).copyOf(inputs.get(0));
        case SLICE -> Walk.sliced(operation).copyOf(inputs.get(0));
        case CONCATENATE -> Gathers.concatenate(operation, inputs);
        case TAKE, TAKE_ALONG_AXIS -> Gathers.take(operation, inputs.get(0), inputs.get(1));
        case WHERE -> Gathers.where(operation, inputs);
        case SUM, PROD, MAX, MIN -> Reductions.reduce(operation, inputs.get(0));
        case CUMSUM -> Reductions.cumsum(operation, inputs.get(0));
        case ARGMAX, ARGMIN -> Ordering.search(operation, inputs.get(0));
        case ARGSORT -> Ordering.argsort(operation, inputs.get(0));
        case SCATTER -> Scatters.scatter(operation, inputs.get(0), inputs.get(1));
        case THREEFRY -> RandomBits.threefry(operation, inputs.get(0), inputs.get(1));
        case MATMUL -> Matmul.multiply(operation, inputs.get(0), inputs.get(1));
        default ->
            inputs.size() == 1
                ? Elementwise.unary(operation, inputs.get(0))
                : Elementwise.binary(operation, inputs.get(0), inputs.get(1));
      };
    } catch (OutOfMemoryError e) {
      throw heapFull(operation.result());
    }
  }

  private static MemoryLimitException heapFull(TensorType type) {
    return new MemoryLimitException(
        "the Java heap has no room for "
            + type
            + " ("
            + type.byteSize()
            + " bytes): close tensors, or raise -Xmx");
  }

  /** The garbage collector frees the array. */
  @Override
  public void release(Store storage) {}
}
