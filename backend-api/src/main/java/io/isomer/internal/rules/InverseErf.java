package io.isomer.internal.rules;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import java.util.List;

/**
 * The inverse error function, from primitives. With s = sqrt(6 - log(1 - x²)), erfinv(x) / (x s) is
 * smooth in 1 / s, so one polynomial serves the centre and the tails. scripts/fit_erfinv.py fits
 * it, to 1e-6 in float32 and 4e-14 in float64.
 */
final class InverseErf {
  private record Fit(double middle, double scale, List<Double> coefficients) {}

  private static final Fit FLOAT32 =
      new Fit(
          0.3091241452319315,
          10.08835937662001,
          List.of(
              0.00041948816405490956,
              -0.0013078305361755686,
              -0.0020222409840710835,
              0.006167779750332105,
              0.0054200795239481465,
              -0.014651551975824266,
              -0.013491937728965099,
              0.02465879774794256,
              0.043562960714068726,
              -0.028849986207373116,
              -0.2650267892685457,
              0.6069217068006826));

  private static final Fit FLOAT64 =
      new Fit(
          0.2791241452319315,
          7.7444849544119725,
          List.of(
              6.094246315083975e-05,
              1.040928878044951e-05,
              -0.0005645010628398129,
              -0.0001203665687814372,
              0.002454718138669711,
              0.0006586879776512936,
              -0.006677198227899278,
              -0.002294750171376634,
              0.012719725053718725,
              0.005796133897183211,
              -0.01776705487964358,
              -0.011489529198603542,
              0.017788477665067658,
              0.018865778131822213,
              -0.009806259322511151,
              -0.026490040225913832,
              -0.006394831929825805,
              0.03192324439865503,
              0.027965510805065107,
              -0.0317037761619356,
              -0.04979720365839728,
              0.02203292406175519,
              0.06555091298221649,
              -0.0004765229608474252,
              -0.06792648841042731,
              -0.031862499668317036,
              0.04706619476551576,
              0.06726388908390704,
              0.022449351290638547,
              -0.090060834181346,
              -0.31088523677979657,
              0.6835108206838095));

  private InverseErf() {}

  /** Of a float32 or float64 from -1 to 1. */
  static Value of(Value x) {
    Fit fit = x.dtype() == DType.FLOAT64 ? FLOAT64 : FLOAT32;
    Value root =
        x.frame()
            .nested(
                () -> x.constant(6).minus(x.constant(1).minus(x).times(x.plus(1)).log()).sqrt());
    // At the very ends the root is infinite, and so is the result; the polynomial need only stay
    // positive.
    Value t =
        x.frame()
            .nested(
                () ->
                    x.constant(1)
                        .dividedBy(root)
                        .plus(-fit.middle)
                        .times(fit.scale)
                        .maximum(x.constant(-1)));
    List<Double> coefficients = fit.coefficients;
    Value ratio =
        x.frame()
            .fold(
                x.constant(coefficients.get(0)),
                1,
                coefficients.size(),
                (sum, i) -> sum.times(t).plus(coefficients.get(i.intValue())));
    return ratio.times(root).times(x);
  }
}
