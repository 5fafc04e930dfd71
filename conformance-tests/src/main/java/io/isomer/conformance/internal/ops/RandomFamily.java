package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The rows for random numbers, and their random arguments. */
final class RandomFamily extends Family {
  private static final Parameter KEY = data("key");
  private static final Parameter SHAPE = integers("shape").or(List.of());
  private static final Parameter OPTIONAL_SHAPE = integers("shape").optional();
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
    op(
        "random.key",
        List.of(integer("seed")),
        Bounds.EXACT,
        d -> arguments(d.number(DType.INT64).longValue()),
        (k, a) -> k.random().key(a.int64("seed")));
    op(
        "random.split",
        List.of(KEY, integer("num").or(2)),
        Bounds.EXACT,
        d -> arguments(key(d), d.maybe(d.length())),
        (k, a) -> k.random().split(a.x(), a.int64("num")));
    op(
        "random.fold_in",
        List.of(KEY, data("data")),
        Bounds.EXACT,
        d ->
            arguments(
                key(d),
                d.oneIn(3) ? d.tensor(d.integerDtype()) : d.between(d.invalid() ? -9 : 0, 1 << 30)),
        (k, a) ->
            a.get("data") instanceof Tensor data
                ? k.random().foldIn(a.x(), data)
                : k.random().foldIn(a.x(), a.int64("data")));
    op(
        "random.bits",
        List.of(KEY, SHAPE, DTYPE),
        Bounds.EXACT,
        d -> arguments(key(d), list(d.shape()), d.maybe(d.integerDtype())),
        (k, a) -> k.random().bits(a.x(), a.shape(), a.dtype()));
  }

  private void distributions() {
    op(
        "random.uniform",
        List.of(KEY, SHAPE, DTYPE, data("minval").or(0), data("maxval").or(1)),
        Bounds.ANY_ZERO,
        d ->
            arguments(
                key(d),
                list(d.shape()),
                floats(d),
                d.maybe(d.between(-30, 0) / 10.0),
                d.maybe(d.between(1, 99) / 10.0)),
        (k, a) ->
            k.random()
                .uniform(a.x(), a.shape(), a.dtype(), a.operand("minval"), a.operand("maxval")));
    op(
        "random.randint",
        List.of(KEY, integers("shape"), data("minval"), data("maxval"), DTYPE),
        Bounds.EXACT,
        RandomFamily::drawRandint,
        (k, a) ->
            k.random()
                .randint(a.x(), a.shape(), a.operand("minval"), a.operand("maxval"), a.dtype()));
    op(
        "random.bernoulli",
        List.of(KEY, data("p").or(0.5), OPTIONAL_SHAPE),
        Bounds.EXACT,
        d ->
            d.oneIn(2)
                ? arguments(key(d), d.between(0, 10) / 10.0, list(d.shape()))
                : arguments(key(d), d.input(d.pick(FLOATS))),
        (k, a) -> k.random().bernoulli(a.x(), a.operand("p"), shape(a, "shape")));
    op(
        "random.permutation",
        List.of(KEY, X, integer("axis").or(0)),
        Bounds.BITS,
        RandomFamily::drawPermutation,
        (k, a) ->
            a.get("x") instanceof Number
                ? k.random().permutation(a.x(), a.int64("x"))
                : k.random().permutation(a.x(), a.tensor("x"), a.int32("axis")));
    op(
        "random.normal",
        List.of(KEY, SHAPE, DTYPE),
        NORMAL,
        d -> arguments(key(d), list(d.shape()), floats(d)),
        (k, a) -> k.random().normal(a.x(), a.shape(), a.dtype()));
    op(
        "random.truncated_normal",
        List.of(KEY, data("lower"), data("upper"), OPTIONAL_SHAPE, DTYPE),
        TRUNCATED,
        d -> {
          int centre = d.oneIn(3) ? d.between(-50, 50) : 0;
          return arguments(
              key(d),
              centre + d.between(-30, 5) / 10.0,
              centre + d.between(6, 30) / 10.0,
              list(d.shape()),
              floats(d));
        },
        (k, a) ->
            k.random()
                .truncatedNormal(
                    a.x(), a.operand("lower"), a.operand("upper"), shape(a, "shape"), a.dtype()));
    op(
        "random.categorical",
        List.of(KEY, data("logits"), integer("axis").or(-1), OPTIONAL_SHAPE),
        Bounds.EXACT,
        RandomFamily::drawCategorical,
        (k, a) ->
            k.random().categorical(a.x(), a.tensor("logits"), a.int32("axis"), shape(a, "shape")));
    op(
        "random.dropout",
        List.of(KEY, X, number("rate"), integers("noise_shape").optional()),
        Bounds.EXACT,
        RandomFamily::drawDropout,
        (k, a) ->
            k.random()
                .dropout(
                    a.x(), a.tensor("x"), a.number("rate").doubleValue(), shape(a, "noise_shape")));
  }

  private static @Nullable Shape shape(Arguments a, String name) {
    return a.has(name) ? Shape.of(a.int64s(name)) : null;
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
