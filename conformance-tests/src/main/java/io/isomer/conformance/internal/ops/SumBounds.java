package io.isomer.conformance.internal.ops;

import io.isomer.Backend;
import io.isomer.Padding;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The bounds that depend on the inputs. Each is worked out in float64, on the step's backend. */
final class SumBounds {
  private static final String THE_SUM_BOUND = "the sum bound";

  static final Bound SUM =
      Bounds.overAxes(THE_SUM_BOUND, (call, p, flushing) -> sum(call, Form.SUM));
  static final Bound MEAN =
      Bounds.overAxes(THE_SUM_BOUND, (call, p, flushing) -> sum(call, Form.MEAN));
  static final Bound PRODUCT =
      Bounds.overAxes(
          "rtol (n + 2) eps, plus one rounding",
          (call, p, flushing) ->
              product(
                  call,
                  List.of("x"),
                  logarithms ->
                      call.backend().sum(logarithms.get(0), call.arguments().axes(), false)));
  static final Bound VARIANCE =
      Bounds.overAxes("the sum bound, about the mean", (call, p, flushing) -> variance(call));
  static final Bound NORMALIZATION =
      Bounds.overAxes(
          "the bounds of mean and var, carried through",
          (call, p, flushing) -> normalization(call));

  private enum Form {
    SUM,
    MEAN,
    PRODUCTS,
    CONVOLUTION,
    WINDOW_MEAN
  }

  private SumBounds() {}

  static Bound products(ToDoubleFunction<Arguments> terms) {
    return new Bound(THE_SUM_BOUND, terms, (call, p, flushing) -> sum(call, Form.PRODUCTS));
  }

  static Bound convolution(ToDoubleFunction<Arguments> terms) {
    return new Bound(THE_SUM_BOUND, terms, (call, p, flushing) -> sum(call, Form.CONVOLUTION));
  }

  static Bound averages(ToDoubleFunction<Arguments> terms) {
    return new Bound(THE_SUM_BOUND, terms, (call, p, flushing) -> sum(call, Form.WINDOW_MEAN));
  }

  /** For sums of some of the operands; the others are indices. */
  static Bound scattered(ToDoubleFunction<Arguments> terms, String... summed) {
    return new Bound(
        THE_SUM_BOUND, terms, (call, p, flushing) -> sum(call, Form.PRODUCTS, List.of(summed)));
  }

  private static Tolerance sum(FinishedCall step, Form form) {
    return sum(step, form, step.operands());
  }

  private static Tolerance sum(FinishedCall step, Form form, List<String> operands) {
    Precision precision = new Precision(step.result().dtype());
    double terms = step.terms();
    boolean averages = form == Form.MEAN || form == Form.WINDOW_MEAN;
    boolean onlyAdds = form == Form.SUM;
    Map<String, @Nullable Object> absolute = new HashMap<>(step.values());
    absolute.remove("dtype");
    for (String operand : operands) {
      Tensor x = step.widened(operand);
      // Non-finite terms decide a result by themselves, except in a complex product or quotient.
      absolute.put(operand, step.backend().abs(step.isComplex() && !onlyAdds ? x : finite(x, 0)));
    }
    double[] total = ((Tensor) step.spec().invoke(step.backend(), absolute)).toDoubleArray();
    boolean weightMeetsPadding =
        form == Form.CONVOLUTION
            && step.arguments().get("padding") == Padding.SAME
            && !step.backend()
                .all(step.backend().isfinite(step.widened("kernel")))
                .toBooleanArray()[0];
    HostTensor result = HostTensor.download(step.result());
    double relative =
        onlyAdds || form == Form.MEAN ? precision.cappedSumming(terms) : precision.summing(terms);
    double safe =
        precision.accumulator().largest() / (1 + relative) / (averages ? Math.max(terms, 1) : 1);
    return Tolerance.rounded(precision.eps(), precision.underflow(terms))
        .plus(
            i -> {
              if (terms == 0) {
                return 0;
              }
              return total[i] <= safe && !(weightMeetsPadding && !Double.isFinite(result.part(i)))
                  ? relative * total[i]
                  : Tolerance.OPEN;
            });
  }

  /**
   * Open where some order of the factors leaves the range; {@code add} sums as the call multiplies.
   */
  static Tolerance product(
      FinishedCall step, List<String> factors, Function<List<Tensor>, Tensor> add) {
    Backend k = step.backend();
    Precision precision = new Precision(step.result().dtype());
    List<Tensor> logarithms =
        factors.stream()
            .map(step::widened)
            .map(x -> k.abs(step.isComplex() ? x : finite(x, 1)))
            .map(size -> k.log(k.where(k.equal(size, 0), 1, size)))
            .toList();
    double[] growth =
        add.apply(logarithms.stream().map(x -> k.maximum(x, 0)).toList()).toDoubleArray();
    double[] decay =
        add.apply(logarithms.stream().map(x -> k.minimum(x, 0)).toList()).toDoubleArray();
    double highest = Math.log(precision.accumulator().largest() / 2);
    double lowest =
        Math.log(
            precision.accumulator().smallestNormal() / (step.isComplex() ? precision.eps() : 0.5));
    return Tolerance.rounded(
            precision.summing(step.terms()) + precision.eps(), precision.underflow(0))
        .plus(i -> growth[i] <= highest && decay[i] >= lowest ? 0 : Tolerance.OPEN);
  }

  private static Tolerance variance(FinishedCall step) {
    Precision precision = new Precision(step.result().dtype());
    Spread spread = new Spread(step);
    double[] error = spread.varianceError.toDoubleArray();
    return Tolerance.rounded(precision.eps(), precision.underflow(0))
        .plus(i -> step.terms() == 0 ? 0 : error[i]);
  }

  private static Tolerance normalization(FinishedCall step) {
    Backend k = step.backend();
    Arguments a = step.arguments();
    Precision precision = new Precision(step.result().dtype());
    Spread spread = new Spread(step);
    Tensor squared = k.add(spread.variance, a.number("epsilon").doubleValue());
    Tensor deviation = k.sqrt(squared);
    Tensor drift = k.divide(spread.varianceError, squared);
    Tensor normalized = k.divide(k.abs(spread.centred), deviation);
    Tensor shift = k.divide(k.add(spread.meanError, precision.underflow(0)), deviation);
    Tensor error =
        k.add(
            k.multiply(normalized, k.add(drift, precision.ftol())),
            k.multiply(shift, k.add(drift, 1)));
    Tensor gamma = alongAxes(step, "gamma", 1);
    Tensor beta = alongAxes(step, "beta", 0);
    error =
        k.add(
            k.multiply(k.add(error, precision.underflow(0)), gamma),
            k.multiply(beta, precision.ftol()));
    // Where the variance is lost in its own error, or a term overflows, the formula bounds nothing.
    Tensor largestTerm = k.add(k.multiply(k.add(normalized, shift), gamma), beta);
    Tensor bounded =
        k.logicalAnd(
            k.less(drift, 0.5), k.less(largestTerm, precision.accumulator().largest() / 2));
    double[] widths = k.where(bounded, error, Tolerance.OPEN).toDoubleArray();
    return Tolerance.rounded(precision.eps(), precision.underflow(0)).plus(i -> widths[i]);
  }

  /** The absolute values of gamma or beta, shaped to broadcast against x. */
  private static Tensor alongAxes(FinishedCall step, String name, double absent) {
    Backend k = step.backend();
    if (!step.arguments().has(name)) {
      return k.array(absent);
    }
    long[] dims = new long[step.result().rank()];
    Arrays.fill(dims, 1);
    for (int axis : step.arguments().int32s("axis")) {
      dims[Math.floorMod(axis, dims.length)] =
          step.result().shape().get(Math.floorMod(axis, dims.length));
    }
    return k.reshape(k.abs(step.widened(name)), dims);
  }

  /** The tensor with each part that is not finite replaced. */
  private static Tensor finite(Tensor x, int replacement) {
    Backend k = x.backend();
    if (x.dtype().isComplex()) {
      return k.complex(finite(k.real(x), replacement), finite(k.imag(x), replacement));
    }
    return k.where(k.isfinite(x), x, replacement);
  }

  /** The mean and variance of each row, and their errors, with the reduced axes kept. */
  private static final class Spread {
    final Tensor centred;
    final Tensor variance;
    final Tensor meanError;
    final Tensor varianceError;

    Spread(FinishedCall step) {
      Backend k = step.backend();
      Precision precision = new Precision(step.result().dtype());
      int[] axes = step.arguments().axes();
      double terms = step.terms();
      double relative = precision.cappedSumming(terms);
      Tensor x = finite(step.widened("x"), 0);
      centred = k.subtract(x, k.mean(x, axes, true));
      variance = k.mean(k.square(k.abs(centred)), axes, true);
      Tensor size = k.mean(k.abs(x), axes, true);
      meanError = k.multiply(size, relative);
      // The distances sum to zero, so an error in the mean adds only its square.
      Tensor moved = k.add(variance, k.square(meanError));
      Tensor error =
          k.add(
              k.add(k.multiply(moved, relative), k.square(meanError)),
              precision.accumulator().smallestNormal() * 4);
      Tensor fits =
          k.less(
              k.maximum(moved, size), precision.accumulator().largest() / (2 * Math.max(terms, 1)));
      varianceError = k.where(fits, error, Tolerance.OPEN);
    }
  }
}
