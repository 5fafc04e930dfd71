package io.isomer.internal.runtime;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.Tensor;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One public call in progress. It pins the call's inputs, owns every intermediate result, and sends
 * each op through {@link #run}, the one dispatch point.
 */
public final class OpContext {
  public static final Attributes NONE = new Attributes.None();

  private final EngineHost host;
  private final String call;
  private final Arena arena;
  private String device;
  private boolean deviceFixed;
  private boolean dispatched;
  private @Nullable Trace trace;
  private Set<OpFlag> flags = Set.of();
  private @Nullable ValueCheck check;
  private @Nullable Value witness;

  /** Those of its inputs that a {@link Lineage} follows. */
  private @Nullable List<Node> followed;

  OpContext(EngineHost host, String device, String call) {
    this.host = host;
    this.device = device;
    this.call = call;
    this.arena = new Arena(host.allocator);
    this.trace = host.trace();
  }

  /**
   * Pins an argument. The first one decides the device, so all are used before anything is made.
   */
  public Value use(Tensor tensor, String name) {
    Value value = useOnAnyDevice(tensor, name);
    if (deviceFixed && !device.equals(value.device())) {
      throw invalid(
          name
              + " is on "
              + value.device()
              + " but the other operands are on "
              + device
              + ": move it with array");
    }
    device = value.device();
    deviceFixed = true;
    return value;
  }

  public Value useOnAnyDevice(Tensor tensor, String name) {
    Handle handle = Handle.of(tensor, name);
    if (handle.host != host) {
      String other = handle.host.info().name();
      throw invalid(
          name
              + " belongs to another backend ("
              + (other.equals(host.info().name()) ? "a second instance of " : "")
              + other
              + "): bring it over with array");
    }
    return pin(handle);
  }

  public @Nullable Value useIfGiven(@Nullable Tensor tensor, String name) {
    return tensor == null ? null : use(tensor, name);
  }

  public List<Value> useAll(List<Tensor> tensors) {
    return Checks.required(tensors, "the list").stream()
        .map(tensor -> use(tensor, "a tensor of the list"))
        .toList();
  }

  Value pin(Handle handle) {
    return pin(handle, trace);
  }

  /** The compiled functions that {@code user} is tracing, on any backend, keep the tensor. */
  Value pin(Handle handle, @Nullable Trace user) {
    Symbol symbol = handle.storage.symbol();
    if (symbol != null && !symbol.trace.encloses(trace)) {
      throw Symbol.leaked(call, handle.type);
    }
    Storage storage =
        user == null || symbol != null
            ? handle.pin(call)
            : Captures.pin(user.captures(), handle, call);
    recordInput(handle.node);
    return hold(storage, handle.type, handle.node);
  }

  void recordInput(Node input) {
    if (input.isFollowed()) {
      followed = followed == null ? new ArrayList<>(2) : followed;
      followed.add(input);
    }
  }

  /** Records that a result was computed from all inputs of this call. */
  public Value derived(Value result) {
    if (followed != null) {
      Lineage.derive(result.node(), followed);
    }
    return result;
  }

  /** Runs an op whose result type follows from its inputs and attributes. */
  public Value apply(OpCode code, Attributes attributes, Value... inputs) {
    return run(code, host.ops.resultTypes(code, attributes, inputs).get(0), attributes, inputs);
  }

  /** The same for an op with any number of results, none of them empty. */
  public List<Value> applyAll(OpCode code, Attributes attributes, Value... inputs) {
    List<TensorType> results =
        Lists.map(host.ops.resultTypes(code, attributes, inputs), this::withinLimit);
    return run(new Operation(code, listOf(inputs, Value::type), results, attributes), inputs);
  }

  /** Runs an op whose result type is one of its parameters, as the shape of a reshape is. */
  public Value run(OpCode code, TensorType result, Attributes attributes, Value... inputs) {
    if (result.size() == 0 && code != OpCode.FILL) {
      return Constants.zeros(this, result);
    }
    return run(
            new Operation(code, listOf(inputs, Value::type), withinLimit(result), attributes),
            inputs)
        .get(0);
  }

  /**
   * Hands an op to the trace, or else dispatches it. Then it notifies each tape that knows an
   * input.
   */
  public List<Value> run(Operation operation, Value... inputs) {
    dispatched = true;
    List<Value> results =
        trace == null
            ? dispatch(operation, inputs)
            : trace.intercept(this, operation, inputs, check, witness);
    for (Value input : inputs) {
      if (input.node().isMarked()) {
        notifyTapes(operation, inputs, results);
        break;
      }
    }
    return results;
  }

  private static void notifyTapes(Operation operation, Value[] inputs, List<Value> results) {
    List<Mark.Observer> told = new ArrayList<>(2);
    for (Value input : inputs) {
      for (Mark mark : input.node().marks()) {
        if (!told.contains(mark.tape())) {
          told.add(mark.tape());
          mark.tape().observe(operation, inputs, results);
        }
      }
    }
  }

  /** Gives an op to the engine, now or in a program, or decomposes it if the engine declines. */
  public List<Value> dispatch(Operation operation, Value[] inputs) {
    Value absorbed = host.ops.absorbDeferred(operation, inputs);
    if (absorbed != null) {
      return List.of(absorbed);
    }
    boolean supported = supports(operation);
    if (trace != null && (supported || host.ops.decomposesOnHost(operation))) {
      return trace.emit(this, operation, inputs, supported);
    }
    if (supported && operation.results().size() == 1) {
      return List.of(hold(host.allocator.execute(operation, inputs, device), operation.result()));
    }
    List<Storage> made = supported ? host.allocator.executeAll(operation, inputs, device) : null;
    return made == null
        ? decomposed(operation, inputs)
        : IntStream.range(0, made.size())
            .mapToObj(i -> hold(made.get(i), operation.results().get(i)))
            .toList();
  }

  public boolean supports(Operation operation) {
    return trace == null ? host.supports(operation, device) : trace.supports(operation, device);
  }

  /**
   * Runs ops in which the engine may find an invalid value. {@code report} then finds it in {@code
   * witness}, the user's argument, and throws.
   */
  public <T> T checked(Value witness, Consumer<Value> report, Supplier<T> ops) {
    return checked(witness, new ValueCheck(call, report), ops);
  }

  public <T> T checked(Value argument, ValueCheck valueCheck, Supplier<T> ops) {
    check = valueCheck;
    witness = argument;
    try {
      return ops.get();
    } catch (InvalidValueException e) {
      valueCheck.report().accept(argument);
      throw e;
    } finally {
      check = null;
      witness = null;
    }
  }

  public <T> T in(OpFlag flag, Supplier<T> ops) {
    return in(Set.of(flag), ops);
  }

  /** Runs some ops with these flags added to the current ones. */
  public <T> T in(Set<OpFlag> more, Supplier<T> ops) {
    if (trace == null || flags.containsAll(more)) {
      return ops.get();
    }
    Set<OpFlag> before = flags;
    flags = Stream.concat(before.stream(), more.stream()).collect(Collectors.toUnmodifiableSet());
    try {
      return ops.get();
    } finally {
      flags = before;
    }
  }

  public Set<OpFlag> flags() {
    return flags;
  }

  public @Nullable Trace trace() {
    return trace;
  }

  /** Runs some ops eagerly, even inside a trace. */
  public <T> T untraced(Supplier<T> ops) {
    return trace == null ? ops.get() : tracedBy(null, ops);
  }

  public <T> T tracedBy(@Nullable Trace inner, Supplier<T> ops) {
    Trace outer = trace;
    trace = inner;
    host.setTrace(inner);
    try {
      return ops.get();
    } finally {
      trace = outer;
      host.setTrace(outer);
    }
  }

  /**
   * The parts get values that no tape knows, so that gradients do not depend on what an engine
   * declines.
   */
  private List<Value> decomposed(Operation operation, Value[] inputs) {
    Value[] unseen = new Value[inputs.length];
    Arrays.setAll(unseen, i -> inputs[i].detached());
    return Lists.map(
        nestedMany(() -> host.ops.decompose(this, operation, unseen)), Value::detached);
  }

  /** Runs some ops on another device. */
  public <T> T on(String other, Supplier<T> ops) {
    String own = device;
    device = other;
    try {
      return ops.get();
    } finally {
      device = own;
    }
  }

  /** Nearly every op has at most two inputs, and a list of those needs no array. */
  static <I, T> List<T> listOf(I[] inputs, Function<I, T> part) {
    return switch (inputs.length) {
      case 0 -> List.of();
      case 1 -> List.of(part.apply(inputs[0]));
      case 2 -> List.of(part.apply(inputs[0]), part.apply(inputs[1]));
      default -> Arrays.stream(inputs).map(part).collect(Collectors.toUnmodifiableList());
    };
  }

  /** Throws if a type exceeds the backend's size limit. */
  public TensorType withinLimit(TensorType type) {
    long limit = host.info().maxTensorBytes();
    if (type.byteSize() > limit) {
      throw invalid(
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
    return hold(host.allocator.upload(withinLimit(type), device, source), type);
  }

  public Value uploadStrings(TensorType type, String[] values) {
    dispatched = true;
    return hold(host.allocator.uploadStrings(withinLimit(type), device, values), type);
  }

  /** Runs some ops, and at once frees all that they made but their result. */
  public Value nested(Supplier<Value> ops) {
    int mark = arena.mark();
    Value result = ops.get();
    arena.keepOnly(mark, result.storage());
    return result;
  }

  /** As {@link #nested}, for ops that leave no result. */
  public void scoped(Runnable ops) {
    int mark = arena.mark();
    ops.run();
    arena.releaseFrom(mark);
  }

  /** As {@link #nested}, with several results. */
  public List<Value> nestedMany(Supplier<List<Value>> ops) {
    int mark = arena.mark();
    List<Value> results = ops.get();
    Storage[] kept = new Storage[results.size()];
    Arrays.setAll(kept, i -> results.get(i).storage());
    arena.keepOnly(mark, kept);
    return results;
  }

  /** Folds a function over a range of indices, holding one partial result at a time. */
  public Value fold(Value first, long from, long to, BiFunction<Value, Long, Value> body) {
    int mark = arena.mark();
    Value partial = first;
    for (long index = from; index < to; index++) {
      partial = body.apply(partial, index);
      arena.keepOnly(mark, partial.storage());
    }
    return partial;
  }

  /** As {@link #fold}, with several values carried from each of a number of rounds to the next. */
  public Value[] foldMany(Value[] first, int rounds, BiFunction<Value[], Integer, Value[]> body) {
    int mark = arena.mark();
    Value[] partial = first;
    for (int round = 0; round < rounds; round++) {
      partial = body.apply(partial, round);
      arena.keepOnly(mark, Arrays.stream(partial).map(Value::storage).toArray(Storage[]::new));
    }
    return partial;
  }

  /**
   * The handle for an operation's result. If no op has run, a reshape does, so that the engine sees
   * every call.
   */
  public Tensor result(Value value) {
    return publish(derived(dispatched ? value : run(OpCode.RESHAPE, value.type(), NONE, value)));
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

  /** A handle on a value, with its identity. */
  public Tensor publish(Value value) {
    Handle handle = host.newTensor(arena.handOver(value.storage()), value.type(), value.node());
    ThreadScope scope = host.innermostScope.get();
    if (scope != null) {
      scope.adopt(handle);
    }
    return handle;
  }

  /** As {@link #publish}, for a value that the context goes on using. */
  public Tensor lend(Value value) {
    return publish(hold(value.storage().retain(), value.type(), value.node()));
  }

  public EngineHost host() {
    return host;
  }

  public String call() {
    return call;
  }

  public String device() {
    return device;
  }

  private Value hold(Storage storage, TensorType type) {
    return hold(storage, type, new Node());
  }

  Value hold(Storage storage, TensorType type, Node node) {
    return new Value(this, arena.add(storage), type, node);
  }

  void end() {
    arena.releaseFrom(0);
  }
}
