package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.absent;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;

import java.util.List;

/** The rows for tensors that follow a formula. */
final class SequenceFamily extends Family {
  SequenceFamily() {
    matrices();
    windows();
    smooth("vander", "logspace", "geomspace");
  }

  private void matrices() {
    row(
        "identity",
        List.of(integer("n"), DTYPE),
        Bounds.BITS,
        s -> arguments(s.m, s.d.maybe(s.dtype)),
        (k, a) -> k.identity(a.int64("n"), a.dtype()));
    row(
        "tri",
        List.of(integer("N"), integer("M").optional(), integer("k").or(0), DTYPE),
        Bounds.BITS,
        s -> arguments(s.m, s.d.maybe(s.n), s.d.between(-2, 2), s.d.maybe(s.dtype)),
        (k, a) -> k.tri(a.int64("N"), a.ifGiven("M", a::int64), a.int64("k"), a.dtype()));
    row(
        "empty",
        List.of(integers("shape"), DTYPE),
        Bounds.BITS,
        s -> CreationFamily.drawShaped(s.d),
        (k, a) -> k.empty(a.shape(), a.dtype()));
    row(
        "empty_like",
        List.of(X, DTYPE),
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n), s.d.maybe(s.dtype)),
        (k, a) -> k.emptyLike(a.x(), a.dtype()));
    row(
        "vander",
        List.of(X, integer("N").optional(), flag("increasing").or(false)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m), s.d.maybe(s.n), s.d.maybe(true)),
        (k, a) -> k.vander(a.x(), a.ifGiven("N", a::int64), a.flag("increasing")));
    row(
        "multi_hot",
        List.of(
            data("inputs"),
            integer("num_classes"),
            integer("axis").or(-1),
            DTYPE,
            absent("sparse")),
        Bounds.BITS,
        s ->
            arguments(s.whole(-1, s.p, s.m, s.n), s.p, s.d.seldom(s.d.axis(3)), s.d.maybe(s.dtype)),
        (k, a) -> k.multiHot(a.x(), a.int64("num_classes"), a.int32("axis"), a.dtype()));
  }

  private void windows() {
    row(
        "bartlett",
        List.of(integer("x")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.d.length()),
        (k, a) -> k.bartlett(a.int64("x")));
    row(
        "blackman",
        List.of(integer("x")),
        MeasuredBounds.NEAR_ONE,
        s -> arguments(s.d.length()),
        (k, a) -> k.blackman(a.int64("x")));
    row(
        "hamming",
        List.of(integer("x")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.d.length()),
        (k, a) -> k.hamming(a.int64("x")));
    row(
        "hanning",
        List.of(integer("x")),
        MeasuredBounds.NEAR_ONE,
        s -> arguments(s.d.length()),
        (k, a) -> k.hanning(a.int64("x")));
    row(
        "kaiser",
        List.of(integer("x"), number("beta")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.d.length(), 2.5 * s.m),
        (k, a) -> k.kaiser(a.int64("x"), a.real("beta")));
    row(
        "logspace",
        List.of(
            data("start"),
            data("stop"),
            integer("num").or(50),
            flag("endpoint").or(true),
            number("base").or(10),
            DTYPE,
            integer("axis").or(0)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m), s.tame(s.m), s.n, s.d.maybe(false), s.d.maybe(2), null, s.d.axis(2)),
        (k, a) ->
            k.logspace(
                a.operand("start"),
                a.operand("stop"),
                a.int64("num"),
                a.flag("endpoint"),
                a.real("base"),
                a.dtype(),
                a.int32("axis")));
    row(
        "geomspace",
        List.of(
            data("start"),
            data("stop"),
            integer("num").or(50),
            flag("endpoint").or(true),
            DTYPE,
            integer("axis").or(0)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(s.m), s.positive(s.m), s.n, s.d.maybe(false), null, s.d.axis(2)),
        (k, a) ->
            k.geomspace(
                a.operand("start"),
                a.operand("stop"),
                a.int64("num"),
                a.flag("endpoint"),
                a.dtype(),
                a.int32("axis")));
  }
}
