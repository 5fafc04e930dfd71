package io.isomer.internal.runtime;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.Watchable;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.function.BinaryOperator;
import org.tensorflow.ndarray.Shape;

/** A variable: a handle that no scope knows of, and that can be exchanged. */
public final class Cell implements Variable {
  private final EngineHost host;
  private final TensorType type;
  private final String device;

  /** Has the marks of the tapes that watch the variable itself, which each new value inherits. */
  private final Node watchers = new Node();

  private Handle current;

  private Cell(Value value) {
    this.host = value.frame().host();
    this.type = value.type();
    this.device = value.device();
    this.current = new Handle(host, value.storage().retain(), type, new Node());
  }

  public static Variable of(EngineHost host, Tensor initialValue) {
    return host.call(
        host.defaultDevice(),
        "variable",
        frame -> new Cell(frame.use(initialValue, "the initial value")));
  }

  public static Cell of(Watchable variable, Frame frame) {
    if (!(variable instanceof Cell cell) || cell.host != frame.host()) {
      throw refuse("the variable belongs to another backend");
    }
    return cell;
  }

  public Node watchers() {
    return watchers;
  }

  public synchronized Value read(Frame frame) {
    if (current.claim.isClosed()) {
      throw new IllegalStateException(
          frame.call() + ": the variable " + type + " is closed" + current.claim.whereClosed());
    }
    return frame.pin(current);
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
    return host.call(device, "value", frame -> frame.publish(read(frame)));
  }

  @Override
  public void assign(Tensor value) {
    update(
        "assign",
        value,
        (old, given) -> {
          if (!given.type().equals(type)) {
            throw refuse("the value is " + given.type() + ", but the variable is " + type);
          }
          return given;
        });
  }

  @Override
  public void assignAdd(Tensor delta) {
    update("assign_add", delta, (old, given) -> old.plus(fitting(given)));
  }

  @Override
  public void assignSub(Tensor delta) {
    update("assign_sub", delta, (old, given) -> old.minus(fitting(given)));
  }

  private Value fitting(Value delta) {
    if (Checks.notBool(Checks.arithmetic(type.dtype())) != delta.dtype()) {
      throw refuse("the value is " + delta.type() + ", but the variable is " + type);
    }
    Shapes.requireBroadcastsTo(delta.type(), type);
    return delta;
  }

  private synchronized void update(String call, Tensor argument, BinaryOperator<Value> change) {
    Handle old = current;
    current =
        host.call(
            device,
            call,
            frame -> {
              Value given = frame.use(argument, "the value");
              if (!given.device().equals(device)) {
                throw refuse(
                    "the value is on "
                        + given.device()
                        + " but the variable is on "
                        + device
                        + ": move it with array");
              }
              Value changed = change.apply(read(frame).detached(), given.detached());
              Node node = new Node();
              watchers.marks().forEach(node::mark);
              return new Handle(host, changed.storage().retain(), type, node);
            });
    old.close();
  }

  @Override
  public synchronized void close() {
    current.close();
  }

  @Override
  public synchronized String toString() {
    return "Variable " + current;
  }
}
