package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdamTest {
  @ParameterizedTest
  @CsvSource({"reference,false", "reference,true", "tensorflow,false", "tensorflow,true"})
  void aConstantGradientMovesAWeightByTheLearningRateAtEachStep(String backend, boolean compile) {
    try (Backend k = Backends.load(backend);
        Variable w = k.variable(k.zeros(1))) {
      Adam adam = new Adam(k, List.of(w));
      UnaryOperator<List<Tensor>> eager =
          gradients -> {
            adam.apply(gradients, 1);
            return List.of();
          };
      UnaryOperator<List<Tensor>> step = compile ? k.compile(eager) : eager;
      for (int i = 0; i < 50; i++) {
        step.apply(List.of(k.ones(1)));
      }
      assertThat(w.value().toFloat()).isCloseTo(-50, within(1e-2f));
    }
  }
}
