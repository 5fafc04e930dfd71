package io.isomer.internal.runtime;

import static io.isomer.internal.rules.Checks.refuse;

import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.Tensor;
import io.isomer.internal.compose.Fallbacks;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Literals;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One public call in progress. It pins the call's inputs, owns every intermediate result, and sends
 * each step through {@link #run}, the one dispatch point.
 */
public final class Frame {
  public static final Attributes NONE = new Attributes.None();

  private final EngineHost host;
  private final String call;
  private String device;
  private boolean deviceFixed;
  private boolean dispatched;
  private @Nullable Storage[] held = new Storage[4];
  private int heldCount;

  private Frame(EngineHost host, String device, String call) {
    this.host = host;
    this.device = device;
    this.call = call;
  }

  /** Runs a call, frees all that it does not publish, and puts its name on any refusal. */
  public static <T> T within(EngineHost host, String device, String call, Function<Frame, T> body) {
    if (!host.tryEnter()) {
      throw host.closed(call);
    }
    Frame frame = new Frame(host, device, call);
    try {
      return body.apply(frame);
    } catch (IllegalArgumentException e) {
      throw renamed(new IllegalArgumentException(call + ": " + e.getMessage()), e);
    } catch (MemoryLimitException e) {
      throw renamed(new MemoryLimitException(call + ": " + e.getMessage()), e);
    } catch (OutOfMemoryError e) {
      throw renamed(
          new MemoryLimitException(
              call
                  + ": the JVM ran out of memory ("
                  + e.getMessage()
                  + "): move the data in parts, or raise -Xmx"),
          e);
    } finally {
      try {
        frame.releaseFrom(0);
      } finally {
        host.leave();
      }
    }
  }

  private static RuntimeException renamed(RuntimeException named, Throwable original) {
    named.setStackTrace(original.getStackTrace());
    return named;
  }

  /**
   * Pins an argument. The first one decides the device, so all are used before anything is made.
   */
  public Value use(Tensor tensor, String name) {
    Handle handle = handle(tensor, name);
    if (handle.host != host) {
      String other = handle.host.info().name();
      throw refuse(
          name
              + " belongs to another backend ("
              + (other.equals(host.info().name()) ? "a second instance of " : "")
              + other
              + "): bring it over with array");
    }
    Value value = hold(handle.pin(call), handle.type);
    if (deviceFixed && !device.equals(handle.storage.device)) {
      throw refuse(
          name
              + " is on "
              + handle.storage.device
              + " but the other operands are on "
              + device
              + ": move it with array");
    }
    device = handle.storage.device;
    deviceFixed = true;
    return value;
  }

  /** The type of a tensor of any backend. */
  public TensorType typeOf(Tensor tensor) {
    return handle(tensor, "x").type;
  }

  /** Brings a tensor of any backend and device to this frame's device. */
  public Value fetch(Tensor tensor) {
    Handle handle = handle(tensor, "x");
    if (handle.host == host) {
      Value value = hold(handle.pin(call), handle.type);
      return handle.storage.device.equals(device)
          ? value
          : run(OpCode.TRANSFER, handle.type, NONE, value);
    }
    if (!handle.host.tryEnter()) {
      throw handle.host.closed(call);
    }
    Frame theirs = new Frame(handle.host, handle.storage.device, call);
    try {
      return copyThroughHost(theirs.use(handle, "x"));
    } finally {
      try {
        theirs.releaseFrom(0);
      } finally {
        handle.host.leave();
      }
    }
  }

  private static Handle handle(Tensor tensor, String name) {
    if (Checks.required(tensor, name) instanceof Handle handle) {
      return handle;
    }
    throw refuse(name + " was not made by a backend");
  }

  public Value copyThroughHost(Value source) {
    if (source.dtype() == DType.STRING) {
      return uploadStrings(source.type(), source.downloadStrings());
    }
    return upload(
        source.type(),
        (offset, window) ->
            source.download(offset, window.remaining(), (at, bytes) -> window.put(bytes)));
  }

  /** Has the engine run one step, or composes the step from others if the engine declines it. */
  public Value run(OpCode code, TensorType result, Attributes attributes, Value... inputs) {
    if (result.size() == 0 && code != OpCode.FILL) {
      return zeros(result);
    }
    dispatched = true;
    Operation operation =
        new Operation(code, listOf(inputs, Value::type), withinLimit(result), attributes);
    if (host.supports(operation, device)) {
      return hold(host.execute(operation, inputs, device), result);
    }
    return nested(() -> Fallbacks.compose(this, operation, inputs));
  }

  /** Nearly every step has one or two inputs, and a list of those needs no array. */
  static <T> List<T> listOf(Value[] inputs, Function<Value, T> part) {
    return switch (inputs.length) {
      case 1 -> List.of(part.apply(inputs[0]));
      case 2 -> List.of(part.apply(inputs[0]), part.apply(inputs[1]));
      default -> Arrays.stream(inputs).map(part).collect(Collectors.toUnmodifiableList());
    };
  }

  /** Refuses a type that is past the backend's limit. */
  public TensorType withinLimit(TensorType type) {
    long limit = host.info().maxTensorBytes();
    if (type.byteSize() > limit) {
      throw refuse(
          type
              + " needs "
              + type.byteSize()
              + " bytes, past the limit of "
              + limit
              + " for one tensor on the backend "
              + backendName());
    }
    return type;
  }

  public String backendName() {
    return host.info().name();
  }

  public Value upload(TensorType type, Engine.Source source) {
    dispatched = true;
    return hold(host.upload(withinLimit(type), device, source), type);
  }

  public Value uploadStrings(TensorType type, String[] values) {
    dispatched = true;
    return hold(host.uploadStrings(withinLimit(type), device, values), type);
  }

  public Value zeros(TensorType type) {
    return full(type, type.dtype() == DType.STRING ? "" : 0);
  }

  /** A tensor filled with a literal, which must fit. */
  public Value full(TensorType type, Object literal) {
    if (type.dtype() != DType.STRING) {
      return run(OpCode.FILL, type, new Attributes.Element(Literals.bits(literal, type.dtype())));
    }
    String text = Literals.text(literal);
    return withinLimit(type).size() == 0
        ? uploadStrings(type, new String[0])
        : uploadStrings(TensorType.of(DType.STRING), new String[] {text}).broadcastTo(type.dims());
  }

  public Value scalar(DType dtype, Object literal) {
    return full(TensorType.of(dtype), literal);
  }

  /** The int64 values {@code start}, {@code start + 1} and so on. */
  public Value counting(long start, long count) {
    return run(
        OpCode.RANGE, TensorType.of(DType.INT64, count), new Attributes.IntegerRange(start, 1));
  }

  /** Runs some steps, and at once frees all that they made but their result. */
  public Value nested(Supplier<Value> steps) {
    int mark = heldCount;
    Value result = steps.get();
    keepOnly(result, mark);
    return result;
  }

  /** Folds a step over a range of indices, holding one partial result at a time. */
  public Value fold(Value first, long from, long to, BiFunction<Value, Long, Value> step) {
    int mark = heldCount;
    Value partial = first;
    for (long index = from; index < to; index++) {
      partial = step.apply(partial, index);
      keepOnly(partial, mark);
    }
    return partial;
  }

  private void keepOnly(Value result, int mark) {
    result.storage.retain();
    try {
      releaseFrom(mark);
    } finally {
      hold(result.storage, result.type());
    }
  }

  /** The handle for an operation's result. One that took no step is still shown to the engine. */
  public Tensor result(Value value) {
    return publish(dispatched ? value : run(OpCode.RESHAPE, value.type(), NONE, value));
  }

  /** The handles for several results: all of them, or none. */
  public List<Tensor> results(List<Value> values) {
    List<Tensor> tensors = new ArrayList<>(values.size());
    try {
      values.forEach(value -> tensors.add(result(value)));
    } catch (RuntimeException | Error e) {
      tensors.forEach(Tensor::close);
      throw e;
    }
    return List.copyOf(tensors);
  }

  Tensor publish(Value value) {
    Handle handle = new Handle(host, value.storage, value.type());
    // The result is nearly always the last thing held, and handing that over spares two atomic
    // steps.
    if (heldCount > 0 && held[heldCount - 1] == value.storage) {
      heldCount--;
    } else {
      value.storage.retain();
    }
    ThreadScope scope = host.innermostScope.get();
    if (scope != null) {
      scope.adopt(handle);
    }
    return handle;
  }

  EngineHost host() {
    return host;
  }

  private Value hold(Storage storage, TensorType type) {
    if (heldCount == held.length) {
      held = Arrays.copyOf(held, 2 * heldCount);
    }
    held[heldCount++] = storage;
    return new Value(this, storage, type);
  }

  private void releaseFrom(int mark) {
    while (heldCount > mark) {
      host.release(Objects.requireNonNull(held[--heldCount]));
    }
  }
}
