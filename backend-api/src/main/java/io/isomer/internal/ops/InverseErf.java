package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import java.util.List;

/**
 * The inverse error function, from primitives. With s = sqrt(6 - log(1 - x²)), erfinv(x) / (x s) is
 * smooth in 1 / s, so one polynomial serves the centre and the tails. scripts/fit_erfinv.py fits
 * it, to 1e-6 in float32 and 1e-16 in float64.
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
              -3.385015773364973e-07,
              -9.347324753610892e-06,
              -7.912502678601183e-07,
              0.00010159625160997643,
              3.5330630327262176e-05,
              -0.0005169702864332738,
              -0.00025561501333100215,
              0.0016332675740953688,
              0.0010537932025415683,
              -0.0035694176882006398,
              -0.003042254984226782,
              0.005638603846316665,
              0.006735116917780696,
              -0.0063566504763450755,
              -0.012004439915147573,
              0.004287552151780795,
              0.017605521982683663,
              0.0010016151579066816,
              -0.0211073724737536,
              -0.008775622143234107,
              0.019496005317590496,
              0.01767772593923071,
              -0.010455901326943259,
              -0.026092050648154206,
              -0.0062131609614391,
              0.03182294791764425,
              0.02792897236944921,
              -0.031685237068665356,
              -0.0497920954686923,
              0.022030501319754037,
              0.0655504418882424,
              -0.0004763109600481969,
              -0.0679264620271105,
              -0.03186251108696156,
              0.04706619398661778,
              0.06726388941222082,
              0.022449351299761066,
              -0.09006083418513683,
              -0.3108852367798144,
              0.683510820683817));

  private InverseErf() {}

  /** Of a float32 or float64 from -1 to 1. */
  static Value of(Value x) {
    Fit fit = x.dtype() == DType.FLOAT64 ? FLOAT64 : FLOAT32;
    Value root =
        x.context()
            .nested(
                () -> x.constant(6).minus(x.constant(1).minus(x).times(x.plus(1)).log()).sqrt());
    // At the very ends the root is infinite, and so is the result; the polynomial need only stay
    // positive.
    Value t =
        x.context()
            .nested(
                () ->
                    x.constant(1)
                        .dividedBy(root)
                        .plus(-fit.middle)
                        .times(fit.scale)
                        .maximum(x.constant(-1)));
    List<Double> coefficients = fit.coefficients;
    Value ratio =
        x.context()
            .fold(
                x.constant(coefficients.get(0)),
                1,
                coefficients.size(),
                (sum, i) -> sum.times(t).plus(coefficients.get(i.intValue())));
    return ratio.times(root).times(x);
  }
}
