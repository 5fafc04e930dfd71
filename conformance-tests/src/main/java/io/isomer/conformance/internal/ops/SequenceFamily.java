package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

/** The rows for tensors that follow a formula. */
final class SequenceFamily extends Family {
  SequenceFamily() {
    matrices();
    windows();
    smooth("vander", "logspace", "geomspace");
  }

  private void matrices() {
    row("identity", Bounds.BITS, s -> arguments(s.m, s.d.maybe(s.dtype)));
    row(
        "tri",
        Bounds.BITS,
        s -> arguments(s.m, s.d.maybe(s.n), s.d.between(-2, 2), s.d.maybe(s.dtype)));
    row("empty", Bounds.BITS, s -> CreationFamily.drawShaped(s.d));
    row("empty_like", Bounds.BITS, s -> arguments(s.any(s.m, s.n), s.d.maybe(s.dtype)));
    row(
        "vander",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m), s.d.maybe(s.n), s.d.maybe(true)));
    row(
        "multi_hot",
        Bounds.BITS,
        s ->
            arguments(
                s.whole(-1, s.p, s.m, s.n), s.p, s.d.seldom(s.d.axis(3)), s.d.maybe(s.dtype)));
  }

  private void windows() {
    row("bartlett", MeasuredBounds.WHOLE, s -> arguments(s.d.length()));
    row("blackman", MeasuredBounds.NEAR_ONE, s -> arguments(s.d.length()));
    row("hamming", MeasuredBounds.WHOLE, s -> arguments(s.d.length()));
    row("hanning", MeasuredBounds.NEAR_ONE, s -> arguments(s.d.length()));
    row("kaiser", MeasuredBounds.WHOLE, s -> arguments(s.d.length(), 2.5 * s.m));
    row(
        "logspace",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m), s.tame(s.m), s.n, s.d.maybe(false), s.d.maybe(2), null, s.d.axis(2)));
    row(
        "geomspace",
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(s.m), s.positive(s.m), s.n, s.d.maybe(false), null, s.d.axis(2)));
  }
}
