package io.isomer.djl.internal;

import ai.djl.ndarray.NDList;
import ai.djl.training.Trainer;
import ai.djl.training.TrainingConfig;

/** Tells the open collector that its gradients are waiting for a step. */
final class IsomerTrainer extends Trainer {
  IsomerTrainer(IsomerModel model, TrainingConfig config) {
    super(model, config);
  }

  @Override
  public NDList forward(NDList input) {
    tellCollector();
    return super.forward(input);
  }

  @Override
  public NDList forward(NDList data, NDList labels) {
    tellCollector();
    return super.forward(data, labels);
  }

  private void tellCollector() {
    Collector open = IsomerManager.of(getManager()).getEngine().autograd.current();
    if (open != null) {
      open.setForTrainer();
    }
  }
}
