package io.isomer.conformance.internal.kit;

import static io.isomer.conformance.internal.kit.CompileChecks.assertClose;
import static io.isomer.conformance.internal.kit.CompileChecks.once;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.isomer.Backend;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scanned;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/** Branches and loops against closed forms, eager and compiled. */
final class ControlChecks {
  private ControlChecks() {}

  static List<Check> all() {
    return List.of(
        Check.of("control/branches", "CONTROL-1 CONTROL-4", subject -> branches(subject.backend())),
        Check.of("control/loops", "CONTROL-2 CONTROL-4", subject -> loops(subject.backend())),
        Check.of("control/scan", "CONTROL-3 CONTROL-4", subject -> scan(subject.backend())),
        Check.of(
            "control/effects",
            "CONTROL-1 CONTROL-2 COMPILE-4",
            subject -> effects(subject.backend())),
        Check.of("control/nesting", "CONTROL-1", subject -> nesting(subject.backend())));
  }

  private static void assertGives(
      Backend k, UnaryOperator<List<Tensor>> function, List<Object> inputs, Object... expected) {
    List<Tensor> given = inputs.stream().map(k::array).toList();
    List<Tensor> wanted = Stream.of(expected).map(k::array).toList();
    assertClose(wanted, function.apply(given), 1e-12);
    assertClose(wanted, once(k, function, given), 1e-12);
  }

  /**
   * The gradient of the first result's sum, in the first input. It is also taken through the
   * compiled function.
   */
  private static void assertSlope(
      Backend k, UnaryOperator<List<Tensor>> function, List<Object> inputs, Object expected) {
    try (Compiled compiled = k.compile(function)) {
      for (UnaryOperator<List<Tensor>> form : List.of(function, compiled)) {
        assertGives(
            k,
            in ->
                k.grad(
                        p ->
                            k.sum(
                                form.apply(Stream.concat(p.stream(), in.stream().skip(1)).toList())
                                    .get(0)))
                    .apply(in.subList(0, 1)),
            inputs,
            expected);
      }
    }
  }

  private static void branches(Backend k) {
    UnaryOperator<List<Tensor>> root =
        in ->
            k.cond(
                k.greater(in.get(0), 0),
                () -> List.of(k.sqrt(in.get(0))),
                () -> List.of(in.get(0).times(3)));
    assertGives(k, root, List.of(4.0), 2.0);
    assertGives(k, root, List.of(-4.0), -12.0);
    assertSlope(k, root, List.of(4.0), 0.25);
    assertSlope(k, root, List.of(-4.0), 3.0);
    List<UnaryOperator<List<Tensor>>> powers =
        IntStream.range(1, 4)
            .<UnaryOperator<List<Tensor>>>mapToObj(n -> in -> List.of(k.power(in.get(0), n)))
            .toList();
    UnaryOperator<List<Tensor>> chosen = in -> k.switchCase(in.get(1), powers, in.subList(0, 1));
    assertGives(k, chosen, List.of(2.0, -5), 2.0);
    assertGives(k, chosen, List.of(2.0, 1), 4.0);
    assertGives(k, chosen, List.of(2.0, 1L << 32), 8.0);
    assertSlope(k, chosen, List.of(2.0, 2), 12.0);
  }

  private static void loops(Backend k) {
    Function<List<Tensor>, Tensor> small = state -> k.less(state.get(0), 100);
    UnaryOperator<List<Tensor>> open =
        in ->
            k.whileLoop(
                small,
                state -> List.of(state.get(0).times(in.get(0)), state.get(1).plus(1)),
                List.of(in.get(0), k.array(0)));
    assertGives(k, open, List.of(3.0), 243.0, 4);
    assertGives(k, open, List.of(200.0), 200.0, 0);
    UnaryOperator<List<Tensor>> bounded =
        in -> k.whileLoop(small, state -> List.of(k.square(state.get(0))), in, 3);
    assertGives(k, bounded, List.of(1.5), Math.pow(1.5, 8));
    assertSlope(k, bounded, List.of(4.0), 4 * Math.pow(4, 3));
    BiFunction<Tensor, List<Tensor>, List<Tensor>> scaled =
        (i, state) -> List.of(state.get(0).times(i));
    assertGives(
        k,
        in -> k.foriLoop(in.get(1), in.get(2), scaled, in.subList(0, 1)),
        List.of(1.0, 3, 6),
        60.0);
    assertGives(k, in -> k.foriLoop(5, 2, scaled, in), List.of(7.0), 7.0);
    assertSlope(k, in -> k.foriLoop(2, 5, scaled, in), List.of(7.0), 24.0);
  }

  private static void scan(Backend k) {
    double[] xs = {2, 3, 5};
    for (boolean reverse : List.of(false, true)) {
      UnaryOperator<List<Tensor>> products =
          in -> {
            Scanned scanned =
                k.scan(
                    (carry, row) -> {
                      Tensor product = carry.get(0).times(row.get(0));
                      return new Scanned(List.of(product), List.of(product, k.less(product, 6)));
                    },
                    List.of(k.array(1.0)),
                    in,
                    null,
                    reverse);
            return List.of(
                scanned.outputs().get(0),
                k.cast(scanned.outputs().get(1), DType.INT32),
                scanned.carry().get(0));
          };
      assertGives(
          k,
          products,
          List.of(xs),
          reverse ? new double[] {30, 15, 5} : new double[] {2, 6, 30},
          reverse ? new int[] {0, 0, 1} : new int[] {1, 0, 0},
          30.0);
      assertSlope(
          k, products, List.of(xs), reverse ? new double[] {15, 15, 10} : new double[] {19, 12, 6});
    }
    UnaryOperator<List<Tensor>> nested =
        in -> List.of(k.map(row -> k.map(x -> x.times(k.sum(row)), row), in.get(0)));
    Object matrix = new double[][] {{1, 2}, {3, 4}};
    assertGives(k, nested, List.of(matrix), (Object) new double[][] {{3, 6}, {21, 28}});
    assertSlope(k, nested, List.of(matrix), new double[][] {{6, 6}, {14, 14}});
    assertEquals(Shape.of(0, 2), once(k, nested, List.of(k.zeros(Shape.of(0, 2)))).get(0).shape());
  }

  /** Only what runs may assign or refuse. */
  private static void effects(Backend k) {
    Tensor table = k.array(new int[] {10, 20, 30});
    try (Variable total = k.variable(k.array(0));
        Compiled add =
            k.compile(
                in ->
                    k.foriLoop(
                        k.array(0),
                        in.get(0),
                        (i, none) ->
                            k.cond(
                                k.notEqual(i, 3),
                                () -> {
                                  total.assignAdd(k.take(table, i, 0));
                                  return none;
                                },
                                () -> none),
                        List.of()))) {
      add.apply(List.of(k.array(4)));
      String message =
          assertThrows(
                  IllegalArgumentException.class,
                  () -> add.apply(List.of(k.array(Integer.MAX_VALUE))))
              .getMessage();
      assertTrue(String.valueOf(message).startsWith("take: index 4 is out of range"), message);
      assertEquals(60, total.value().toInt());
    }
  }

  /** Deeper than a pool has threads, should an engine wait for one at each branch. */
  private static void nesting(Backend k) {
    int depth = Math.min(Runtime.getRuntime().availableProcessors() + 2, 34);
    assertGives(k, in -> countDown(k, in, depth), List.of(100.0), 100.0 - depth);
  }

  private static List<Tensor> countDown(Backend k, List<Tensor> x, int depth) {
    return depth == 0
        ? x
        : k.cond(
            k.greater(x.get(0), 0),
            () -> countDown(k, List.of(x.get(0).minus(1)), depth - 1),
            () -> x);
  }
}
