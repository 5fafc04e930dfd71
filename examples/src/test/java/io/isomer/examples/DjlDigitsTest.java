package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.djl.IsomerDjl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DjlDigitsTest {
  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void easyTrainLearnsTheDigits(String backend) throws Exception {
    try (Backend k = Backends.load(backend)) {
      assertThat(DjlDigits.train(IsomerDjl.engineOn(k), 3)).isGreaterThan(0.9f);
    }
  }
}
