package io.isomer.internal.runtime;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.Watchable;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.tensorflow.ndarray.Shape;

/** The state of a variable: a replaceable handle that belongs to no scope. */
public abstract class VariableState implements Variable {
  private static final AtomicLong MADE = new AtomicLong();

  final long number = MADE.incrementAndGet();
  final ReentrantLock lock = new ReentrantLock();
  private final EngineHost host;
  private final TensorType type;
  private final String device;

  /** Has the marks of the tapes that watch the variable itself, which each new value inherits. */
  private final Node watchers = new Node();

  private volatile Handle current;

  protected VariableState(Value value) {
    this.host = value.context().host();
    this.type = value.type();
    this.device = value.device();
    this.current = host.newTensor(host.allocator.real(value).retain(), type, new Node());
  }

  public static VariableState of(Watchable variable, OpContext context) {
    if (!(variable instanceof VariableState state) || state.host != context.host()) {
      throw invalid("the variable belongs to another backend");
    }
    return state;
  }

  /**
   * Hands a tape the current value, and the node whose marks later values inherit. No assignment
   * comes between.
   */
  public void watch(OpContext context, BiConsumer<Node, Node> tape) {
    locked(
        () -> {
          tape.accept(read(context).node(), watchers);
          return this;
        });
  }

  public TensorSpec spec() {
    return new TensorSpec(type, device);
  }

  public Value read(OpContext context) {
    return locked(
        () -> {
          if (current.ref.isClosed()) {
            throw new IllegalStateException(
                context.call()
                    + ": the variable "
                    + type
                    + " is closed"
                    + current.ref.whereClosed());
          }
          Trace trace = context.trace();
          return trace == null ? context.pin(current) : trace.read(context, this);
        });
  }

  /** Takes a new value. Outside a trace the caller holds the lock. */
  void store(Value value) {
    Trace trace = value.context().trace();
    if (trace != null) {
      trace.assign(
          this,
          type.dtype().isFloat() && type.size() > 0
              ? assigned(standIn(value.context()), value)
              : watched(value.detached()));
      return;
    }
    Handle old = current;
    current =
        host.newTensor(host.allocator.real(value).retain(), type, watched(value.detached()).node());
    old.close();
  }

  /** Has the tapes that watch the variable watch this value of it. */
  public Value watched(Value value) {
    value.node().standFor(watchers);
    return value;
  }

  /**
   * The variable itself, as a tensor that a trace captures, so that a tape around the program sees
   * it among the inputs. Nothing reads its elements.
   */
  private Value standIn(OpContext context) {
    Value zero =
        context.on(
            device, () -> context.untraced(() -> Constants.scalar(context, type.dtype(), 0)));
    Operation zeros = new Operation(OpCode.BROADCAST, List.of(zero.type()), type, OpContext.NONE);
    return context.hold(
        new Storage(new Deferred(zeros, zero.storage()), device, 0, null), type, watchers);
  }

  /** A new value of a variable. Its gradient is the variable's, and does not reach its source. */
  public static Value assigned(Value variable, Value value) {
    Trace trace = value.context().trace();
    Value result =
        trace != null && trace.keepsGradients()
            ? trace
                .append(
                    value.context(),
                    new Actions.Assign(),
                    List.of(variable, value),
                    List.of(value.spec()))
                .get(0)
            : value.detached();
    result.node().standFor(variable.node());
    return result;
  }

  @Override
  public DType dtype() {
    return type.dtype();
  }

  @Override
  public Shape shape() {
    return Shape.of(type.dims());
  }

  @Override
  public Tensor value() {
    return host.call(device, "value", context -> context.publish(read(context)));
  }

  /** Replaces the value by a function of the old one and an argument. */
  protected final void update(String call, Tensor argument, BinaryOperator<Value> change) {
    locked(
        () ->
            host.call(
                device,
                call,
                context -> {
                  Value given = context.use(argument, "the value");
                  if (!given.device().equals(device)) {
                    throw invalid(
                        "the value is on "
                            + given.device()
                            + " but the variable is on "
                            + device
                            + ": move it with array");
                  }
                  store(change.apply(read(context).detached(), given.detached()));
                  return this;
                }));
  }

  private <T> T locked(Supplier<T> work) {
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    locked(
        () -> {
          current.close();
          return this;
        });
  }

  @Override
  public String toString() {
    return locked(() -> "Variable " + current);
  }
}
