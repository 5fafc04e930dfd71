package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;
import java.util.List;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/** The layers that add noise in training. */
final class Dropouts {
  /** The value at which SELU saturates. */
  private static final double SELU_FLOOR = -1.7580993408473766;

  private Dropouts() {}

  static void addTo(Table<Kind> table) {
    table.add(
        "Dropout",
        "rate noise_shape=null seed=null",
        noise("rate", (call, x, rate) -> dropout(call, x, rate, noiseShape(call, x))));
    for (int rank = 1; rank <= 3; rank++) {
      table.add(
          "SpatialDropout" + rank + "D",
          "rate seed=null !noise_shape=null" + Layout.OPTION,
          noise(
              "rate",
              (call, x, rate) ->
                  dropout(
                      call,
                      x,
                      rate,
                      Shape.of(
                          Dims.along(
                              x, 0, Layout.of(call.config(), x.rank() - 2).channelAxis())))));
    }
    table.add("AlphaDropout", "rate noise_shape=null seed=null", noise("rate", Dropouts::alpha));
    table.add(
        "GaussianDropout",
        "rate seed=null",
        noise(
            "rate",
            (call, x, rate) ->
                x.times(normal(call, x).times(Math.sqrt(rate / (1 - rate))).plus(1))));
    table.add(
        "GaussianNoise",
        "stddev seed=null",
        noise("stddev", (call, x, stddev) -> x.plus(normal(call, x).times(stddev))));
    table.add(
        "keras.src.applications.convnext",
        "StochasticDepth",
        "drop_path_rate",
        noise(
            "drop_path_rate",
            (call, x, rate) -> dropout(call, x, rate, Shape.of(Dims.along(x, 0)))));
  }

  private interface Noise {
    Tensor add(Call call, Tensor x, double amount);
  }

  private static Kind noise(String option, Noise noise) {
    return Kind.keepsMask(
        call -> {
          double amount = amount(call.config(), option);
          return call.training() && amount > 0
              ? noise.add(call, call.input().cast(call.dtype()), amount)
              : call.input();
        });
  }

  private static double amount(Config c, String option) {
    boolean rate = !option.equals("stddev");
    double amount = c.number(option);
    if (!(amount >= 0 && (amount < 1 || !rate))) {
      throw c.invalid(option, rate ? "at least 0, and below 1" : "at least 0");
    }
    return amount;
  }

  /** Dropout in training, at the rate in an option. */
  static Tensor drop(Call call, String option, Tensor x) {
    double rate = amount(call.config(), option);
    return call.training() && rate > 0 ? dropout(call, x, rate, x.shape()) : x;
  }

  private static Tensor dropout(Call call, Tensor x, double rate, Shape shape) {
    return call.backend().random().dropout(call.key(), x, rate, shape);
  }

  private static Shape noiseShape(Call call, Tensor x) {
    List<?> given = call.config().list("noise_shape");
    return given.isEmpty()
        ? x.shape()
        : Shape.of(
            IntStream.range(0, given.size())
                .mapToLong(i -> given.get(i) instanceof Long dim ? dim : Dims.dim(x, i))
                .toArray());
  }

  private static Tensor normal(Call call, Tensor x) {
    return call.backend().random().normal(call.key(), x.shape(), x.dtype());
  }

  /** It keeps the mean and the variance of SELU's outputs. */
  private static Tensor alpha(Call call, Tensor x, double rate) {
    Backend k = call.backend();
    Tensor kept = k.greaterEqual(k.random().uniform(call.key(), noiseShape(call, x)), rate);
    double scale = 1 / Math.sqrt((1 - rate) * (1 + rate * SELU_FLOOR * SELU_FLOOR));
    return k.where(kept, x, SELU_FLOOR).minus(SELU_FLOOR * rate).times(scale);
  }
}
