package io.isomer.internal.runtime;

import io.isomer.internal.types.Lists;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that outlives its context without a handle, or only its type and identity. */
public final class Retained {
  private final EngineHost host;
  private final TensorType type;
  private final Node node;
  private final String device;
  private @Nullable Storage storage;

  private Retained(Value value, @Nullable Storage storage) {
    this.host = value.context().host();
    this.type = value.type();
    this.node = value.node();
    this.device = value.device();
    this.storage = storage;
  }

  public static Retained of(Value value) {
    return new Retained(value, value.storage().retain());
  }

  public static Retained typeOf(Value value) {
    return new Retained(value, null);
  }

  public static List<Retained> of(List<Value> values) {
    return Lists.map(values, Retained::of);
  }

  public static List<Value> in(OpContext context, List<Retained> values) {
    return Lists.map(values, value -> value.in(context));
  }

  public TensorSpec spec() {
    return new TensorSpec(type, device);
  }

  public Node node() {
    return node;
  }

  public TensorType type() {
    return type;
  }

  public Value in(OpContext context) {
    return storage == null
        ? new Value(context, null, type, node)
        : context.hold(storage.retain(), type, node);
  }

  /** Lets the storage go. A second call does nothing. */
  public void release() {
    Storage held = storage;
    storage = null;
    if (held != null) {
      host.release(held, 0);
    }
  }
}
