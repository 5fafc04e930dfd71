package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

import io.isomer.QrMode;
import java.util.List;

/** The rows for linear algebra and Fourier transforms. */
final class LinalgFamily extends Family {
  LinalgFamily() {
    systems();
    factorisations();
    transforms();
    smooth(
        "det",
        "slogdet",
        "logdet",
        "inv",
        "solve",
        "solve_triangular",
        "cholesky",
        "cholesky_inverse",
        "lu_factor",
        "qr",
        "svd",
        "eigh",
        "pinv",
        "lstsq",
        "norm",
        "fft",
        "fft2",
        "ifft2",
        "rfft",
        "irfft",
        "stft",
        "istft");
  }

  private void systems() {
    row("det", MeasuredBounds.WHOLE, s -> arguments(s.square()));
    row("slogdet", MeasuredBounds.WHOLE, s -> arguments(s.square()));
    row("logdet", MeasuredBounds.WHOLE, s -> arguments(s.square()));
    row("inv", MeasuredBounds.WHOLE, s -> arguments(s.square()));
    row(
        "solve",
        MeasuredBounds.WHOLE,
        s -> arguments(s.square(), s.d.oneIn(2) ? s.tame(s.n) : s.tame(s.m, s.n, s.p)));
    row(
        "solve_triangular",
        MeasuredBounds.WHOLE,
        s -> arguments(s.square(), s.tame(s.m, s.n, s.p), s.d.maybe(true)));
    row("cholesky", MeasuredBounds.WHOLE, s -> arguments(s.dominant(), s.d.maybe(true)));
    row("cholesky_inverse", MeasuredBounds.WHOLE, s -> arguments(s.dominant(), s.d.maybe(true)));
    row("lu_factor", MeasuredBounds.WHOLE, s -> arguments(s.distinct(2, s.m, s.n)));
  }

  private void factorisations() {
    row(
        "qr",
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(2, s.m, s.n), s.m - s.n > 1 ? null : s.option(QrMode.class)));
    row(
        "svd",
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(2, s.m, s.n), Math.abs(s.m - s.n) < 2, s.d.maybe(false)));
    row("eigh", MeasuredBounds.WHOLE, s -> arguments(s.distinct(s.m, s.n, s.n)));
    row("eig", MeasuredBounds.WHOLE, s -> arguments(s.distinct(s.m, s.n, s.n)));
    row("matrix_rank", Bounds.EXACT, s -> arguments(s.distinct(2, s.m, s.n), s.d.maybe(0.7)));
    row("pinv", MeasuredBounds.WHOLE, s -> arguments(s.distinct(2, s.m, s.n)));
    row("lstsq", MeasuredBounds.WHOLE, s -> arguments(s.distinct(s.m, s.n), s.distinct(s.m, s.p)));
    row(
        "norm",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(s.m, s.n),
                s.d.maybe(
                    s.d.pick(List.of(1, -1, 2, 3, 0, Double.POSITIVE_INFINITY, "fro", "nuc"))),
                s.d.maybe(s.d.axis(2)),
                s.d.maybe(true)));
  }

  private void transforms() {
    row(
        "fft",
        MeasuredBounds.WHOLE,
        s -> arguments(List.of(s.tame(s.m, 7L * s.n), s.tame(s.m, 7L * s.n))));
    row(
        "fft2",
        MeasuredBounds.WHOLE,
        s -> arguments(List.of(s.tame(s.m, s.n, s.p), s.tame(s.m, s.n, s.p))));
    row("ifft2", MeasuredBounds.WHOLE, s -> arguments(List.of(s.tame(s.n, s.p), s.tame(s.n, s.p))));
    row(
        "rfft",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, 3L * s.n), s.d.maybe(2 * s.p + 1)));
    row(
        "irfft",
        MeasuredBounds.WHOLE,
        s -> arguments(List.of(s.tame(s.m, s.n + 1L), s.tame(s.m, s.n + 1L)), s.d.maybe(3 * s.p)));
    row(
        "stft",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, 13),
                s.n + 2,
                s.p,
                s.n + s.m + 1,
                s.d.maybe(s.d.oneIn(2) ? "hamming" : s.positive(s.n + 2L)),
                s.d.maybe(false)));
    row(
        "istft",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                List.of(s.tame(s.m + 1L, 4), s.tame(s.m + 1L, 4)),
                6,
                s.p,
                6,
                s.d.maybe(5),
                s.d.maybe("hamming"),
                s.d.maybe(false)));
  }
}
