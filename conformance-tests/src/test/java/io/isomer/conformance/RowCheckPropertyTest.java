package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** {@link Compiled#requireIndependentRows} on random calls of every operation and its gradient. */
class RowCheckPropertyTest {
  private static final int SEEDS = Integer.getInteger("isomer.rowSeeds", 6);

  @Test
  void whatPassesGivesEachRowTheSameResultAmongOtherRows() {
    List<Boolean> verdicts = new ArrayList<>();
    forEachSample(
        sample -> {
          Backend k = sample.k;
          long rows =
              sample.mapped.get(0).type().rank() == 0 ? 0 : sample.mapped.get(0).type().dim(0);
          List<Tensor> inputs = sample.inputs(0);
          try (Compiled function = k.compile(sample)) {
            if (rows < 2 || !haveRows(inputs, rows) || !haveRows(tried(function, inputs), rows)) {
              return;
            }
            try {
              function.requireIndependentRows(inputs);
            } catch (IllegalArgumentException e) {
              assertThat(e).as("%s", sample.call).hasMessageContaining("a row's result depends on");
              verdicts.add(false);
              return;
            }
            verdicts.add(true);
            assertThat(movesWithItsRow(sample, rows)).as("%s", sample.call).isTrue();
          }
        });
    assertThat(verdicts).filteredOn(passed -> passed).hasSizeGreaterThan(100);
    assertThat(verdicts).filteredOn(passed -> !passed).hasSizeGreaterThan(30);
  }

  @Test
  void whatIsWrittenForOneRowPasses() {
    List<Call> checked = new ArrayList<>();
    forEachSample(
        sample -> {
          Backend k = sample.k;
          List<Tensor> inputs =
              sample.inputs(0).stream().map(x -> k.stack(List.of(x, x, x))).toList();
          try (Compiled function = k.compile(in -> k.vectorizedMap(sample, in))) {
            if (haveRows(tried(function, inputs), 3)) {
              checked.add(sample.call);
              assertThatCode(() -> function.requireIndependentRows(inputs))
                  .as("%s", sample.call)
                  .doesNotThrowAnyException();
            }
          }
        });
    assertThat(checked).hasSizeGreaterThan(500);
  }

  /** Puts each row one further on, among rows of other values. */
  private static boolean movesWithItsRow(Sample sample, long rows) {
    Backend k = sample.k;
    List<Tensor> inputs = sample.inputs(0);
    List<Tensor> others = sample.inputs(1);
    List<Tensor> expected = sample.apply(inputs);
    for (int row = 0; row < rows; row++) {
      int moved = (int) ((row + 1) % rows);
      int from = row;
      int[] order =
          IntStream.range(0, (int) rows).map(i -> i == moved ? from : (int) rows + i).toArray();
      List<Tensor> got =
          tried(
              sample,
              IntStream.range(0, inputs.size())
                  .mapToObj(
                      i ->
                          k.take(
                              k.concatenate(List.of(inputs.get(i), others.get(i)), 0),
                              k.array(order),
                              0))
                  .toList());
      for (int i = 0; i < got.size(); i++) {
        Tensor a = k.take(got.get(i), k.array(moved), 0).cast(DType.COMPLEX128);
        Tensor b = k.take(expected.get(i), k.array(row), 0).cast(DType.COMPLEX128);
        if (!k.all(k.isclose(a, b, 1e-6, 1e-9, true)).toBooleanArray()[0]) {
          return false;
        }
      }
    }
    return true;
  }

  /** No results if the drawn call is not a valid one. */
  private static List<Tensor> tried(UnaryOperator<List<Tensor>> function, List<Tensor> inputs) {
    try {
      return function.apply(inputs);
    } catch (IllegalArgumentException | IllegalStateException invalid) {
      return List.of();
    }
  }

  private static boolean haveRows(List<Tensor> tensors, long rows) {
    return !tensors.isEmpty()
        && tensors.stream().allMatch(x -> x.rank() > 0 && x.shape().get(0) == rows);
  }

  private static void forEachSample(Consumer<Sample> test) {
    try (Backend k = Backends.load("reference")) {
      for (OpSpec spec : Operations.all()) {
        for (int seed = 0; seed < SEEDS; seed++) {
          Call call = new Call(spec, spec.draw(new Draw(31L * seed + spec.name().hashCode())));
          List<HostTensor> leaves = new ArrayList<>();
          call.args()
              .forEach((name, value) -> each(call.decidesShape(name) ? null : value, leaves::add));
          if (!leaves.isEmpty() && leaves.stream().allMatch(RowCheckPropertyTest::isSmall)) {
            // Odd seeds share every argument but one.
            List<HostTensor> mapped =
                seed % 2 == 0 ? leaves : List.of(leaves.get(seed / 2 % leaves.size()));
            try (Scope scope = k.scope()) {
              test.accept(new Sample(k, call, mapped, seed));
            }
          }
        }
      }
    }
  }

  private static boolean isSmall(HostTensor leaf) {
    return leaf.size() > 0
        && leaf.size() < 500
        && leaf.type().rank() < 20
        && leaf.dtype() != DType.STRING;
  }

  private static Object each(Object argument, Function<HostTensor, Object> change) {
    return argument instanceof List<?> list
        ? list.stream().map(item -> each(item, change)).toList()
        : argument instanceof HostTensor leaf ? change.apply(leaf) : argument;
  }

  /** A call as a function of some of its tensors. Every third also gives their gradients. */
  private record Sample(Backend k, Call call, List<HostTensor> mapped, int seed)
      implements UnaryOperator<List<Tensor>> {
    @Override
    public List<Tensor> apply(List<Tensor> inputs) {
      List<Tensor> floats = inputs.stream().filter(x -> x.dtype().isFloat()).toList();
      try (Tape tape = k.tape()) {
        tape.watch(floats);
        Map<String, Object> values = new HashMap<>();
        Function<HostTensor, Object> tensors =
            leaf -> mapped.contains(leaf) ? inputs.get(mapped.indexOf(leaf)) : moderate(leaf, 0);
        call.args().forEach((name, value) -> values.put(name, each(value, tensors)));
        Object result = call.spec().invoke(k, values);
        List<Tensor> results =
            (result instanceof List<?> list ? list : List.of(result))
                .stream().map(Tensor.class::cast).toList();
        return seed % 3 != 2
                || floats.isEmpty()
                || results.isEmpty()
                || !results.get(0).dtype().isFloat()
            ? results
            : Stream.concat(
                    results.stream(),
                    tape.gradients(results.get(0), results.get(0), floats).stream())
                .toList();
      }
    }

    List<Tensor> inputs(int variant) {
      return mapped.stream().map(leaf -> moderate(leaf, variant)).toList();
    }

    /** Other floats for each variant, and the same integers in another order. */
    private Tensor moderate(HostTensor leaf, int variant) {
      return leaf.dtype().isFloat() || leaf.dtype().isComplex()
          ? k.array(
              new SplittableRandom(leaf.hashCode() + variant)
                  .doubles(leaf.size(), 0.1, 0.9)
                  .toArray(),
              Shape.of(leaf.type().dims()))
          : variant == 1 && leaf.type().rank() > 0 ? k.flip(leaf.upload(k)) : leaf.upload(k);
    }
  }
}
