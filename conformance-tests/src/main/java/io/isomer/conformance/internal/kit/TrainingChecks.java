package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.Padding;
import io.isomer.PoolOptions;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.tensorflow.ndarray.Shape;

/**
 * Transforms and variables, against closed forms. Each also shows that a tape frees what it kept.
 */
final class TrainingChecks {
  private static final double[] X = {-1.5, 0.25, 2};

  private TrainingChecks() {}

  static List<Check> all() {
    return List.of(
        Check.of("training/higher-orders", "GRAD-5", subject -> higherOrders(subject.backend())),
        Check.of(
            "training/second-order-of-layers",
            "GRAD-5",
            subject -> secondOrderOfLayers(subject.backend())),
        Check.of("training/custom-gradient", "GRAD-6", subject -> custom(subject.backend())),
        Check.of("training/remat", "GRAD-7", subject -> remat(subject.backend())),
        Check.of("training/pooled-nan", "GRAD-3 POOL-1", subject -> pooledNaN(subject.backend())),
        Check.of(
            "training/across-devices",
            "GRAD-1 DEVICE-2",
            subject -> acrossDevices(subject.backend())),
        Check.of("training/variables", "VARIABLE-1", subject -> variables(subject.backend())));
  }

  private static void assertIs(DoubleUnaryOperator formula, Tensor got) {
    assertArrayEquals(Arrays.stream(X).map(formula).toArray(), got.toDoubleArray(), 1e-11);
  }

  private static UnaryOperator<List<Tensor>> slope(
      Backend k, UnaryOperator<List<Tensor>> function) {
    return k.grad(p -> k.sum(function.apply(p).get(0)));
  }

  private static void higherOrders(Backend k) {
    UnaryOperator<List<Tensor>> function = p -> List.of(k.sin(p.get(0)).times(p.get(0)));
    List<Tensor> x = List.of(k.array(X));
    assertIs(v -> 2 * Math.cos(v) - v * Math.sin(v), slope(k, slope(k, function)).apply(x).get(0));
    assertIs(
        v -> -3 * Math.sin(v) - v * Math.cos(v),
        slope(k, slope(k, slope(k, function))).apply(x).get(0));
  }

  /** A Hessian times a vector, against the differences of two gradients. */
  private static void secondOrderOfLayers(Backend k) {
    Function<Shape, Tensor> waves =
        shape -> k.sin(k.square(k.arange((double) shape.size()))).reshape(shape.asArray());
    List<Tensor> at = List.of(waves.apply(Shape.of(2, 7, 6, 2)), waves.apply(Shape.of(3, 2, 2, 3)));
    List<Tensor> direction = at.stream().map(each -> k.cos(each.times(9))).toList();
    UnaryOperator<List<Tensor>> gradient =
        k.grad(
            p -> {
              Tensor features =
                  k.tanh(
                      k.conv(
                          p.get(0),
                          p.get(1),
                          ConvOptions.defaults().withPadding(Padding.SAME).withStrides(1, 2)));
              Tensor pooled =
                  k.averagePool(k.maxPool(features, PoolOptions.size(2).withStrides(1)), 2);
              return k.prod(
                  k.sum(
                      k.square(k.take(pooled, k.array(new int[] {0, 2, 0}), 1)),
                      new int[] {1, 2},
                      false));
            });
    DoubleFunction<List<Tensor>> moved =
        step ->
            gradient.apply(
                List.of(
                    at.get(0).plus(direction.get(0).times(step)),
                    at.get(1).plus(direction.get(1).times(step))));
    List<Tensor> products = k.vjp(gradient, at, direction);
    for (int i = 0; i < at.size(); i++) {
      Tensor expected = moved.apply(1e-6).get(i).minus(moved.apply(-1e-6).get(i)).div(2e-6);
      assertArrayEquals(
          expected.toDoubleArray(),
          products.get(i).toDoubleArray(),
          1e-6 * k.max(k.abs(expected)).toDouble());
    }
  }

  /** NaN wins even after +inf, and so takes the gradient. */
  private static void pooledNaN(Backend k) {
    double inf = Double.POSITIVE_INFINITY;
    double[] pairs = {inf, Double.NaN, Double.NaN, inf, Double.NaN, Double.NaN, 1, inf, -inf, -inf};
    for (DType dtype : List.of(DType.FLOAT32, DType.FLOAT64)) {
      Tensor x = k.cast(k.array(pairs), dtype).reshape(1, pairs.length, 1);
      Tensor gradient = slope(k, p -> List.of(k.maxPool(p.get(0), 2))).apply(List.of(x)).get(0);
      assertArrayEquals(new double[] {0, 1, 1, 0, 1, 0, 0, 1, 1, 0}, gradient.toDoubleArray());
    }
  }

  private static void custom(Backend k) {
    UnaryOperator<List<Tensor>> rounded =
        k.customGradient(
            p -> List.of(k.round(p.get(0))),
            (inputs, results, cotangents) ->
                List.of(cotangents.get(0).times(k.square(inputs.get(0)))));
    List<Tensor> x = List.of(k.array(X));
    assertIs(Math::rint, rounded.apply(x).get(0));
    assertIs(v -> v * v, slope(k, rounded).apply(x).get(0));
    assertIs(v -> 2 * v, slope(k, slope(k, rounded)).apply(x).get(0));
  }

  private static void remat(Backend k) {
    UnaryOperator<List<Tensor>> function =
        p -> {
          Tensor captured = k.exp(p.get(0));
          return k.remat(in -> List.of(k.sin(in.get(0)).times(captured))).apply(p);
        };
    List<Tensor> x = List.of(k.array(X));
    assertIs(v -> Math.exp(v) * (Math.sin(v) + Math.cos(v)), slope(k, function).apply(x).get(0));
    assertIs(v -> 2 * Math.exp(v) * Math.cos(v), slope(k, slope(k, function)).apply(x).get(0));
  }

  private static void acrossDevices(Backend k) {
    for (String device : k.devices()) {
      Tensor gradient =
          slope(k, p -> List.of(k.array(k.square(k.on(device).array(p.get(0)))).plus(p.get(0))))
              .apply(List.of(k.array(X)))
              .get(0);
      assertEquals(k.device(), gradient.device());
      assertIs(v -> 2 * v + 1, gradient);
    }
  }

  private static void variables(Backend k) {
    try (Variable v = k.variable(k.array(X))) {
      Tensor first = v.value();
      long before = k.memory().liveBytes();
      for (int step = 0; step < 20; step++) {
        Scope scope = k.scope();
        try (scope;
            Tape tape = k.tape()) {
          tape.watch(v);
          v.assignSub(tape.gradients(k.sum(k.square(v.value())), List.of(v)).get(0).times(0.125));
        }
      }
      assertIs(x -> x * Math.pow(0.75, 20), v.value());
      assertIs(x -> x, first);
      assertEquals(
          before + (long) Double.BYTES * X.length,
          k.memory().liveBytes(),
          "bytes, with one new value");
    }
  }
}
