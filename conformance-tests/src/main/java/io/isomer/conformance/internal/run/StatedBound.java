package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import io.isomer.conformance.internal.ops.FinishedCall;
import io.isomer.conformance.internal.ops.OpSpec;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The tolerance that the specification gives a whole program.
 *
 * <p>The last call has its own bound. What earlier calls add is measured, by running the program
 * again with each of their results pushed about within its bound.
 */
final class StatedBound implements Interpreter.Interceptor {
  private static final int TRIALS = 6;
  private static final int MARGIN = 4;

  private final Backend backend;
  private final boolean flushing;
  private Tolerance ofLastCall = Tolerance.BITS;
  private Tolerance.Mode loosestEarlier = Tolerance.Mode.BITS;

  private StatedBound(Backend backend, boolean flushing) {
    this.flushing = flushing;
    this.backend = backend;
  }

  /** The tolerance round an outcome that the backend gave, and that holds results. */
  static Tolerance of(Backend backend, Case testCase, Outcome outcome, boolean flushing) {
    if (outcome.tensors().stream().noneMatch(result -> FloatFormat.covers(result.dtype()))) {
      return Tolerance.EXACT;
    }
    StatedBound bound = new StatedBound(backend, flushing);
    Outcome again = Interpreter.run(backend, testCase, bound);
    if (!again.returned()) {
      throw new UnsupportedOperationException(
          "its bound cannot be worked out on this backend: " + again);
    }
    Tolerance tolerance = bound.ofLastCall.atLeast(bound.loosestEarlier);
    if (bound.loosestEarlier != Tolerance.Mode.ROUNDED) {
      return tolerance;
    }
    double[] drift =
        new double[outcome.tensors().stream().mapToInt(HostTensor::size).max().orElse(0)];
    for (int trial = 0; trial < TRIALS; trial++) {
      Outcome pushed = Interpreter.run(backend, testCase, bound.pushing(trial));
      for (int result = 0;
          result < outcome.tensors().size() && pushed.hasFormOf(outcome);
          result++) {
        widen(drift, outcome.tensors().get(result), pushed.tensors().get(result));
      }
    }
    return tolerance.plus(i -> MARGIN * drift[i]);
  }

  @Override
  public Object call(OpSpec spec, Map<String, @Nullable Object> values, boolean last) {
    Object result = spec.invoke(backend, values);
    Tolerance tolerance =
        spec.bound().tolerance(FinishedCall.of(backend, spec, values, result), flushing);
    if (last) {
      ofLastCall = tolerance;
    } else {
      loosestEarlier = tolerance.atLeast(loosestEarlier).mode();
    }
    return result;
  }

  /**
   * The first trial pushes everything up, the second down, and the rest either way. The roundings
   * inside a sum of n terms are taken to be independent, so that they grow with the root of n: at
   * their worst in every layer, they would excuse a wrong model.
   */
  private Interpreter.Interceptor pushing(int trial) {
    SplittableRandom random = new SplittableRandom(trial);
    return (spec, values, last) -> {
      Object result = spec.invoke(backend, values);
      FinishedCall step = FinishedCall.of(backend, spec, values, result);
      Tolerance tolerance = last ? Tolerance.BITS : spec.bound().tolerance(step, flushing);
      if (tolerance.mode() != Tolerance.Mode.ROUNDED) {
        return result;
      }
      UnaryOperator<Object> push =
          each ->
              each instanceof Tensor tensor && FloatFormat.covers(tensor.dtype())
                  ? pushed(
                      HostTensor.download(tensor),
                      tolerance,
                      Math.max(1, step.terms()),
                      trial,
                      random)
                  : each;
      return result instanceof List<?> list ? list.stream().map(push).toList() : push.apply(result);
    };
  }

  private Tensor pushed(
      HostTensor host, Tolerance tolerance, double terms, int trial, SplittableRandom random) {
    return host.mapParts(
            part -> {
              int index = part / host.partsPerElement();
              if (tolerance.extra().applyAsDouble(index) == Tolerance.OPEN) {
                return Double.isNaN(host.part(part)) ? 1 : Double.NaN;
              }
              double modulus = host.modulus(index);
              double own = tolerance.atol() + tolerance.rtol() * modulus;
              double push =
                  (trial < 2 ? 1 - 2 * trial : random.nextDouble(-1, 1)) * own
                      + random.nextDouble(-1, 1)
                          * tolerance.extra().applyAsDouble(index)
                          / Math.sqrt(terms);
              return Double.isFinite(modulus) ? host.part(part) + push : host.part(part);
            })
        .upload(backend);
  }

  private static void widen(double[] drift, HostTensor plain, HostTensor pushed) {
    int parts = FloatFormat.covers(plain.dtype()) ? plain.size() * plain.partsPerElement() : 0;
    for (int part = 0; part < parts; part++) {
      if (Double.compare(plain.part(part), pushed.part(part)) != 0) {
        int index = part / plain.partsPerElement();
        drift[index] = Math.max(drift[index], Math.abs(plain.part(part) - pushed.part(part)));
      }
    }
  }
}
