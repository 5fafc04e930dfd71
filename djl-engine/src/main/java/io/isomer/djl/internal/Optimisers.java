package io.isomer.djl.internal;

import ai.djl.ndarray.NDList;
import io.isomer.Tensor;
import java.util.List;

/**
 * The steps of the six optimisers. Each writes the weight and its state, and zeroes the gradient.
 */
interface Optimisers extends Extension {
  @Override
  default void sgdUpdate(
      NDList inputs,
      NDList weights,
      float learningRate,
      float weightDecay,
      float rescaleGrad,
      float clipGrad,
      float momentum,
      boolean lazyUpdate) {
    update(Formula.SGD, inputs, rescaleGrad, clipGrad, weightDecay, learningRate, momentum);
  }

  @Override
  default void nagUpdate(
      NDList inputs,
      NDList weights,
      float learningRate,
      float weightDecay,
      float rescaleGrad,
      float clipGrad,
      float momentum) {
    update(Formula.NESTEROV, inputs, rescaleGrad, clipGrad, weightDecay, learningRate, momentum);
  }

  @Override
  default void adamUpdate(
      NDList inputs,
      NDList weights,
      float learningRate,
      float learningRateBiasCorrection,
      float weightDecay,
      float rescaleGrad,
      float clipGrad,
      float beta1,
      float beta2,
      float epsilon,
      boolean lazyUpdate,
      boolean adamw) {
    update(
        Formula.ADAM,
        inputs,
        rescaleGrad,
        clipGrad,
        adamw ? 0 : weightDecay,
        learningRateBiasCorrection,
        beta1,
        beta2,
        epsilon,
        adamw ? learningRate * weightDecay : 0);
  }

  @Override
  default void adagradUpdate(
      NDList inputs,
      NDList weights,
      float learningRate,
      float weightDecay,
      float rescaleGrad,
      float clipGrad,
      float epsilon) {
    update(Formula.ADAGRAD, inputs, rescaleGrad, clipGrad, weightDecay, learningRate, epsilon);
    if (inputs.get(1).isSparse()) {
      // DJL makes this copy at each step, and would leave it open as long as the model.
      inputs.get(1).close();
    }
  }

  @Override
  default void adadeltaUpdate(
      NDList inputs,
      NDList weights,
      float weightDecay,
      float rescaleGrad,
      float clipGrad,
      float rho,
      float epsilon) {
    update(Formula.ADADELTA, inputs, rescaleGrad, clipGrad, weightDecay, rho, epsilon);
  }

  @Override
  default void rmspropUpdate(
      NDList inputs,
      NDList weights,
      float learningRate,
      float weightDecay,
      float rescaleGrad,
      float clipGrad,
      float rho,
      float momentum,
      float epsilon,
      boolean centered) {
    update(
        centered ? Formula.CENTERED_RMSPROP : Formula.RMSPROP,
        inputs,
        rescaleGrad,
        clipGrad,
        weightDecay,
        learningRate,
        rho,
        epsilon,
        momentum);
  }

  /** The inputs are the weight, its gradient and the optimiser's state. */
  private void update(Formula formula, NDList inputs, float... settings) {
    IsomerArray weight = IsomerArray.of(inputs.get(0));
    weight.run(
        call -> {
          call.stopRecording();
          List<Tensor> next =
              call.engine.updaters.apply(call.k, formula, call.read(inputs), settings);
          for (int i = 0; i < next.size(); i++) {
            call.write(inputs.get(i == 0 ? 0 : i + 1), next.get(i));
          }
        });
    Gradient gradient = weight.gradient();
    if (gradient != null) {
      gradient.store.zero();
    }
  }
}
