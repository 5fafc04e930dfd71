package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.isomer.Backend;
import io.isomer.Compiled;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The gradient of a variable covers the values that it is assigned on the way, compiled or not. */
final class AssignmentCheck {
  private AssignmentCheck() {}

  static Check check() {
    return CompileChecks.check(
        "assigned-variables", "COMPILE-5 VARIABLE-1", AssignmentCheck::assigned);
  }

  private static void assigned(Backend k) {
    Function<Variable, Tensor> doubledAndSquared =
        w -> {
          w.assign(w.value().times(2));
          return k.sum(k.square(w.value()));
        };
    Function<Variable, UnaryOperator<List<Tensor>>> body =
        w -> sum -> List.of(sum.get(0).plus(k.sum(w.value())).plus(doubledAndSquared.apply(w)));
    List<Tensor> zero = List.of(k.array(0.0));
    // The variable starts at 3, and doubles at each assignment.
    Map<Function<Variable, Tensor>, Double> losses = new LinkedHashMap<>();
    losses.put(doubledAndSquared, 12.0);
    losses.put(w -> k.sum(k.square(w.value())).plus(doubledAndSquared.apply(w)), 6.0 + 12);
    losses.put(
        w -> k.foriLoop(0, 3, (i, sum) -> body.apply(w).apply(sum), zero).get(0),
        3.0 + 12 + 24 + 48);
    losses.put(
        w ->
            k.whileLoop(sum -> k.less(sum.get(0), 100), body.apply(w), zero, 5)
                .get(0)
                .plus(k.sum(k.square(w.value()))),
        2.0 + 12 + 24 + 24);
    losses.put(
        w ->
            k.cond(k.greater(w.value(), 0), () -> body.apply(w).apply(zero), () -> zero)
                .get(0)
                .plus(k.sum(w.value())),
        1.0 + 12 + 1);
    losses.forEach((loss, gradient) -> assertGradient(k, loss, gradient));
  }

  private static void assertGradient(Backend k, Function<Variable, Tensor> loss, double expected) {
    Tensor first = k.array(new double[] {3});
    try (Variable w = k.variable(first);
        Compiled compiled = k.compile(none -> List.of(loss.apply(w)))) {
      Supplier<Tensor> eager = () -> loss.apply(w);
      Supplier<Tensor> whole = () -> compiled.apply(List.of()).get(0);
      for (Supplier<Tensor> forward : List.of(eager, whole)) {
        UnaryOperator<List<Tensor>> backward =
            none -> {
              try (Tape tape = k.tape()) {
                tape.watch(w);
                return tape.gradients(forward.get(), List.of(w));
              }
            };
        w.assign(first);
        assertEquals(expected, backward.apply(List.of()).get(0).toDouble());
        w.assign(first);
        assertEquals(expected, CompileChecks.once(k, backward, List.of()).get(0).toDouble());
      }
      // A tape that watches one value, and not the variable, gets nothing from later values.
      double[] ofFirstValue = new double[2];
      for (int i = 0; i < 2; i++) {
        w.assign(first);
        try (Tape tape = k.tape()) {
          Tensor value = w.value();
          tape.watch(value);
          Tensor total = (i == 0 ? eager : whole).get().plus(k.sum(value));
          ofFirstValue[i] = tape.gradients(total, List.of(value)).get(0).toDouble();
        }
      }
      assertEquals(ofFirstValue[0], ofFirstValue[1]);
    }
  }
}
