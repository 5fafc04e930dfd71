package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scanned;
import io.isomer.Scope;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

/** Whole models under {@link Compiled#requireIndependentRows}. A row is a 4 by 4 matrix. */
class RowCheckTest {
  private static final String OTHERS = "depends on other rows: ";
  private static final String POSITION = "depends on its position in the batch: ";
  private static final String NUMBER = "depends on the number of rows";

  private final Backend k = Backends.load("reference");
  private final Scope all = k.scope();
  private final Tensor w = noise(4, 4);
  private int rows;

  @AfterEach
  void close() {
    all.close();
    k.close();
  }

  private Tensor noise(long... dims) {
    return k.random().normal(k.random().key(dims.length), Shape.of(dims));
  }

  private static long n(Tensor x) {
    return x.shape().get(0);
  }

  private void check(UnaryOperator<Tensor> model) {
    try (Scope scope = k.scope();
        Compiled function = k.compile(in -> List.of(model.apply(in.get(0))))) {
      function.requireIndependentRows(List.of(k.zeros(rows, 4, 4)));
    }
  }

  private void passes(UnaryOperator<Tensor> model) {
    assertThatCode(() -> check(model)).doesNotThrowAnyException();
  }

  private void fails(String cause, UnaryOperator<Tensor> model) {
    assertThatThrownBy(() -> check(model))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  private Tensor labels(Tensor x) {
    return k.cast(k.sum(x.reshape(-1, 16), 1), DType.INT32);
  }

  private Tensor attention(Tensor x) {
    Tensor heads =
        k.transpose(x.reshape(-1, 4).matmul(w).reshape(-1, 4, 2, 2), 0, 2, 1, 3).reshape(-1, 4, 2);
    Tensor mask = k.tril(k.ones(2 * n(x), 4, 4));
    Tensor odds = k.softmax(heads.matmul(k.transpose(heads, 0, 2, 1)).times(mask));
    return k.transpose(odds.matmul(heads).reshape(-1, 2, 4, 2), 0, 2, 1, 3).reshape(-1, 4, 4);
  }

  private Tensor recurrent(Tensor x) {
    Scanned steps =
        k.scan(
            (h, in) -> {
              Tensor next = k.tanh(h.get(0).matmul(w).plus(in.get(0)));
              return new Scanned(List.of(next), List.of(next));
            },
            List.of(k.zeros(n(x), 4).matmul(w)),
            List.of(k.transpose(x, 1, 0, 2)));
    return k.transpose(steps.outputs().get(0), 1, 0, 2).plus(k.expandDims(steps.carry().get(0), 1));
  }

  private Tensor dropoutByIds(Tensor x) {
    return k.vectorizedMap(
            row ->
                List.of(
                    k.random()
                        .dropout(
                            k.random().foldIn(k.random().key(1), row.get(1)), row.get(0), 0.5)),
            List.of(x, labels(x)))
        .get(0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 7, 256})
  void modelsThatWorkRowByRowPass(int size) {
    rows = size;
    Tensor kernel = noise(3, 3, 1, 2);
    passes(x -> k.softmax(k.layerNormalization(x.matmul(w).plus(w), null, null)));
    passes(x -> k.maxPool(k.conv(k.expandDims(x, -1), kernel), 2).reshape(n(x), -1));
    passes(this::attention);
    passes(
        x ->
            k.dotProductAttention(
                x.reshape(-1, 4, 2, 2), x.reshape(-1, 4, 2, 2), x.reshape(-1, 4, 2, 2)));
    passes(this::recurrent);
    passes(this::dropoutByIds);
    passes(x -> k.take(w, labels(x), 0).plus(k.oneHot(labels(x), 4)));
    passes(x -> k.sparseCategoricalCrossentropy(labels(x), k.sum(x, 1), true));
    passes(x -> k.takeAlongAxis(k.sort(x), k.topK(x, 2).indices(), 2));
    passes(x -> x.get(k.arange(n(x)), labels(x)));
    passes(
        x ->
            k.setItem(x, k.exp(x.get(Span.all(), Span.to(2))), Span.all(), Span.all().withStep(2)));
    passes(x -> k.setItem(x, k.array(0f), k.arange(n(x)), labels(x)));
    passes(x -> k.einsum("bi,ij,jk->bk", k.sum(x, 1), noise(4, 9), noise(9, 6)));
    passes(x -> k.transpose(w.matmul(k.transpose(k.sum(x, 1)))));
    passes(x -> k.concatenate(List.of(k.tile(noise(1, 1, 4), n(x), 1, 1), x), 1));
    passes(x -> k.split(k.concatenate(List.of(x, k.exp(x)), 0).matmul(w), 2).get(1));
    passes(x -> k.mean(k.repeat(x, 3, 0).reshape(-1, 3, 16), 1));
    passes(x -> k.map(row -> k.cumsum(row.matmul(row), 0), x));
    passes(
        x ->
            k.stack(
                k.unstack(x).stream().map(row -> k.softmax(row, 0).times(k.array(2f))).toList()));
    passes(
        x ->
            k.map(
                row ->
                    k.cond(k.greater(k.sum(row), 0), () -> List.of(row), () -> List.of(w)).get(0),
                x));
    passes(
        x ->
            k.cond(k.greater(k.sum(w.plus(1)), 0), () -> List.of(x), () -> List.of(k.exp(x)))
                .get(0));
    passes(
        x ->
            k.foriLoop(k.array(0), k.array(3), (i, h) -> List.of(h.get(0).matmul(w)), List.of(x))
                .get(0));
    passes(x -> k.image().resize(k.expandDims(x, -1), new long[] {7, 3}));
    passes(x -> k.image().affineTransform(k.expandDims(x, -1), noise(8)));
    passes(x -> k.image().affineTransform(k.expandDims(x, -1), k.max(x.reshape(-1, 2, 8), 1)));
    passes(x -> k.linalg().solve(x, k.exp(x)).plus(k.linalg().svd(x).get(0)));
    passes(x -> k.fft().rfft(x).get(0));
    passes(x -> k.grad(in -> k.sum(k.tanh(in.get(0).matmul(w)))).apply(List.of(x)).get(0));
    passes(x -> x.plus(k.array(new float[(int) n(x)][4][4])).times(k.onesLike(x)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 7, 256})
  void rowsThatMeetAreNamed(int size) {
    rows = size;
    fails(OTHERS + "mean of", x -> x.minus(k.mean(x, 0)));
    fails(OTHERS + "max of", x -> x.div(k.stopGradient(k.max(x))));
    fails(OTHERS + "softmax of", x -> k.softmax(x, 0));
    fails(OTHERS + "cumsum of", x -> k.cumsum(x, 0));
    fails(OTHERS + "slice of", x -> k.flip(x, 0));
    fails(OTHERS, x -> k.sort(x, 0));
    fails(OTHERS, x -> k.roll(x, 1, 0));
    fails(OTHERS, x -> x.minus(x.get(0)));
    fails("a row's result", x -> k.setItem(x, x, labels(x)));
    fails(OTHERS + "take of", x -> k.take(x, labels(x), 0));
    fails(OTHERS, x -> k.take(x, k.arange(n(x)).minus(1), 0));
    fails("a row's result", x -> k.take(x, k.arange(n(x)).plus(labels(x)), 0));
    fails(
        OTHERS,
        x ->
            k.slice(
                k.pad(x, new long[][] {{1, 0}, {0, 0}, {0, 0}}), new long[3], x.shape().asArray()));
    fails(OTHERS + "matmul", x -> k.sum(k.sum(x, 1).matmul(k.transpose(k.sum(x, 1))), 1));
    fails(OTHERS, x -> k.transpose(x, 1, 0, 2).reshape(-1, 4, 4));
    fails(OTHERS, x -> k.sum(x.reshape(16, -1), 0));
    fails(
        OTHERS + "sum of",
        x -> k.cond(k.greater(k.sum(x), 0), () -> List.of(x), () -> List.of(k.exp(x))).get(0));
    fails(
        OTHERS + "max of",
        x ->
            k.whileLoop(h -> k.less(k.max(h.get(0)), 9), h -> List.of(h.get(0).plus(1)), List.of(x))
                .get(0));
    fails(
        OTHERS + "mean of",
        x ->
            k.foriLoop(0, 3, (i, h) -> List.of(h.get(0).minus(k.mean(h.get(0), 0))), List.of(x))
                .get(0));
    fails(
        OTHERS + "a scan carries",
        x -> k.scan((h, in) -> new Scanned(in, h), List.of(w), List.of(x)).outputs().get(0));
    fails(OTHERS, x -> k.map(row -> row.minus(k.mean(x, 0)), x));
    fails(OTHERS, x -> k.stack(Collections.nCopies((int) n(x), x.get(0))));
    fails(OTHERS, x -> k.stack(k.unstack(x).stream().map(row -> row.minus(k.mean(x, 0))).toList()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 7, 256})
  void thePositionAndTheNumberOfRowsMustNotShow(int size) {
    rows = size;
    fails(POSITION + "arange", x -> labels(x).plus(k.arange(n(x))));
    fails(POSITION, x -> k.sum(x.reshape(-1, 16), 1).plus(k.arange(n(x), DType.FLOAT32)));
    fails(
        "take_along_axis of", x -> k.takeAlongAxis(k.sum(x, 1), k.arange(n(x)).reshape(-1, 1), 1));
    fails(POSITION + "one random key", x -> k.random().dropout(k.random().key(1), x, 0.5));
    fails(NUMBER, x -> x.div(n(x)));
    fails(NUMBER, x -> x.times(k.array(1f / n(x))));
    fails(NUMBER, x -> x.div(k.sum(k.onesLike(x))));
    fails(NUMBER, x -> n(x) > 7 ? k.exp(x) : x);
    fails(
        NUMBER,
        x -> k.foriLoop(0, (int) n(x), (i, h) -> List.of(k.tanh(h.get(0))), List.of(x)).get(0));
    fails(NUMBER, x -> k.grad(in -> k.mean(k.tanh(in.get(0)))).apply(List.of(x)).get(0));
  }

  @Test
  void aFunctionForOneNumberOfRowsIsCheckedOnThat() {
    rows = 4;
    Tensor zeros = k.zeros(4, 4, 4);
    Tensor each = noise(4, 1, 1);
    passes(x -> x.reshape(4, 16).matmul(noise(16, 2)));
    passes(x -> x.plus(zeros));
    fails(POSITION + "the constant float32[4, 1, 1]", x -> x.plus(each));
    fails(OTHERS, x -> k.transpose(x, 1, 0, 2));
    fails(OTHERS, x -> k.sum(x, 0));
    try (Variable weight = k.variable(zeros)) {
      fails(POSITION + "the weight", x -> x.plus(weight.value()));
    }
    rows = 1;
    passes(x -> x.reshape(1, 16).matmul(noise(16, 2)));
    fails("one row for each of 7", x -> k.sum(x).reshape(1));
  }

  @Test
  void aLongProgramIsCheckedAndNothingIsLeft() {
    rows = 3;
    long before = k.memory().liveBytes();
    passes(
        x -> {
          Tensor y = labels(x);
          for (int i = 0; i < 5_000; i++) {
            y = y.plus(1);
          }
          return y;
        });
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }
}
