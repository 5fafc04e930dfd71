package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.spi.OpCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** What compiled functions compute and hold, by counts. */
class CompiledWorkTest {
  private final CountingEngine<?> engine = CountingEngine.create();
  @AutoClose private final Backend k = Backends.of(engine);

  private Tensor noise(long... dims) {
    return k.random().normal(k.random().key(dims[0]), Shape.of(dims));
  }

  /** The work of a second call. */
  private long work(UnaryOperator<List<Tensor>> function, Tensor input) {
    try (Compiled compiled = k.compile(function)) {
      compiled.apply(List.of(input));
      engine.executed.clear();
      compiled.apply(List.of(input));
      return engine.work();
    }
  }

  /** The function gets the number of rows of a table. */
  private void assertLinear(IntFunction<UnaryOperator<List<Tensor>>> function) {
    long few = work(function.apply(64), k.ones(64, 1024));
    assertThat(work(function.apply(512), k.ones(512, 1024))).isLessThan(12 * few);
  }

  private Tensor withRow(Tensor table, Tensor index, Tensor row) {
    return k.sliceUpdate(table, k.stack(List.of(index, index.times(0))), row.reshape(1, -1));
  }

  private Tensor filled(int rows, Tensor table, Tensor row) {
    return k.foriLoop(
            0, rows, (i, all) -> List.of(withRow(all.get(0), i, row.times(i))), List.of(table))
        .get(0);
  }

  @Test
  void theGradientOfTakeInAScanIsLinear() {
    Tensor two = k.array(new int[] {0, 1});
    assertLinear(
        n ->
            k.grad(
                p ->
                    k.sum(
                        k.foriLoop(
                                0,
                                n - 1,
                                (i, h) ->
                                    List.of(
                                        k.tanh(h.get(0).plus(k.take(p.get(0), two.plus(i), 0)))),
                                List.of(k.zeros(2, 1024)))
                            .get(0))));
  }

  @Test
  void theGradientOfTakeInAWhileLoopIsLinear() {
    assertLinear(
        n ->
            k.grad(
                p ->
                    k.sum(
                        k.whileLoop(
                                s -> k.less(s.get(1), n),
                                s ->
                                    List.of(
                                        k.tanh(s.get(0).plus(k.take(p.get(0), s.get(1), 0))),
                                        s.get(1).plus(1)),
                                List.of(k.zeros(1024), k.array(0)),
                                1000)
                            .get(0))));
  }

  @Test
  void sliceUpdateInALoopIsLinearAndSoIsItsGradient() {
    assertLinear(n -> in -> List.of(filled(n, in.get(0), k.ones(1024))));
    assertLinear(n -> k.grad(p -> k.sum(k.square(filled(n, p.get(0), p.get(0).get(0))))));
  }

  @Test
  void sliceUpdateInNestedLoopsIsLinear() {
    assertLinear(
        n ->
            in ->
                k.foriLoop(
                    0,
                    n / 2,
                    (i, outer) ->
                        k.foriLoop(
                            0,
                            2,
                            (j, all) ->
                                List.of(withRow(all.get(0), i.times(2).plus(j), k.zeros(1024))),
                            outer),
                    in));
  }

  @Test
  void aWhileLoopsGradientDoesNotPayForItsBound() {
    IntToLongFunction work =
        bound ->
            work(
                k.grad(
                    p ->
                        k.sum(
                            k.whileLoop(
                                    s -> k.less(s.get(1), 3),
                                    s -> List.of(k.tanh(s.get(0)), s.get(1).plus(1)),
                                    List.of(p.get(0), k.array(0)),
                                    bound)
                                .get(0))),
                k.ones(256));
    assertThat(work.applyAsLong(Integer.MAX_VALUE)).isLessThan(8 * work.applyAsLong(10));
  }

  @Test
  void theGradientOfACompiledFunctionRunsItsForwardPassOnce() {
    Tensor table = noise(5, 8);
    Function<List<Tensor>, Tensor> loss =
        p -> {
          Tensor hidden = k.tanh(p.get(0).matmul(k.transpose(p.get(1))));
          return k.sum(k.sin(hidden).times(k.take(table, k.argmax(hidden, 1), 0).get(":, :5")));
        };
    List<Tensor> inputs = List.of(noise(64, 8), noise(5, 8));
    List<Tensor> expected = k.grad(loss).apply(inputs);
    try (Compiled compiled = k.compile(p -> List.of(loss.apply(p)))) {
      engine.executed.clear();
      List<Tensor> gradients = k.grad(p -> compiled.apply(p).get(0)).apply(inputs);

      assertThat(engine.count(OpCode.MATMUL, OpCode.MATMUL_TRANSPOSED)).isEqualTo(3);
      assertThat(engine.count(OpCode.TANH, OpCode.SIN, OpCode.ARGMAX)).isEqualTo(3);
      for (int i = 0; i < 2; i++) {
        assertThat(gradients.get(i).toFloatArray())
            .containsExactly(expected.get(i).toFloatArray(), within(1e-4f));
      }
    }
  }

  @Test
  void underRematACompiledFunctionKeepsNothingFromInside() {
    Tensor x = noise(1000);
    try (Compiled compiled = k.compile(p -> List.of(k.sum(k.sin(k.sin(k.sin(p.get(0)))))));
        Tape tape = k.tape()) {
      tape.watch(x);
      long before = k.memory().liveBytes();
      Tensor loss = k.remat(compiled).apply(List.of(x)).get(0);

      assertThat(k.memory().liveBytes() - before).isLessThan(4000);
      assertThat(tape.gradients(loss, List.of(x)).get(0).toFloatArray())
          .containsExactly(
              k.grad(p -> k.sum(k.sin(k.sin(k.sin(p.get(0))))))
                  .apply(List.of(x))
                  .get(0)
                  .toFloatArray(),
              within(1e-6f));
    }
  }

  @Test
  void weightsAreFoldedOnceForAllShapes() {
    Tensor weights = noise(32, 128);
    UnaryOperator<Tensor> layer =
        x -> {
          Tensor raw = k.transpose(k.sin(weights)).reshape(64, 64);
          Tensor scale = k.max(k.exp(raw), 0);
          // Each use of a value is one more path to it.
          for (int i = 0; i < 100; i++) {
            scale = k.maximum(scale, scale.times(0.5));
          }
          return x.matmul(raw.div(scale)).times(scale);
        };
    try (Compiled model = k.compile(in -> List.of(layer.apply(in.get(0))))) {
      model.apply(List.of(k.ones(1, 64))).get(0).close();
      float[] expected = layer.apply(k.ones(1, 64)).toFloatArray();
      long before = k.memory().liveBytes();
      engine.executed.clear();
      for (int rows = 2; rows < 10; rows++) {
        try (Scope scope = k.scope()) {
          assertThat(model.apply(List.of(k.ones(rows, 64))).get(0).get(rows - 1).toFloatArray())
              .containsExactly(expected, within(1e-4f));
        }
      }

      assertThat(engine.count(OpCode.SIN, OpCode.EXP, OpCode.TRANSPOSE, OpCode.DIVIDE)).isZero();
      assertThat(k.memory().liveBytes()).isEqualTo(before);
    }
  }

  @Test
  void aSharedMatrixGetsOneGradientForAllEntries() {
    Tensor weights = noise(40, 30);
    Tensor columns = noise(50, 30, 2);
    Tensor expected =
        k.grad(p -> k.sum(k.sin(k.einsum("mk,bkn->bmn", p.get(0), columns))))
            .apply(List.of(weights))
            .get(0);
    engine.executed.clear();
    Tensor gradient =
        k.grad(p -> k.sum(k.sin(k.vectorizedMap(p.get(0)::matmul, columns))))
            .apply(List.of(weights))
            .get(0);

    assertThat(engine.executed).allMatch(op -> op.result().size() <= 50 * 40 * 2);
    assertThat(gradient.toFloatArray()).containsExactly(expected.toFloatArray(), within(1e-3f));
  }

  @Test
  void aTableThatEachShapeSlicesIsFoldedOnceMoreAndNeverAtACall() {
    Tensor weights = noise(64, 64);
    Tensor ids = k.arange(63, -1, -1);
    Function<Long, Tensor> table =
        rows -> k.tanh(k.take(weights.matmul(weights), ids, 0)).get(":" + rows);
    try (Compiled model =
        k.compile(in -> List.of(in.get(0).plus(table.apply(in.get(0).shape().get(0)))))) {
      List<float[]> results = new ArrayList<>();
      engine.executed.clear();
      for (int call = 0; call < 20; call++) {
        results.add(model.apply(List.of(k.zeros(20 + call % 10, 64))).get(0).toFloatArray());
      }

      assertThat(engine.count(OpCode.MATMUL)).isEqualTo(2);
      assertThat(results.get(19)).isEqualTo(table.apply(29L).toFloatArray());
      assertThat(
              model
                  .export(List.of(k.zeros(3, 64)), op -> op.code() == OpCode.ADD)
                  .program()
                  .steps())
          .hasSize(1);
    }
  }

  @Test
  void theGradientOfTakeInALongLoopHoldsAFewTables() {
    Tensor table = noise(64, 256);
    Tensor ids = k.arange(32);
    k.memory().setLimit(k.memory().liveBytes() + 10 * table.size() * Float.BYTES);
    Compiled gradient =
        k.compile(
            k.grad(
                p ->
                    k.foriLoop(
                            0,
                            128,
                            (i, s) ->
                                List.of(
                                    s.get(0)
                                        .plus(k.sum(k.take(p.get(0), k.mod(ids.plus(i), 64), 0)))),
                            List.of(k.array(0f)))
                        .get(0)));
    assertThat(gradient.apply(List.of(table)).get(0).toFloatArray()).containsOnly(64f);
  }

  @Test
  void theGradientOfSliceUpdateInAWhileLoopIsLinear() {
    assertLinear(
        n ->
            k.grad(
                p -> {
                  Tensor row = p.get(0).get(0);
                  return k.sum(
                      k.square(
                          k.whileLoop(
                                  s -> k.less(s.get(1), n),
                                  s ->
                                      List.of(
                                          withRow(s.get(0), s.get(1), k.sin(row)),
                                          s.get(1).plus(1)),
                                  List.of(p.get(0), k.array(0)),
                                  1000)
                              .get(0)));
                }));
  }
}
