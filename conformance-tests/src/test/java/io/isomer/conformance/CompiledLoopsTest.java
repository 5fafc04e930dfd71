package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scanned;
import io.isomer.Tensor;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

/** Loops that are long or large enough for checkpoints and for updates in place. */
class CompiledLoopsTest extends OnBothBackends {
  private Tensor noise(long... dims) {
    return k.random().normal(k.random().key(dims[0]), Shape.of(dims));
  }

  /** Twice, since a call that wrote into its input would change the second. */
  private void assertAsEager(
      UnaryOperator<List<Tensor>> function, Compiled compiled, Tensor... inputs) {
    List<Tensor> expected = function.apply(List.of(inputs));
    for (int call = 0; call < 2; call++) {
      List<Tensor> results = compiled.apply(List.of(inputs));
      for (int i = 0; i < expected.size(); i++) {
        double error = k.max(k.abs(results.get(i).minus(expected.get(i)))).toDouble();
        assertThat(error).isLessThanOrEqualTo(1e-4 * k.max(k.abs(expected.get(i))).toDouble());
      }
    }
  }

  private void assertAsEager(UnaryOperator<List<Tensor>> function, Tensor... inputs) {
    assertAsEager(function, k.compile(function), inputs);
  }

  private Tensor loss(Tensor start, Tensor table, Tensor count, int bound) {
    return k.sum(
        k.square(
            k.whileLoop(
                    s -> k.less(s.get(1), count),
                    s ->
                        List.of(
                            s.get(0)
                                .plus(
                                    k.sin(s.get(0).times(k.take(table, s.get(1), 0))).times(0.05)),
                            s.get(1).plus(1)),
                    List.of(start, k.array(0)),
                    bound)
                .get(0)));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 16, 17, 290})
  void aWhileLoopHasItsGradientAtEveryLength(int bound) {
    UnaryOperator<List<Tensor>> gradient =
        in ->
            k.grad(p -> loss(p.get(0), p.get(1), in.get(2), bound).plus(k.sum(p.get(1)).times(0)))
                .apply(in.subList(0, 2));
    Compiled compiled = k.compile(gradient);
    for (int count : new int[] {0, 1, 5, 7, 8, 49, 50, 300}) {
      assertAsEager(gradient, compiled, noise(128), noise(300, 128), k.array(count));
    }
  }

  @Test
  void aWhileLoopHasASecondGradient() {
    Tensor table = noise(20, 3);
    UnaryOperator<List<Tensor>> first = k.grad(p -> loss(p.get(0), table, k.array(7), 20));
    assertAsEager(k.grad(p -> k.sum(k.square(first.apply(p).get(0)))), noise(3));
  }

  @Test
  void lookupsInAScanAddUpWhereTheyRepeat() {
    Tensor ids = k.array(new int[][] {{0, 3}, {3, 3}, {-1, 0}});
    assertAsEager(
        k.grad(
            p ->
                k.sum(
                    k.scan(
                            (h, id) ->
                                new Scanned(
                                    List.of(
                                        k.tanh(
                                            h.get(0)
                                                .times(k.mean(p.get(0)))
                                                .plus(k.take(p.get(0), id.get(0), 1)))),
                                    List.of()),
                            List.of(k.ones(2, 2)),
                            List.of(ids))
                        .carry()
                        .get(0))),
        noise(2, 9));
  }

  /**
   * Of one product that the loss needs, one that it does not, and one whose matrix is used again.
   */
  private Tensor recurrentLoss(List<Tensor> p, boolean reverse) {
    Scanned run =
        k.scan(
            (state, row) -> {
              Tensor h = k.tanh(state.get(0).matmul(p.get(0)).plus(row.get(0)));
              Tensor c = k.sin(state.get(1).matmul(p.get(1))).plus(h.matmul(p.get(1)));
              return new Scanned(List.of(h, c), List.of(c, state.get(0).matmul(p.get(1))));
            },
            List.of(p.get(2), p.get(2).times(2)),
            List.of(p.get(3)),
            null,
            reverse);
    return k.sum(k.square(run.outputs().get(0))).plus(k.sum(run.carry().get(0)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRecurrentProductHasItsFirstAndSecondGradients(boolean reverse) {
    Tensor[] inputs = {noise(3, 3).div(2), k.cos(noise(3, 3)).div(2), noise(2, 3), noise(5, 2, 3)};
    UnaryOperator<List<Tensor>> first = k.grad(p -> recurrentLoss(p, reverse));

    assertAsEager(first, inputs);
    assertAsEager(k.grad(p -> k.sum(k.square(first.apply(p).get(0)))), inputs);
  }

  private Tensor withRow(Tensor table, Tensor index) {
    Tensor row = k.take(table, k.maximum(index.minus(1), 0), 0).plus(1).reshape(1, -1);
    return k.sliceUpdate(table, k.stack(List.of(index, index.times(0))), row);
  }

  @Test
  void anUpdateInPlaceChangesNothingThatIsStillUsed() {
    List<BiFunction<Tensor, List<Tensor>, List<Tensor>>> bodies =
        List.of(
            (i, s) -> List.of(withRow(s.get(0), i), s.get(1)),
            (i, s) -> List.of(withRow(s.get(0), i), s.get(0)),
            (i, s) -> List.of(s.get(1), withRow(s.get(0), i)),
            (i, s) -> Collections.nCopies(2, withRow(s.get(0), i)),
            (i, s) -> List.of(withRow(s.get(0), i), withRow(s.get(1), i.plus(1))),
            (i, s) ->
                List.of(
                    withRow(s.get(0).reshape(-1).reshape(8, -1), i),
                    k.view(k.view(s.get(0), DType.INT32), DType.FLOAT32)),
            (i, s) ->
                List.of(
                    k.foriLoop(
                            0, 2, (j, t) -> List.of(withRow(t.get(0), i.plus(j))), s.subList(0, 1))
                        .get(0),
                    s.get(0)),
            (i, s) -> {
              Tensor once = withRow(s.get(0), i);
              return List.of(
                  once,
                  k.foriLoop(0, 2, (j, t) -> List.of(withRow(t.get(0), j.plus(5))), List.of(once))
                      .get(0));
            });
    for (BiFunction<Tensor, List<Tensor>, List<Tensor>> body : bodies) {
      assertAsEager(
          in -> {
            List<Tensor> first = k.foriLoop(0, 4, body, List.of(in.get(0), in.get(0)));
            List<Tensor> second = k.foriLoop(2, 6, body, first);
            return List.of(
                first.get(0), first.get(1), second.get(0), second.get(1), in.get(0).plus(0));
          },
          noise(8, 8192));
    }
  }

  @Test
  void theRowsOfAScanAreNotWrittenOverByLaterIterations() {
    assertAsEager(
        in ->
            k.scan(
                    (s, i) -> {
                      List<Tensor> next = List.of(withRow(s.get(0), i.get(0)));
                      return new Scanned(next, next);
                    },
                    in,
                    List.of(k.arange(4)))
                .outputs(),
        noise(8, 8192));
  }

  @Test
  void aBadShapeIsNamedBeforeABadIndexEagerAndCompiled() {
    UnaryOperator<List<Tensor>> write = in -> List.of(k.setItem(in.get(0), in.get(2), in.get(1)));
    List<Tensor> inputs =
        List.of(k.array(new float[2]), k.array(new int[] {0, 7}), k.array(new float[3]));
    for (UnaryOperator<List<Tensor>> call :
        List.<UnaryOperator<List<Tensor>>>of(write, k.compile(write)::apply)) {
      assertThatThrownBy(() -> call.apply(inputs)).hasMessageContaining("broadcast");
    }
    assertThatThrownBy(() -> k.setItem(inputs.get(0), k.array(1f), inputs.get(1)))
        .hasMessageContaining("index 7")
        .hasMessageContaining("float32[2]");
  }

  @Test
  void aRunawayLoopCanBeInterrupted() throws InterruptedException {
    List<UnaryOperator<List<Tensor>>> loops =
        List.of(
            in -> k.whileLoop(s -> k.less(s.get(0), 2), s -> List.of(k.sin(s.get(0))), in),
            in -> k.foriLoop(0, Integer.MAX_VALUE, (i, s) -> List.of(k.sin(s.get(0))), in));
    for (UnaryOperator<List<Tensor>> loop : loops) {
      Compiled compiled = k.compile(loop);
      List<Tensor> inputs = List.of(k.array(1f));
      long before = k.memory().liveBytes();
      FutureTask<List<Tensor>> call = new FutureTask<>(() -> compiled.apply(inputs));
      Thread thread = new Thread(call);
      thread.start();
      thread.join(200);
      thread.interrupt();

      assertThatThrownBy(() -> call.get(1, TimeUnit.MINUTES))
          .hasCauseInstanceOf(CancellationException.class)
          .hasMessageContaining("interrupted");
      compiled.close();
      assertThat(k.memory().liveBytes()).isEqualTo(before);
    }
  }

  /** TensorFlow runs the first iterations in Java, and then stretches of them as a function. */
  @Test
  void aLoopCountsRightAcrossItsStretches() {
    Compiled counting =
        k.compile(
            in ->
                k.whileLoop(
                    s -> k.less(s.get(0), in.get(0)),
                    s -> List.of(s.get(0).plus(1), s.get(0)),
                    List.of(k.array(0), k.array(-1))));
    for (int count : new int[] {0, 200, 200, 0, 9000}) {
      assertThat(counting.apply(List.of(k.array(count))))
          .map(Tensor::toInt)
          .containsExactly(count, count - 1);
    }
    Compiled summing =
        k.compile(in -> k.foriLoop(0, 70_001, (i, s) -> List.of(s.get(0).plus(i)), in));
    assertThat(summing.apply(List.of(k.array(0L))).get(0).toLong()).isEqualTo(70_001L * 35_000);
  }

  @Test
  void aScanGivesTheSameBeforeAndAfterItBecomesAFunction() {
    UnaryOperator<List<Tensor>> gradient =
        k.grad(
            p ->
                k.sum(
                    k.square(
                        k.scan(
                                (h, x) ->
                                    new Scanned(
                                        List.of(k.tanh(h.get(0).plus(x.get(0)))),
                                        List.of(h.get(0), x.get(0))),
                                List.of(k.ones(3)),
                                p)
                            .outputs()
                            .get(0))));
    Compiled compiled = k.compile(gradient);
    for (int call = 0; call < 3; call++) {
      assertAsEager(gradient, compiled, noise(100, 3));
    }
  }
}
