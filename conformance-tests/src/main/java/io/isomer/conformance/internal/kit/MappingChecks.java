package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.isomer.Backend;
import io.isomer.Compiled;
import io.isomer.Scanned;
import io.isomer.Tensor;
import io.isomer.ValueAndTangent;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/** The functions that take a function and run it on many entries, against plain loops. */
final class MappingChecks {
  private MappingChecks() {}

  static List<Check> all() {
    return List.of(
        Check.of("mapping/vectorized-map", "MAP-1", subject -> vectorizedMap(subject.backend())),
        Check.of("mapping/control", "MAP-1", subject -> control(subject.backend())),
        Check.of("mapping/vectorize", "MAP-1", subject -> vectorize(subject.backend())),
        Check.of(
            "mapping/associative-scan", "MAP-2", subject -> associativeScan(subject.backend())),
        Check.of("mapping/jvp", "GRAD-8", subject -> jvp(subject.backend())));
  }

  private static Tensor waves(Backend k, long... dims) {
    return k.sin(k.square(k.arange(1.0, 1.0 + (double) Shape.of(dims).size()))).reshape(dims);
  }

  private static void assertClose(List<Tensor> expected, List<Tensor> got) {
    assertEquals(
        expected.stream().map(Tensor::shape).toList(), got.stream().map(Tensor::shape).toList());
    IntStream.range(0, got.size())
        .forEach(
            i ->
                assertArrayEquals(
                    expected.get(i).toDoubleArray(), got.get(i).toDoubleArray(), 1e-10));
  }

  /** Its results, eager and compiled, and the gradient of its first. */
  private static void assertAsMap(
      Backend k, UnaryOperator<List<Tensor>> function, List<Tensor> rows) {
    List<Tensor> expected = k.map(function, rows);
    assertClose(expected, k.vectorizedMap(function, rows));
    try (Compiled compiled = k.compile(in -> k.vectorizedMap(function, in))) {
      assertClose(expected, compiled.apply(rows));
    }
    assertClose(
        k.grad(p -> k.sum(k.sin(k.map(function, p).get(0)))).apply(rows),
        k.grad(p -> k.sum(k.sin(k.vectorizedMap(function, p).get(0)))).apply(rows));
  }

  private static void vectorizedMap(Backend k) {
    List<Tensor> shared = List.of(waves(k, 2, 2, 3), waves(k, 4, 3));
    UnaryOperator<List<Tensor>> gradientOfEach =
        in ->
            k.grad(
                    p ->
                        k.sum(
                            k.softmax(k.maxPool(k.conv(in.get(0), p.get(0)), 2))
                                .times(k.take(p.get(1), k.argmax(in.get(0).get(0, "0:4", 0)), 0))))
                .apply(shared);
    assertAsMap(k, gradientOfEach, List.of(waves(k, 3, 1, 5, 2)));
    assertThrows(
        IllegalArgumentException.class,
        () -> k.vectorizedMap(index -> k.take(shared.get(1), index, 0), k.array(new int[] {0, 4})));
  }

  private static void control(Backend k) {
    Tensor always = k.array(true);
    UnaryOperator<List<Tensor>> doubled =
        k.customGradient(in -> in, (in, out, g) -> List.of(g.get(0).times(2)));
    assertAsMap(
        k,
        in -> {
          List<Tensor> turned =
              k.foriLoop(
                  0,
                  3,
                  (i, state) -> List.of(k.cos(state.get(0)).times(in.get(0))),
                  List.of(k.onesLike(in.get(0))));
          List<Tensor> chosen =
              k.cond(k.less(in.get(0).get(0), 0), () -> turned, () -> doubled.apply(in));
          return k.cond(
              always,
              () -> List.of(chosen.get(0).plus(turned.get(0)), always),
              () -> List.of(in.get(0), always));
        },
        List.of(waves(k, 4, 2)));
  }

  private static void vectorize(Backend k) {
    Tensor a = waves(k, 2, 1, 3);
    Tensor b = waves(k, 4, 3);
    UnaryOperator<List<Tensor>> dot = in -> List.of(k.dot(in.get(0), in.get(1)));
    assertClose(
        List.of(k.sum(a.times(b), -1)), k.vectorize(dot, "(n),(n)->()").apply(List.of(a, b)));
    assertClose(List.of(a.times(b)), k.vectorize(dot, null).apply(List.of(a, b)));
    assertThrows(
        IllegalArgumentException.class,
        () -> k.vectorize(dot, "(n),(n)->()").apply(List.of(a, waves(k, 2))));
  }

  /** Composing affine maps does not commute. */
  private static void associativeScan(Backend k) {
    BinaryOperator<List<Tensor>> then =
        (first, second) ->
            List.of(
                first.get(0).times(second.get(0)),
                first.get(1).times(second.get(0)).plus(second.get(1)));
    for (int length = 1; length < 12; length++) {
      List<Tensor> maps = List.of(waves(k, length, 2), k.cos(waves(k, length, 2)));
      boolean reverse = length % 3 == 0;
      Scanned inTurn =
          k.scan(
              (carry, row) -> new Scanned(then.apply(carry, row), then.apply(carry, row)),
              List.of(k.array(new double[] {1, 1}), k.array(new double[2])),
              maps,
              null,
              reverse);
      assertClose(inTurn.outputs(), k.associativeScan(then, maps, reverse, 0));
    }
  }

  private static void jvp(Backend k) {
    Tensor x = waves(k, 3);
    Tensor direction = k.cos(x);
    Function<Tensor, ValueAndTangent> at =
        point ->
            k.jvp(
                in -> List.of(k.sin(in.get(0)).times(in.get(0)), k.argmax(in.get(0))),
                List.of(point),
                List.of(direction));
    List<Tensor> expected = List.of(k.cos(x).times(x).plus(k.sin(x)).times(direction), k.array(0));
    assertClose(List.of(k.sin(x).times(x), k.argmax(x)), at.apply(x).values());
    assertClose(expected, at.apply(x).tangents());
    try (Compiled compiled = k.compile(in -> at.apply(in.get(0)).tangents())) {
      assertClose(expected, compiled.apply(List.of(x)));
    }
    assertThrows(IllegalArgumentException.class, () -> at.apply(waves(k, 2)));
  }
}
