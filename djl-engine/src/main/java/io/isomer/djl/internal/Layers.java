package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Dense, convolutional and normalising layers. */
interface Layers extends Extension {
  @Override
  default NDList linear(NDArray input, NDArray weight, @Nullable NDArray bias) {
    return getArray()
        .call(
            call ->
                new NDList(
                    call.publish(
                        dense(
                            call.k, call.read(input), call.read(weight), call.readIfGiven(bias)))));
  }

  @Override
  default NDList embedding(NDArray input, NDArray weight, SparseFormat ofGradient) {
    return getArray()
        .call(
            call -> {
              Tensor table = call.read(weight);
              Tensor rows = call.readIndices("embedding", input, Types.dim(table, 0));
              return new NDList(call.publish(call.k.take(table, rows, 0)));
            });
  }

  @Override
  default NDList dropout(NDArray input, float rate, boolean training) {
    if (!training || rate == 0) {
      IsomerArray same = IsomerArray.of(input);
      return new NDList(IsomerArray.attached(same.getManager(), same.view().again()));
    }
    return getArray().call(call -> new NDList(call.publish(dropped(call, call.read(input), rate))));
  }

  @Override
  default NDList layerNorm(
      NDArray input,
      Shape normalizedShape,
      @Nullable NDArray gamma,
      @Nullable NDArray beta,
      float eps) {
    return getArray()
        .call(
            call -> {
              int[] axes = IntStream.range(-normalizedShape.dimension(), 0).toArray();
              return new NDList(
                  call.publish(
                      call.k.layerNormalization(
                          call.read(input),
                          call.readIfGiven(gamma),
                          call.readIfGiven(beta),
                          axes,
                          eps)));
            });
  }

  @Override
  default NDList batchNorm(
      NDArray input,
      NDArray runningMean,
      NDArray runningVar,
      @Nullable NDArray gamma,
      @Nullable NDArray beta,
      int axis,
      float momentum,
      float eps,
      boolean training) {
    boolean isImage = axis == 1 && IsomerArray.of(input).view().isChannelsLast();
    return getArray()
        .call(
            call -> {
              Backend k = call.k;
              Tensor x = isImage ? call.readChannelsLast(input) : call.read(input);
              int channels = Types.axis(isImage ? -1 : axis, x.rank());
              List<Tensor> moments =
                  training
                      ? k.moments(
                          x, IntStream.range(0, x.rank()).filter(i -> i != channels).toArray())
                      : List.of(call.read(runningMean), call.read(runningVar));
              Tensor y =
                  k.batchNormalization(
                      x,
                      moments.get(0),
                      moments.get(1),
                      channels,
                      call.readIfGiven(beta),
                      call.readIfGiven(gamma),
                      eps);
              NDArray result = isImage ? call.publishChannelsLast(y) : call.publish(y);
              if (training) {
                double count = (double) x.size() / Types.dim(x, channels);
                call.stopRecording();
                blend(call, runningMean, moments.get(0), momentum, 1);
                blend(call, runningVar, moments.get(1), momentum, count / Math.max(1, count - 1));
              }
              return new NDList(result);
            });
  }

  @Override
  default NDList convolution(
      NDArray input,
      NDArray weight,
      @Nullable NDArray bias,
      Shape stride,
      Shape padding,
      Shape dilation,
      int groups) {
    return getArray()
        .call(
            call -> {
              Tensor y =
                  Convolutions.forward(
                      call.readChannelsLast(input),
                      call.read(weight),
                      stride,
                      padding,
                      dilation,
                      groups);
              return new NDList(call.publishChannelsLast(biased(y, call.readIfGiven(bias))));
            });
  }

  @Override
  default NDList deconvolution(
      NDArray input,
      NDArray weight,
      @Nullable NDArray bias,
      Shape stride,
      Shape padding,
      Shape outPadding,
      Shape dilation,
      int groups) {
    return getArray()
        .call(
            call -> {
              Tensor full =
                  Convolutions.transposed(
                      call.readChannelsLast(input), call.read(weight), stride, dilation, groups);
              Tensor y = Convolutions.trimmed(full, padding, outPadding);
              return new NDList(call.publishChannelsLast(biased(y, call.readIfGiven(bias))));
            });
  }

  static Tensor dense(Backend k, Tensor x, Tensor weight, @Nullable Tensor bias) {
    return biased(x.matmul(k.transpose(weight)), bias);
  }

  static Tensor dropped(Call call, Tensor x, double rate) {
    return rate == 1 ? x.times(0) : call.k.random().dropout(call.randomKey(), x, rate);
  }

  private static Tensor biased(Tensor x, @Nullable Tensor bias) {
    return bias == null ? x : x.plus(bias);
  }

  private static void blend(
      Call call, NDArray running, Tensor latest, float kept, double correction) {
    Tensor old = call.read(running);
    call.write(
        running,
        Promotion.inPlace(
            old, old.times(kept).plus(call.k.stopGradient(latest).times((1 - kept) * correction))));
  }
}
