package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.training.GradientCollector;
import io.isomer.Tensor;

/** While it is open, what is computed from leaves is recorded. */
final class Collector implements GradientCollector {
  private final Autograd autograd;
  private volatile boolean isForTrainer;

  Collector(Autograd autograd) {
    this.autograd = autograd;
  }

  boolean isOpen() {
    return autograd.current() == this;
  }

  /** Whether a trainer's forward pass has run under it. */
  boolean isForTrainer() {
    return isForTrainer;
  }

  void setForTrainer() {
    isForTrainer = true;
  }

  @Override
  public void backward(NDArray target) {
    IsomerArray.of(target)
        .run(
            call -> {
              call.recordEvenIfClosed(this);
              Tensor value = call.read(target);
              Recording recording = call.recordingOf(value.dtype());
              if (recording == null) {
                throw new IllegalStateException(
                    "backward: the target was not computed, while a collector was open, from any array with setRequiresGradient(true)");
              }
              Tensor ones = call.k.ones(value.shape(), value.dtype());
              call.engine.autograd.backward(
                  call, recording, new Recording.Seed(call.node(recording), value, ones));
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
