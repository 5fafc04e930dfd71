package io.isomer.internal.compile;

import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The large constants that one lowering folded, such as transposed weights. That for the next shape
 * takes them over, so they are computed and held once for all shapes.
 */
final class Folds {
  /** A smaller constant is simply folded again. */
  private static final long MIN_BYTES = 1 << 12;

  private final Map<Formula, SavedValue> earlier = new HashMap<>();

  /** What led to the earlier constants. It was freed, and is not needed if they are used again. */
  private final Set<Formula> skipped = new HashSet<>();

  private final Map<Object, Formula> formulas = new HashMap<>();

  private boolean closed;

  /** An op and its inputs: captured tensors by identity, and others by their own formulas. */
  private record Formula(Operation operation, String device, List<Object> inputs) {}

  /** One for the next lowering, which holds its own references. */
  synchronized Folds copy(OpContext context) {
    Folds copy = new Folds();
    earlier.forEach(
        (formula, value) -> copy.earlier.put(formula, SavedValue.of(value.in(context))));
    copy.skipped.addAll(skipped);
    return copy;
  }

  /** Whether a value is a constant whose computation was put off. */
  boolean knows(Value value) {
    return formulas.containsKey(value.identity());
  }

  /**
   * The result of an op on constants.
   *
   * @param fold computes it now, or gives null
   * @param trace makes it a step, which is dropped if only known constants need it
   */
  @Nullable List<Value> of(
      OpContext context,
      Operation operation,
      Value[] inputs,
      Supplier<@Nullable List<Value>> fold,
      Supplier<List<Value>> trace) {
    Formula formula =
        new Formula(operation, context.device(), Lists.map(List.of(inputs), this::name));
    SavedValue known = earlier.get(formula);
    List<Value> results =
        known != null
            ? List.of(known.as(context, operation.result()))
            : skipped.contains(formula) && operation.result().byteSize() >= MIN_BYTES
                ? trace.get()
                : fold.get();
    if (results != null && results.size() == 1) {
      // A reshape may be the very storage of its input, which keeps its name.
      if (Arrays.stream(inputs).noneMatch(input -> input.identity() == results.get(0).identity())) {
        formulas.putIfAbsent(results.get(0).identity(), formula);
      }
    }
    return results;
  }

  private Object name(Value input) {
    Formula formula = formulas.get(input.identity());
    Pending fill = formula == null && input.isTraced() ? input.pending() : null;
    return formula != null ? formula : fill != null ? fill.operation() : input.identity();
  }

  /** Replaces what this knows by the constants that a lowering ended with. */
  synchronized void remember(Folds lowering, List<Value> constants) {
    forget();
    for (Value constant : closed ? List.<Value>of() : constants) {
      Formula formula = lowering.formulas.get(constant.identity());
      if (formula != null && constant.type().byteSize() >= MIN_BYTES) {
        earlier.computeIfAbsent(formula, unused -> SavedValue.of(constant));
        skipInputs(formula);
      }
    }
  }

  private void skipInputs(Formula formula) {
    for (Object input : formula.inputs) {
      if (input instanceof Formula own && skipped.add(own)) {
        skipInputs(own);
      }
    }
  }

  /** It remembers nothing from now on. */
  synchronized void close() {
    closed = true;
    forget();
  }

  private void forget() {
    earlier.values().forEach(SavedValue::release);
    earlier.clear();
    skipped.clear();
  }
}
