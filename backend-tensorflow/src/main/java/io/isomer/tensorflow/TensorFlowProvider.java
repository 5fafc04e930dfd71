package io.isomer.tensorflow;

import io.isomer.spi.Engine;
import io.isomer.spi.EngineProvider;
import io.isomer.tensorflow.internal.TensorFlowEngine;
import java.util.ServiceLoader;

/** Makes the TensorFlow backend known under the name {@code tensorflow}. */
public final class TensorFlowProvider implements EngineProvider {
  /** For {@link ServiceLoader}, and for programs that wrap the engine. It loads nothing. */
  public TensorFlowProvider() {}

  @Override
  public String name() {
    return "tensorflow";
  }

  @Override
  public int priority() {
    return 100;
  }

  @Override
  public Engine<?> open() {
    return TensorFlowEngine.open(name());
  }
}
