package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

/** Large transposes are put off, and so take other ways through products and their gradients. */
class PutOffTransposeTest {
  /** Small whole numbers, whose sums are exact in any order. */
  private static Tensor numbers(Backend k, DType dtype, long... dims) {
    return k.random().randint(k.random().key(dims.length), Shape.of(dims), -2, 3).cast(dtype);
  }

  @ParameterizedTest
  @CsvSource({"reference, FLOAT32", "reference, FLOAT64", "tensorflow, FLOAT32"})
  void gradientsOfTwoOrdersAreThoseOfATransposeThatWasMade(String backend, DType dtype) {
    try (Backend k = Backends.load(backend)) {
      List<Tensor> inputs = List.of(numbers(k, dtype, 2, 3, 16), numbers(k, dtype, 32, 16));
      List<Tensor> expected = slopes(k, w -> k.stack(k.unstack(w), 1)).apply(inputs);
      UnaryOperator<List<Tensor>> putOff = slopes(k, k::transpose);
      for (List<Tensor> actual : List.of(putOff.apply(inputs), k.compile(putOff).apply(inputs))) {
        assertThat(actual.stream().map(Tensor::toList))
            .containsExactlyElementsOf(expected.stream().map(Tensor::toList).toList());
      }
    }
  }

  private static UnaryOperator<List<Tensor>> slopes(Backend k, UnaryOperator<Tensor> transpose) {
    UnaryOperator<List<Tensor>> first =
        k.grad(p -> k.sum(k.square(p.get(0).matmul(transpose.apply(p.get(1))))));
    UnaryOperator<List<Tensor>> second = k.grad(p -> k.sum(first.apply(p).get(1).times(p.get(1))));
    return p -> Stream.concat(first.apply(p).stream(), second.apply(p).stream()).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void aDenseLayersGradientCopiesNoWeights(String backend) {
    try (Backend k = Backends.load(backend)) {
      List<Tensor> inputs = List.of(k.ones(2, 512), k.ones(256, 512));
      k.memory().setLimit(k.memory().liveBytes() + 256 * 512 * Float.BYTES * 3 / 2);
      Tensor slope =
          k.grad(p -> k.sum(p.get(0).matmul(k.transpose(p.get(1))))).apply(inputs).get(1);
      assertThat(slope.toFloatArray()).containsOnly(2);
    }
  }
}
