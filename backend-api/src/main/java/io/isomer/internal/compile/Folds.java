package io.isomer.internal.compile;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Symbol;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The constants that one lowering folded, such as transposed weights. The lowering for the next
 * shape takes them over, so they are computed and held once for all shapes. The ops that led to
 * them are put off there, and run only if something new needs them.
 */
final class Folds {
  /** A smaller value on the way to a constant is simply computed again. */
  private static final long MIN_PUT_OFF_BYTES = 1 << 12;

  /** The earlier constants, and what led to them. */
  private final Map<Formula, Name> earlier = new HashMap<>();

  private final Map<Name, SavedValue> values = new HashMap<>();

  // Of this lowering: its constants by storage and type, those that it needed, and what it put off.
  private final Map<List<Object>, Name> names = new HashMap<>();
  private final Set<Name> needed = new HashSet<>();
  private final Map<Name, List<SavedValue>> inputsOfPutOff = new HashMap<>();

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
    values.forEach((name, value) -> copy.values.put(name, SavedValue.of(value.in(context))));
    return copy;
  }

  /**
   * Whether a value only stands in for a constant. No step may read it before it is {@link #made}.
   */
  boolean isPutOff(Value value) {
    return value.isTraced() && !names.isEmpty() && names.containsKey(key(value));
  }

  /**
   * The results of an op on constants, or null if it meets an invalid value, and must stay a step.
   */
  @Nullable List<Value> fold(OpContext context, Operation operation, List<Value> inputs) {
    Formula formula = new Formula(operation, context.device(), Lists.map(inputs, this::name));
    Name known = earlier.get(formula);
    List<Value> results;
    if (known != null && values.containsKey(known)) {
      results = List.of(valueOf(context, known));
    } else if (known != null
        && (operation.result().byteSize() >= MIN_PUT_OFF_BYTES
            || inputs.stream().anyMatch(this::isPutOff))) {
      inputsOfPutOff.computeIfAbsent(known, unused -> SavedValue.of(inputs));
      TensorSpec spec = new TensorSpec(operation.result(), context.device());
      results = List.of(new Symbol(Objects.requireNonNull(context.trace()), spec).in(context));
    } else {
      results = Simplifier.computed(context, operation, Lists.map(inputs, this::made));
    }
    if (results != null && results.size() == 1) {
      names.putIfAbsent(key(results.get(0)), known != null ? known : new Name(formula));
    }
    return results;
  }

  /** The value itself or, if it was put off, its constant. */
  Value made(Value value) {
    if (!isPutOff(value)) {
      return value;
    }
    OpContext context = value.context();
    Name wanted = Objects.requireNonNull(names.get(key(value)));
    Deque<Name> missing = new ArrayDeque<>(List.of(wanted));
    for (Name name = missing.peek(); name != null; name = missing.peek()) {
      if (values.containsKey(name) || !pushMissingInputs(context, name, missing)) {
        values.computeIfAbsent(missing.pop(), next -> compute(context, next));
      }
    }
    Value constant = valueOf(context, wanted);
    names.putIfAbsent(key(constant), wanted);
    return constant;
  }

  private boolean pushMissingInputs(OpContext context, Name name, Deque<Name> missing) {
    int before = missing.size();
    inputs(context, name).stream()
        .filter(this::isPutOff)
        .map(input -> Objects.requireNonNull(names.get(key(input))))
        .filter(input -> !values.containsKey(input))
        .forEach(missing::push);
    return missing.size() > before;
  }

  private SavedValue compute(OpContext context, Name name) {
    List<Value> inputs =
        Lists.map(
            inputs(context, name),
            input ->
                isPutOff(input)
                    ? Objects.requireNonNull(values.get(names.get(key(input)))).in(context)
                    : input);
    return SavedValue.of(
        context
            .on(
                name.formula.device,
                () ->
                    Objects.requireNonNull(
                        Simplifier.computed(context, name.formula.operation, inputs)))
            .get(0));
  }

  private List<Value> inputs(OpContext context, Name name) {
    return SavedValue.in(context, Objects.requireNonNull(inputsOfPutOff.get(name)));
  }

  private Value valueOf(OpContext context, Name name) {
    needed.add(name);
    return Objects.requireNonNull(values.get(name)).in(context).detached();
  }

  private static List<Object> key(Value value) {
    return List.of(value.identity(), value.type());
  }

  private Object name(Value input) {
    Name name = names.get(key(input));
    Pending fill = name == null && input.isTraced() ? input.pending() : null;
    return name != null ? name : fill != null ? fill.operation() : input.identity();
  }

  /** Replaces what this knows by a lowering's constants, and those that it made them from again. */
  synchronized void remember(OpContext context, Folds lowering, List<Value> constants) {
    forget();
    List<Value> kept = new ArrayList<>(constants);
    lowering.needed.forEach(
        name -> kept.add(Objects.requireNonNull(lowering.values.get(name)).in(context)));
    Deque<Name> reached = new ArrayDeque<>();
    for (Value value : closed ? List.<Value>of() : kept) {
      Name name = lowering.names.get(key(value));
      if (name != null) {
        values.computeIfAbsent(name, unused -> SavedValue.of(value));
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
    inputsOfPutOff.values().forEach(inputs -> inputs.forEach(SavedValue::release));
  }

  private void forget() {
    values.values().forEach(SavedValue::release);
    values.clear();
    earlier.clear();
  }
}
