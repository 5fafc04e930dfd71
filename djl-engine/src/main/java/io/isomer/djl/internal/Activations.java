package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.stream.IntStream;

/** Activation functions. */
interface Activations extends Extension {
  @Override
  default NDArray relu() {
    return getArray().map(Backend::relu);
  }

  @Override
  default NDArray sigmoid() {
    return getArray().mapInexact(Backend::sigmoid);
  }

  @Override
  default NDArray tanh() {
    return getArray().mapInexact(Backend::tanh);
  }

  @Override
  default NDArray softPlus() {
    return getArray().mapInexact(Backend::softplus);
  }

  @Override
  default NDArray softSign() {
    return getArray().mapInexact(Backend::softsign);
  }

  @Override
  default NDArray leakyRelu(float alpha) {
    return getArray().mapInexact((k, x) -> k.leakyRelu(x, alpha));
  }

  @Override
  default NDArray elu(float alpha) {
    return getArray().mapInexact((k, x) -> k.elu(x, alpha));
  }

  @Override
  default NDArray selu() {
    return getArray().mapInexact(Backend::selu);
  }

  @Override
  default NDArray gelu() {
    return getArray().mapInexact((k, x) -> k.gelu(x, false));
  }

  @Override
  default NDList prelu(NDArray input, NDArray alpha) {
    return new NDList(
        IsomerArray.of(input)
            .compute(
                alpha,
                (x, slopes) -> {
                  Backend k = x.backend();
                  Tensor byChannel =
                      slopes.rank() == 1 && x.rank() > 2
                          ? k.expandDims(slopes, IntStream.range(1, x.rank() - 1).toArray())
                          : slopes;
                  return k.where(k.greater(x, 0), x, x.times(byChannel));
                }));
  }
}
