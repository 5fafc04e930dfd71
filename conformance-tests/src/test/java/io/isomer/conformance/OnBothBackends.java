package io.isomer.conformance;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on each built-in backend, inside a scope. */
@ParameterizedClass
@ValueSource(strings = {"reference", "tensorflow"})
abstract class OnBothBackends {
  @Parameter String backend;
  Backend k;
  private Scope scope;

  @BeforeEach
  void open() {
    k = Backends.load(backend);
    scope = k.scope();
  }

  @AfterEach
  void close() {
    scope.close();
    k.close();
  }
}
