package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for random numbers, and their random arguments. */
final class RandomFamily extends Family {
  private static final List<DType> FLOATS =
      List.of(DType.FLOAT32, DType.FLOAT64, DType.FLOAT16, DType.BFLOAT16);

  private static final Bound NORMAL =
      new Bound("rtol 4 ftol", (call, p, flushing) -> Tolerance.rounded(4 * p.ftol(), p.tiny()));

  /**
   * An error in erf of an end moves a value z by that over the density at z. Tails do not use erf.
   */
  private static final Bound TRUNCATED =
      new Bound(
          "rtol 4 ftol, atol 2 ftol exp(z² / 2), or 2 ftol in a tail",
          (call, p, flushing) -> {
            HostTensor z = HostTensor.download(call.result());
            boolean tail =
                (call.values().get("lower") instanceof Number lower && lower.doubleValue() > 2)
                    || (call.values().get("upper") instanceof Number upper
                        && upper.doubleValue() < -2);
            return Tolerance.rounded(4 * p.ftol(), p.tiny())
                .plus(i -> 2 * p.ftol() * (tail ? 1 : Math.exp(z.part(i) * z.part(i) / 2)));
          });

  RandomFamily() {
    keysAndBits();
    distributions();
    smooth("random.permutation", "random.dropout");
  }

  private void keysAndBits() {
    op("random.key", Bounds.EXACT, d -> arguments(d.number(DType.INT64).longValue()));
    op("random.split", Bounds.EXACT, d -> arguments(key(d), d.maybe(d.length())));
    op(
        "random.fold_in",
        Bounds.EXACT,
        d ->
            arguments(
                key(d),
                d.oneIn(3)
                    ? d.tensor(d.integerDtype())
                    : d.between(d.invalid() ? -9 : 0, 1 << 30)));
    op(
        "random.bits",
        Bounds.EXACT,
        d -> arguments(key(d), list(d.shape()), d.maybe(d.integerDtype())));
  }

  private void distributions() {
    op(
        "random.uniform",
        Bounds.ANY_ZERO,
        d ->
            arguments(
                key(d),
                list(d.shape()),
                floats(d),
                d.maybe(d.between(-30, 0) / 10.0),
                d.maybe(d.between(1, 99) / 10.0)));
    op("random.randint", Bounds.EXACT, RandomFamily::drawRandint);
    op(
        "random.bernoulli",
        Bounds.EXACT,
        d ->
            d.oneIn(2)
                ? arguments(key(d), d.between(0, 10) / 10.0, list(d.shape()))
                : arguments(key(d), d.input(d.pick(FLOATS))));
    op("random.permutation", Bounds.BITS, RandomFamily::drawPermutation);
    op("random.normal", NORMAL, d -> arguments(key(d), list(d.shape()), floats(d)));
    op(
        "random.truncated_normal",
        TRUNCATED,
        d -> {
          int centre = d.oneIn(3) ? d.between(-50, 50) : 0;
          return arguments(
              key(d),
              centre + d.between(-30, 5) / 10.0,
              centre + d.between(6, 30) / 10.0,
              list(d.shape()),
              floats(d));
        });
    op("random.categorical", Bounds.EXACT, RandomFamily::drawCategorical);
    op("random.dropout", Bounds.EXACT, RandomFamily::drawDropout);
  }

  private static HostTensor key(Draw d) {
    return d.tensor(d.invalid() ? DType.INT32 : DType.UINT32, d.invalid() ? 3 : 2);
  }

  private static @Nullable DType floats(Draw d) {
    return d.maybe(d.invalid() ? d.dtype() : d.pick(FLOATS));
  }

  static List<@Nullable Object> drawRandint(Draw d) {
    DType dtype = d.integerDtype();
    long[] dims = d.shape();
    return d.oneIn(2)
        ? arguments(key(d), list(dims), d.between(0, 9), d.between(0, 128), d.maybe(dtype))
        : arguments(
            key(d),
            list(dims),
            d.tensor(dtype, d.broadcastable(dims)),
            d.tensor(d.partner(dtype), d.broadcastable(dims)),
            dtype);
  }

  static List<@Nullable Object> drawPermutation(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    return d.oneIn(3)
        ? arguments(key(d), d.length())
        : arguments(key(d), x, d.axis(x.type().rank()));
  }

  /** In float64, since in a narrower float one rounding of a logarithm could change the class. */
  static List<@Nullable Object> drawCategorical(Draw d) {
    HostTensor logits = d.tensor(d.invalid() ? d.integerDtype() : DType.FLOAT64, d.dim(), d.dim());
    return d.oneIn(2)
        ? arguments(key(d), logits, d.axis(2))
        : arguments(key(d), logits, null, list(d.dim(), logits.type().dim(0)));
  }

  static List<@Nullable Object> drawDropout(Draw d) {
    HostTensor x = d.input(d.pick(FLOATS));
    return arguments(
        key(d),
        x,
        d.between(0, d.invalid() ? 20 : 9) / 10.0,
        d.seldom(list(d.broadcastable(x.type().dims()))));
  }
}
