package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.RandomOps;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.tensorflow.ndarray.Shape;

/**
 * What single cases cannot show of a compiler. The tensors are large, since an engine may fuse only
 * then.
 */
final class CompileChecks {
  private static final int ROWS = 300;
  private static final int WIDTH = 250;

  private CompileChecks() {}

  static List<Check> all() {
    return List.of(
        check("models", "COMPILE-1 COMPILE-2", CompileChecks::models),
        check("refusals", "COMPILE-1", CompileChecks::refusals),
        check("captures", "COMPILE-3", CompileChecks::captures),
        check("variables", "COMPILE-4", CompileChecks::variables),
        check("updates", "COMPILE-4 VARIABLE-1", CompileChecks::updates),
        check("gradients", "COMPILE-5", CompileChecks::gradients),
        check("threads", "COMPILE-4 THREAD-1", CompileChecks::threads));
  }

  static Check check(String name, String rules, Consumer<Backend> body) {
    return Check.of("compile/" + name, rules, subject -> body.accept(subject.backend()));
  }

  static Tensor waves(Backend k, long... dims) {
    return k.cast(k.sin(k.square(k.arange((double) Shape.of(dims).size()))), DType.FLOAT32)
        .reshape(dims);
  }

  private static List<Tensor> once(
      Backend k,
      CompileOptions options,
      UnaryOperator<List<Tensor>> function,
      List<Tensor> inputs) {
    try (Compiled compiled = k.compile(function, options)) {
      return compiled.apply(inputs);
    }
  }

  static List<Tensor> once(Backend k, UnaryOperator<List<Tensor>> function, List<Tensor> inputs) {
    return once(k, CompileOptions.defaults().withoutWarmUp(), function, inputs);
  }

  /** Each element is within a share of the largest of its tensor. */
  static void assertClose(List<Tensor> expected, List<Tensor> got, double share) {
    assertEquals(expected.size(), got.size());
    for (int i = 0; i < expected.size(); i++) {
      double[] wanted = expected.get(i).toDoubleArray();
      double largest =
          DoubleStream.of(wanted).map(Math::abs).filter(Double::isFinite).max().orElse(0);
      assertEquals(
          expected.get(i).dtype() + " " + expected.get(i).shape(),
          got.get(i).dtype() + " " + got.get(i).shape());
      assertArrayEquals(
          wanted, got.get(i).toDoubleArray(), share * largest + Double.MIN_VALUE, "result " + i);
    }
  }

  private static void models(Backend k) {
    Function<List<Tensor>, Tensor> loss =
        p -> {
          Tensor x =
              k.layerNormalization(
                  k.gelu(p.get(0).matmul(k.transpose(p.get(1))).plus(p.get(2))),
                  p.get(2),
                  p.get(2));
          Tensor gated = k.softmax(x.times(0.3)).times(k.max(x.times(x).plus(x), 1, true));
          Tensor images = k.where(k.less(x, 0), k.tanh(x), gated).reshape(10, 30, 25, -1);
          return k.mean(k.square(k.averagePool(k.conv(images, p.get(3)), 2)));
        };
    UnaryOperator<List<Tensor>> function = k.grad(loss);
    List<Tensor> inputs =
        List.of(
            waves(k, ROWS, 40),
            waves(k, WIDTH, 40).times(0.2),
            waves(k, WIDTH),
            waves(k, 3, 3, 10, 4));
    List<Tensor> eager = function.apply(inputs);
    assertClose(eager, once(k, function, inputs), 1e-4);
    assertClose(
        eager,
        once(k, CompileOptions.defaults().withExactBits().withoutWarmUp(), function, inputs),
        0);
  }

  private static void refusals(Backend k) {
    Tensor table = waves(k, ROWS, WIDTH);
    UnaryOperator<List<Tensor>> unused =
        in -> {
          k.take(table, in.get(0), 0);
          return List.of(in.get(0));
        };
    UnaryOperator<List<Tensor>> chain =
        in -> List.of(k.tanh(k.take(table, in.get(0).plus(1), 0).times(2)));
    for (UnaryOperator<List<Tensor>> function : List.of(unused, chain)) {
      try (Compiled compiled = k.compile(function)) {
        List<Tensor> bad = List.of(k.arange(ROWS + 1));
        List<Tensor> good = List.of(bad.get(0).minus(2));
        assertEquals(
            assertThrows(IllegalArgumentException.class, () -> function.apply(bad)).getMessage(),
            assertThrows(IllegalArgumentException.class, () -> compiled.apply(bad)).getMessage());
        assertClose(function.apply(good), compiled.apply(good), 1e-5);
      }
    }
  }

  private static void captures(Backend k) {
    AtomicInteger traces = new AtomicInteger();
    Tensor weights = k.array(new float[] {1, 2});
    List<Tensor> results;
    try (Compiled compiled =
        k.compile(
            in -> {
              traces.incrementAndGet();
              Tensor product = in.get(0).times(k.square(weights));
              return List.of(product, in.get(0), weights, product);
            })) {
      compiled.apply(List.of(k.array(1f)));
      compiled.apply(List.of(k.ones(Shape.of(3, 2))));
      weights.close();
      results = compiled.apply(List.of(k.array(5f)));
    }
    results.get(0).close();
    assertEquals(3, traces.get(), "traces: two for the first shape, and one for the second");
    assertClose(
        List.of(k.array(5f), k.array(new float[] {1, 2}), k.array(new float[] {5, 20})),
        results.subList(1, 4),
        0);
  }

  private static void variables(Backend k) {
    RandomOps random = k.random();
    try (Variable key = k.variable(random.key(3));
        Variable total = k.variable(k.zeros(Shape.of(ROWS, WIDTH)))) {
      UnaryOperator<List<Tensor>> step =
          in -> {
            Tensor keys = random.split(key.value(), 2);
            key.assign(keys.get(0));
            total.assignAdd(random.normal(keys.get(1), Shape.of(ROWS, WIDTH)));
            return List.of(total.value());
          };
      List<Tensor> first = step.apply(List.of());
      List<Tensor> expected = step.apply(List.of());
      key.assign(random.key(3));
      total.assign(k.zerosLike(total.value()));
      try (Compiled compiled = k.compile(step)) {
        assertClose(first, compiled.apply(List.of()), 0);
        assertClose(expected, compiled.apply(List.of()), 0);
        assertClose(expected, List.of(total.value()), 0);
      }
    }
  }

  /**
   * An engine may write a row in place, but never under a tensor that is open, nor for a call that
   * fails.
   */
  private static void updates(Backend k) {
    try (Variable cache = k.variable(k.zeros(Shape.of(ROWS, WIDTH)));
        Compiled write =
            k.compile(
                in -> {
                  cache.assign(k.sliceUpdate(cache.value(), in.get(0), k.ones(Shape.of(1, WIDTH))));
                  return List.of(k.take(k.sum(cache.value(), 0), in.get(1), 0));
                })) {

      Tensor first = k.array(0);
      Tensor earlier = cache.value();
      for (int row = 0; row < 3; row++) {
        assertEquals(
            row + 1, write.apply(List.of(k.array(new int[] {row, 0}), first)).get(0).toFloat());
      }
      assertThrows(
          IllegalArgumentException.class,
          () -> write.apply(List.of(k.array(new int[] {7, 0}), k.array(WIDTH))));
      assertThrows(
          IllegalArgumentException.class,
          () -> write.apply(List.of(k.array(new int[] {ROWS, 0}), first)));
      cache.assignSlice(k.array(new int[] {-1, 1}), k.full(Shape.of(1, 2), 10f));
      assertEquals(0, k.sum(earlier).toFloat());
      assertEquals(3 * WIDTH + 20, k.sum(cache.value()).toFloat());
      cache.assignItem(k.array(0), 1);
      cache.assignItem(k.array(5), "::" + ROWS, 0);
      assertEquals(2 * WIDTH + 24, k.sum(cache.value()).toFloat());
    }
  }

  private static void gradients(Backend k) {
    List<Tensor> x = List.of(k.array(new double[] {-1.5, 0.25, 2}));
    UnaryOperator<List<Tensor>> clipped =
        k.customGradient(
            p -> p, (inputs, results, cotangents) -> List.of(k.clip(cotangents.get(0), -1, 1)));
    UnaryOperator<List<Tensor>> function =
        p ->
            k.remat(
                    in ->
                        List.of(
                            k.sin(in.get(0))
                                .times(k.stopGradient(p.get(0)))
                                .times(k.square(clipped.apply(in).get(0)))))
                .apply(p);
    UnaryOperator<UnaryOperator<List<Tensor>>> slope = f -> k.grad(p -> k.sum(f.apply(p).get(0)));
    try (Compiled compiled = k.compile(function)) {
      assertClose(slope.apply(function).apply(x), slope.apply(compiled).apply(x), 1e-12);
      assertClose(slope.apply(function).apply(x), once(k, slope.apply(compiled), x), 1e-12);
      assertClose(
          slope.apply(slope.apply(function)).apply(x),
          slope.apply(slope.apply(compiled)).apply(x),
          1e-12);
    }
  }

  private static void threads(Backend k) {
    int calls = 200;
    try (Variable count = k.variable(k.array(0));
        Compiled next =
            k.compile(
                in -> {
                  count.assignAdd(k.array(1));
                  return List.of(count.value(), k.sum(in.get(0).times(2).plus(1), 1));
                })) {
      Set<Integer> seen = ConcurrentHashMap.newKeySet();
      ThreadChecks.together(
          thread -> {
            for (int call = thread; call < calls; call += ThreadChecks.THREADS) {
              Scope scope = k.scope();
              try (scope) {
                List<Tensor> results =
                    next.apply(List.of(k.full(Shape.of(40 + call % 3, WIDTH), (float) call)));
                assertTrue(seen.add(results.get(0).toInt()), "two calls saw the same count");
                assertEquals((2 * call + 1) * WIDTH, results.get(1).get(-1).toFloat());
              }
            }
          });
      assertEquals(calls, count.value().toInt());
    }
  }
}
