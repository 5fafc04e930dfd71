package io.isomer.internal.compile;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Operation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The constants that one lowering folded, such as transposed weights. The lowering for the next
 * shape takes them over, so they are computed and held once for all shapes.
 */
final class Folds {
  /** A smaller value on the way to a constant is simply computed again. */
  private static final long MIN_PUT_OFF_BYTES = 1 << 12;

  /** The earlier constants, and what led to them. */
  private final Map<Formula, Name> earlier = new HashMap<>();

  /** The values of those constants. What led to them was freed, and is not needed again. */
  private final Map<Name, SavedValue> constants = new HashMap<>();

  /** What this lowering has folded or put off, by storage and type. */
  private final Map<List<Object>, Name> names = new HashMap<>();

  private boolean closed;

  /** An op and its inputs: names, fills, and the storage of captured tensors. */
  private record Formula(Operation operation, String device, List<Object> inputs) {}

  /** Stands for a formula by its identity, so that comparing one never walks those behind it. */
  private static final class Name {
    final Formula formula;

    Name(Formula formula) {
      this.formula = formula;
    }
  }

  /** One for the next lowering, which holds its own references. */
  synchronized Folds copy(OpContext context) {
    Folds copy = new Folds();
    copy.earlier.putAll(earlier);
    constants.forEach((name, value) -> copy.constants.put(name, SavedValue.of(value.in(context))));
    return copy;
  }

  /** Whether a traced value is a constant whose computation was put off. */
  boolean isPutOff(Value value) {
    return !names.isEmpty() && names.containsKey(key(value));
  }

  /**
   * The result of an op on constants, or null if it must stay a step.
   *
   * @param fold computes it now, or gives null
   * @param putOff makes it a step, which is dropped if only earlier constants need it
   */
  @Nullable List<Value> of(
      OpContext context,
      Operation operation,
      List<Value> inputs,
      Supplier<@Nullable List<Value>> fold,
      Supplier<List<Value>> putOff) {
    Formula formula = new Formula(operation, context.device(), Lists.map(inputs, this::name));
    Name known = earlier.get(formula);
    SavedValue constant = known == null ? null : constants.get(known);
    boolean waits = inputs.stream().anyMatch(input -> input.isTraced() && isPutOff(input));
    List<Value> results =
        constant != null
            ? List.of(constant.in(context).detached())
            : known != null && (waits || operation.result().byteSize() >= MIN_PUT_OFF_BYTES)
                ? putOff.get()
                : waits ? null : fold.get();
    if (results != null && results.size() == 1) {
      names.putIfAbsent(key(results.get(0)), known != null ? known : new Name(formula));
    }
    return results;
  }

  private static List<Object> key(Value value) {
    return List.of(value.identity(), value.type());
  }

  private Object name(Value input) {
    Name name = names.get(key(input));
    Pending fill = name == null && input.isTraced() ? input.pending() : null;
    return name != null ? name : fill != null ? fill.operation() : input.identity();
  }

  /** Replaces what this knows by the constants that a lowering ended with. */
  synchronized void remember(Folds lowering, List<Value> values) {
    forget();
    Deque<Name> reached = new ArrayDeque<>();
    for (Value value : closed ? List.<Value>of() : values) {
      Name name = lowering.names.get(key(value));
      if (name != null) {
        constants.computeIfAbsent(name, unused -> SavedValue.of(value));
        reached.add(name);
      }
    }
    for (Name name = reached.poll(); name != null; name = reached.poll()) {
      if (earlier.putIfAbsent(name.formula, name) == null) {
        name.formula.inputs.stream()
            .filter(Name.class::isInstance)
            .map(Name.class::cast)
            .forEach(reached::add);
      }
    }
  }

  /** It remembers nothing from now on. */
  synchronized void close() {
    closed = true;
    forget();
  }

  private void forget() {
    constants.values().forEach(SavedValue::release);
    constants.clear();
    earlier.clear();
  }
}
