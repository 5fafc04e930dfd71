package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.Operations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.tensorflow.ndarray.Shape;

/** Every operation and its gradient, batched, against the same in a loop. */
class VectorizedMapTest {
  private static final int SAMPLES = 4;

  @TestFactory
  Stream<DynamicTest> batchingGivesWhatALoopGives() {
    return Operations.all().stream()
        .filter(
            spec ->
                spec.smooth()
                    || spec.name()
                        .matches("random.(uniform|permutation)|argsort|argmax|searchsorted|eig"))
        .map(
            spec ->
                DynamicTest.dynamicTest(
                    spec.name(),
                    () -> {
                      try (Backend k = Backends.load("reference")) {
                        assertThat(
                                IntStream.range(0, 1000)
                                    .filter(
                                        seed ->
                                            compared(
                                                k, new Call(spec, spec.draw(new Draw(seed))), seed))
                                    .limit(SAMPLES)
                                    .count())
                            .isEqualTo(SAMPLES);
                      }
                    }));
  }

  @Test
  void aBatchOfKernelsOf16BitFloatsStillRoundsOnce() {
    try (Backend k = Backends.load("reference")) {
      Tensor x = k.array(new float[] {256, 1, -256}).reshape(1, 3, 1).cast(DType.BFLOAT16);
      Tensor kernels = k.ones(2, 3, 1, 1).cast(DType.BFLOAT16);
      assertThat(k.vectorizedMap(kernel -> k.conv(x, kernel), kernels).toFloatArray())
          .containsExactly(1, 1);
    }
  }

  /** Says whether the call was a valid one. Odd seeds share every argument but one. */
  private static boolean compared(Backend k, Call call, int seed) {
    List<HostTensor> leaves = new ArrayList<>();
    call.args()
        .forEach(
            (name, value) ->
                each(call.decidesShape(name) ? null : value, leaf -> leaves.add(leaf)));
    if (leaves.isEmpty()
        || leaves.stream()
            .anyMatch(
                leaf ->
                    leaf.size() == 0
                        || leaf.size() > 250
                        || leaf.type().rank() > 20
                        || leaf.dtype() == DType.STRING)) {
      return false;
    }
    List<HostTensor> mapped =
        seed % 2 == 0 ? leaves : List.of(leaves.get(seed / 2 % leaves.size()));
    UnaryOperator<List<Tensor>> function =
        rows -> {
          Map<String, Object> values = new HashMap<>();
          call.args()
              .forEach(
                  (name, value) ->
                      values.put(
                          name,
                          each(
                              value,
                              leaf ->
                                  mapped.contains(leaf)
                                      ? rows.get(mapped.indexOf(leaf))
                                      : moderate(k, leaf, 0))));
          Object result = call.spec().invoke(k, values);
          return (result instanceof List<?> list ? list : List.of(result))
              .stream().map(Tensor.class::cast).toList();
        };
    UnaryOperator<List<Tensor>> withGradient =
        rows -> {
          try (Tape tape = k.tape()) {
            List<Tensor> floats = rows.stream().filter(row -> row.dtype().isFloat()).toList();
            tape.watch(floats);
            List<Tensor> results = function.apply(rows);
            return floats.isEmpty() || !results.get(0).dtype().isFloat()
                ? results
                : Stream.concat(
                        results.stream(),
                        tape.gradients(results.get(0), results.get(0), floats).stream())
                    .toList();
          }
        };
    try (Scope scope = k.scope()) {
      List<Tensor> batch =
          mapped.stream()
              .map(
                  leaf ->
                      k.stack(
                          List.of(
                              moderate(k, leaf, 0), moderate(k, leaf, 1), moderate(k, leaf, 2))))
              .toList();
      List<Tensor> expected;
      try {
        expected = k.map(withGradient, batch);
      } catch (IllegalArgumentException refused) {
        return false;
      }
      List<Tensor> got = k.vectorizedMap(withGradient, batch);
      for (int i = 0; i < expected.size(); i++) {
        assertThat(got.get(i).shape()).as("%s", call).isEqualTo(expected.get(i).shape());
        assertThat(
                k.all(k.isclose(wide(k, got.get(i)), wide(k, expected.get(i)), 1e-6, 1e-9, true))
                    .toBooleanArray())
            .as("%s", call)
            .containsExactly(true);
      }
      return true;
    }
  }

  private static Tensor wide(Backend k, Tensor x) {
    return k.cast(x, DType.COMPLEX128);
  }

  /** Other floats for each entry, and the same integers in another order. */
  private static Tensor moderate(Backend k, HostTensor leaf, int entry) {
    return leaf.dtype().isFloat() || leaf.dtype().isComplex()
        ? k.array(
            new SplittableRandom(leaf.hashCode() + entry).doubles(leaf.size(), 0.1, 0.9).toArray(),
            Shape.of(leaf.type().dims()))
        : entry == 1 && leaf.type().rank() > 0 ? k.flip(leaf.upload(k), 0) : leaf.upload(k);
  }

  private static Object each(Object argument, Function<HostTensor, Object> change) {
    return argument instanceof List<?> list
        ? list.stream().map(item -> each(item, change)).toList()
        : argument instanceof HostTensor leaf ? change.apply(leaf) : argument;
  }
}
