package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.training.GradientCollector;
import io.isomer.Tensor;

/** While it is open, what is computed from leaves is noted. */
final class Collector implements GradientCollector {
  private final Autograd autograd;

  Collector(Autograd autograd) {
    this.autograd = autograd;
  }

  boolean isOpen() {
    return autograd.current() == this;
  }

  @Override
  public void backward(NDArray target) {
    if (!isOpen()) {
      throw new IllegalStateException("backward: the GradientCollector is closed");
    }
    IsomerArray.of(target)
        .run(
            call -> {
              Tensor value = call.read(target);
              Recording recording = call.recordingOf(value);
              if (recording == null || recording.collector != this) {
                throw new IllegalStateException(
                    "backward: the target was not computed, while this collector was open, from any array with setRequiresGradient(true)");
              }
              recording.backward(call, value);
            });
  }

  @Override
  public void zeroGradients() {
    autograd.zeroGradients();
  }

  @Override
  public void close() {
    autograd.close(this);
  }
}
