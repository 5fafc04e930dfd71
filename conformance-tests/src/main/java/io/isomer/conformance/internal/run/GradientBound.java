package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.BackwardFunction;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.Grad;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.cases.Program;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import io.isomer.conformance.internal.ops.FinishedCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tolerance of a case's gradients. Their sums may cancel, so it is measured: by how far they
 * move when the cotangent, and the results of inexact steps, change in their last digits.
 */
final class GradientBound {
  private static final int TRIALS = 4;
  private static final int MARGIN = 8;

  /** Their gradients subtract a result from 1, which no change of a saturated input shows. */
  private static final List<String> SATURATING =
      List.of("tanh", "sigmoid", "softmax", "log_softmax");

  private GradientBound() {}

  static Tolerance of(Backend backend, Case testCase, Outcome outcome) {
    Program program = testCase.program();
    Grad grad = Objects.requireNonNull(program.grad());
    List<DType> dtypes =
        new ArrayList<>(outcome.tensors().stream().map(HostTensor::dtype).toList());
    double drift = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      SplittableRandom random = new SplittableRandom(trial);
      Outcome pushed =
          Interpreter.run(
              backend,
              testCase,
              (spec, values, last) -> {
                Object plain = spec.invoke(backend, values);
                FinishedCall call = FinishedCall.of(backend, spec, values, plain);
                dtypes.add(call.result().dtype());
                boolean inexact =
                    spec.bound().tolerance(call, true).mode() == Tolerance.Mode.ROUNDED;
                Map<String, @Nullable Object> inputs = new HashMap<>(values);
                inputs.replaceAll((name, value) -> inexact ? shaken(value, random) : value);
                // A factor on the last result is the same factor on the cotangent.
                Object result = inexact ? spec.invoke(backend, inputs) : plain;
                if (SATURATING.contains(spec.name()) && values.get("x") instanceof Tensor x) {
                  result = leaking((Tensor) result, x, spec.name().equals("log_softmax"), random);
                }
                return last ? Objects.requireNonNull(shaken(result, random)) : result;
              });
      for (int i = 0; i < grad.wrt().size() && pushed.hasFormOf(outcome); i++) {
        HostTensor plain = outcome.tensors().get(i);
        HostTensor moved = pushed.tensors().get(i);
        drift = Math.max(drift, largest(plain.size(), at -> plain.part(at) - moved.part(at)));
      }
    }
    List<FloatFormat> formats =
        dtypes.stream().filter(FloatFormat::covers).map(FloatFormat::of).toList();
    double rtol = formats.stream().mapToDouble(GradientBound::push).max().orElse(0);
    double tiny =
        formats.stream()
            .mapToDouble(
                format -> format == FloatFormat.FLOAT16 ? 0x1p-24 : format.smallestNormal())
            .max()
            .orElse(0);
    double size =
        outcome.tensors().stream()
            .mapToDouble(tensor -> largest(tensor.size(), tensor::part))
            .max()
            .orElse(0);
    return Tolerance.within(2 * rtol, MARGIN * (drift + tiny) + rtol * size);
  }

  /** The same result, whose cotangent also reaches x directly, as far as an error in it would. */
  private static Tensor leaking(
      Tensor result, Tensor x, boolean isLogarithm, SplittableRandom random) {
    if (!x.dtype().isFloat() || x.dtype() != result.dtype()) {
      return result;
    }
    Backend k = x.backend();
    BackwardFunction backward =
        (inputs, results, cotangents) -> {
          Tensor scaled =
              cotangents.get(0).times(isLogarithm ? k.exp(results.get(0)) : results.get(0));
          return List.of(
              cotangents.get(0),
              scaled.times(push(FloatFormat.of(x.dtype())) * random.nextDouble(-1, 1)));
        };
    return k.customGradient(inputs -> inputs.subList(0, 1), backward)
        .apply(List.of(result, x))
        .get(0);
  }

  /** Times factors near 1, in a step that the tape notes. */
  private static @Nullable Object shaken(@Nullable Object value, SplittableRandom random) {
    if (value instanceof List<?> list) {
      return list.stream().map(item -> shaken(item, random)).toList();
    }
    if (!(value instanceof Tensor tensor)
        || !tensor.dtype().isFloat()
        || tensor.dtype().isFloat8()) {
      return value;
    }
    double push = push(FloatFormat.of(tensor.dtype()));
    Backend backend = tensor.backend();
    return backend.multiply(
        tensor,
        backend.array(
            random.doubles(tensor.size(), 1 - push, 1 + push).toArray(),
            tensor.shape(),
            tensor.dtype()));
  }

  private static double push(FloatFormat format) {
    return (format.epsilon() > FloatFormat.FLOAT32.epsilon() ? 1 : 8) * format.epsilon();
  }

  private static double largest(int count, IntToDoubleFunction value) {
    return IntStream.range(0, count)
        .mapToDouble(value)
        .map(Math::abs)
        .filter(Double::isFinite)
        .max()
        .orElse(0);
  }
}
