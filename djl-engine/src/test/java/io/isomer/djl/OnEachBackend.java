package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import io.isomer.Backend;
import io.isomer.Backends;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a class's tests on both backends. */
@ParameterizedClass
@ValueSource(strings = {"reference", "tensorflow"})
abstract class OnEachBackend {

  @org.junit.jupiter.params.Parameter String backendName;

  Engine engine;
  NDManager manager;
  Backend k;

  @BeforeEach
  void open() {
    k = Backends.load(backendName);
    engine = IsomerDjl.engineOn(k);
    manager = engine.newBaseManager();
  }

  @AfterEach
  void close() {
    manager.close();
    k.close();
  }

  static void assertClose(NDArray actual, NDArray expected, double tolerance) {
    assertThat(actual.getDataType() + " " + actual.getShape())
        .isEqualTo(expected.getDataType() + " " + expected.getShape());
    assertThat(actual.toType(DataType.FLOAT64, false).toDoubleArray())
        .containsExactly(
            expected.toType(DataType.FLOAT64, false).toDoubleArray(), within(tolerance));
  }
}
