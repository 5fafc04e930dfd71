package io.isomer.internal.runtime;

import io.isomer.internal.types.Lists;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that is saved past the end of its call, such as for a backward pass. It may keep only the
 * type and identity.
 */
public final class SavedValue {
  private final EngineHost host;
  private final TensorType type;
  private final Node node;
  private final String device;
  private @Nullable Storage storage;

  private SavedValue(Value value, @Nullable Storage storage) {
    this.host = value.context().host();
    this.type = value.type();
    this.node = value.node();
    this.device = value.device();
    this.storage = storage;
  }

  public static SavedValue of(Value value) {
    return new SavedValue(value, value.storage().retain());
  }

  public static SavedValue typeOf(Value value) {
    return new SavedValue(value, null);
  }

  public static List<SavedValue> of(List<Value> values) {
    return Lists.map(values, SavedValue::of);
  }

  public static List<Value> in(OpContext context, List<SavedValue> values) {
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

  /** Releases the storage. A second call does nothing. */
  public void release() {
    Storage held = storage;
    storage = null;
    if (held != null) {
      host.release(held, 0);
    }
  }
}
