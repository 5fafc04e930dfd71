package io.isomer.internal.compile;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Simplifies each op of an engine's program as it is traced: constant folding, common subexpression
 * elimination and a few rewrites.
 */
final class Simplifier {
  /** A constant up to this size is always worth keeping. */
  private static final long SMALL_BYTES = 1 << 20;

  /**
   * A larger one may be this many times its inputs, which is what a cast from one byte to float32
   * takes.
   */
  private static final int MAX_GROWTH = 4;

  /** What may be kept of 8-bit integers in a wider dtype. */
  private static final long MAX_WIDENED_BYTES = 1 << 12;

  private final Map<Key, List<SavedValue>> known = new HashMap<>();

  private final Folds folds;

  Simplifier(Folds folds) {
    this.folds = folds;
  }

  private record Key(Operation operation, List<Object> inputs, String device, Set<OpFlag> flags) {}

  List<Value> simplify(OpContext context, Operation operation, Value[] inputs) {
    if (operation.code() == OpCode.RESHAPE) {
      Pending earlier = inputs[0].isTraced() ? inputs[0].pending() : null;
      if (earlier != null && earlier.operation().code() == OpCode.RESHAPE) {
        return List.of(earlier.inputs().get(0).reshape(operation.result().dims()));
      }
      if (inputs[0].type().equals(operation.result())) {
        return List.of(inputs[0]);
      }
    }
    if (operation.code() == OpCode.WHERE
        && inputs[1].identity() == inputs[2].identity()
        && inputs[1].type().equals(operation.result())) {
      return List.of(inputs[1]);
    }
    // Flags are part of the key, so that what remat replays is not taken from the first pass.
    Key key =
        new Key(
            operation,
            Lists.map(Arrays.asList(inputs), Value::identity),
            context.device(),
            context.flags());
    List<SavedValue> same = known.get(key);
    if (same != null) {
      return SavedValue.in(context, same);
    }
    List<Value> results =
        isWorthFolding(operation, inputs) ? folds.fold(context, operation, List.of(inputs)) : null;
    if (results == null) {
      Value[] made = new Value[inputs.length];
      Arrays.setAll(made, i -> folds.made(inputs[i]));
      Value cheaper = PooledRelu.instead(operation, made);
      cheaper = cheaper != null ? cheaper : QuantizedWeights.instead(operation, made);
      results = cheaper != null ? List.of(cheaper) : context.dispatch(operation, made);
    }
    known.put(key, SavedValue.of(results));
    return results;
  }

  /** A fill stays an op, so that engines can see literals. Quantized weights stay small. */
  private boolean isWorthFolding(Operation operation, Value[] inputs) {
    for (Value input : inputs) {
      if (input.isTraced() && smallFill(input) == null && !folds.isPutOff(input)) {
        return false;
      }
    }
    if (operation.code() == OpCode.FILL) {
      return false;
    }
    long made = operation.results().stream().mapToLong(TensorType::byteSize).sum();
    return QuantizedWeights.widens(operation)
        ? made <= MAX_WIDENED_BYTES
        : made / MAX_GROWTH
            <= Math.max(
                SMALL_BYTES / MAX_GROWTH,
                operation.inputs().stream().mapToLong(TensorType::byteSize).sum());
  }

  private static @Nullable Operation smallFill(Value value) {
    Pending pending = value.isTraced() ? value.pending() : null;
    return pending != null
            && pending.operation().code() == OpCode.FILL
            && value.type().byteSize() <= SMALL_BYTES
        ? pending.operation()
        : null;
  }

  /** Runs an op on constants and small fills now. Null if it meets an invalid value. */
  static @Nullable List<Value> computed(
      OpContext context, Operation operation, List<Value> inputs) {
    try {
      return context.untraced(
          () ->
              context.run(operation, inputs.stream().map(Simplifier::made).toArray(Value[]::new)));
    } catch (InvalidValueException thrownOnlyIfItRuns) {
      return null;
    }
  }

  private static Value made(Value input) {
    Operation fill = smallFill(input);
    return fill == null
        ? input
        : input.context().on(input.device(), () -> input.context().run(fill).get(0));
  }

  void release() {
    known.values().forEach(results -> results.forEach(SavedValue::release));
  }
}
