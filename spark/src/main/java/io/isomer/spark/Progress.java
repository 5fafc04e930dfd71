package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a run needs to go on.
 *
 * @param firstSteps the loss and the length of the update, for each of the first few steps
 */
record Progress(long step, HostTensors weights, HostTensors state, List<Double> firstSteps) {
  /** Enough for a momentum to show. */
  static final int FIRST_STEPS = 3;

  /** Says which part of a step is NaN or infinite. */
  static final class NotFinite extends ArithmeticException {
    private static final long serialVersionUID = 1;

    NotFinite(String what) {
      super(what);
    }
  }

  static Progress start(HostTensors initial) {
    return new Progress(0, initial, HostTensors.of(Map.of()), List.of());
  }

  Progress next(Backend k, Optimizer optimizer, MeanGradient mean) {
    if (!Double.isFinite(mean.loss)) {
      throw new NotFinite("the loss is " + mean.loss);
    }
    Scope scope = k.scope();
    try (scope) {
      Map<String, Tensor> moved = weights.toTensors(k);
      Map<String, Tensor> kept = state.toTensors(k);
      // Duplicates, since an optimizer may close what it replaces.
      Map<String, Tensor> before = Maps.mapValues(moved, (name, weight) -> weight.duplicate());
      Map<String, Tensor> gradients =
          Maps.mapValues(
              mean.gradients.toTensors(k),
              (name, gradient) -> gradient.cast(Maps.get(moved, name).dtype()));
      requireFinite("the gradient of", gradients, Map.of());
      optimizer.update(k, step + 1, moved, gradients, kept);
      HostTensors next = like(weights, moved, "the optimizer changed the model");
      requireFinite("the new weight", moved, before);
      requireFinite("the optimizer's state", kept, Map.of());
      return new Progress(
          step + 1,
          next,
          HostTensors.of(kept),
          step < FIRST_STEPS && firstSteps.size() == 2 * step
              ? Stream.concat(firstSteps.stream(), Stream.of(mean.loss, distance(before, moved)))
                  .toList()
              : firstSteps);
    }
  }

  private static void requireFinite(
      String what, Map<String, Tensor> tensors, Map<String, Tensor> before) {
    tensors.forEach(
        (name, tensor) -> {
          if (!isFinite(tensor, before.get(name))) {
            throw new NotFinite(
                what + " \"" + name + "\" is not finite: it has NaN or an infinity");
          }
        });
  }

  /** An infinity that was there before, as in a mask, counts as finite. */
  static boolean isFinite(Tensor x, @Nullable Tensor before) {
    if (!x.dtype().isFloat() && !x.dtype().isComplex()) {
      return true;
    }
    Backend k = x.backend();
    Tensor finite = k.isfinite(widened(x));
    return k.all(finite).toBooleanArray()[0]
        || (before != null
            && k.all(k.logicalOr(finite, k.equal(widened(x), widened(before))))
                .toBooleanArray()[0]);
  }

  private static Tensor widened(Tensor x) {
    return x.dtype().isFloat8() ? x.cast(DType.FLOAT32) : x;
  }

  private static double distance(Map<String, Tensor> before, Map<String, Tensor> after) {
    double squares = 0;
    for (Map.Entry<String, Tensor> weight : before.entrySet()) {
      Backend k = weight.getValue().backend();
      Scope scope = k.scope();
      try (scope) {
        if (weight.getValue().dtype().isFloat()) {
          Tensor change =
              Maps.get(after, weight.getKey())
                  .cast(DType.FLOAT64)
                  .minus(weight.getValue().cast(DType.FLOAT64));
          squares += k.sum(k.square(k.nanToNum(change))).toDouble();
        }
      }
    }
    return Math.sqrt(squares);
  }

  /**
   * The tensors in the order of a model's weights, whose names, dtypes and shapes they must have.
   */
  static HostTensors like(HostTensors model, Map<String, Tensor> tensors, String otherwise) {
    Map<String, String> wanted = Maps.mapValues(model.asMap(), (name, weight) -> weight.toString());
    Map<String, String> found =
        Maps.mapValues(
            tensors, (name, tensor) -> tensor.dtype() + Arrays.toString(tensor.shape().asArray()));
    for (String name : Stream.concat(wanted.keySet().stream(), found.keySet().stream()).toList()) {
      if (!Objects.equals(wanted.get(name), found.get(name))) {
        throw new IllegalArgumentException(
            otherwise
                + ": the weight \""
                + name
                + "\" is "
                + found.getOrDefault(name, "missing")
                + ", but should be "
                + wanted.getOrDefault(name, "absent"));
      }
    }
    return HostTensors.of(Maps.mapValues(wanted, (name, type) -> Maps.get(tensors, name)));
  }
}
