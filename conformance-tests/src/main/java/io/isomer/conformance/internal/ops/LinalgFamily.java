package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.choice;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;
import static io.isomer.conformance.internal.ops.Parameter.other;
import static io.isomer.conformance.internal.ops.Parameter.tensors;

import io.isomer.Backend;
import io.isomer.QrMode;
import io.isomer.SignalWindow;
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
    row(
        "det",
        List.of(X),
        MeasuredBounds.WHOLE,
        s -> arguments(s.square()),
        (k, a) -> k.linalg().det(a.x()));
    row(
        "slogdet",
        List.of(X),
        MeasuredBounds.WHOLE,
        s -> arguments(s.square()),
        (k, a) -> k.linalg().slogdet(a.x()));
    row(
        "logdet",
        List.of(X),
        MeasuredBounds.WHOLE,
        s -> arguments(s.square()),
        (k, a) -> k.linalg().logdet(a.x()));
    row(
        "inv",
        List.of(X),
        MeasuredBounds.WHOLE,
        s -> arguments(s.square()),
        (k, a) -> k.linalg().inv(a.x()));
    row(
        "solve",
        List.of(data("a"), data("b")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.square(), s.d.oneIn(2) ? s.tame(s.n) : s.tame(s.m, s.n, s.p)),
        (k, a) -> k.linalg().solve(a.x(), a.tensor("b")));
    row(
        "solve_triangular",
        List.of(data("a"), data("b"), flag("lower").or(false)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.square(), s.tame(s.m, s.n, s.p), s.d.maybe(true)),
        (k, a) -> k.linalg().solveTriangular(a.x(), a.tensor("b"), a.flag("lower")));
    row(
        "cholesky",
        List.of(X, flag("upper").or(false)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.dominant(), s.d.maybe(true)),
        (k, a) -> k.linalg().cholesky(a.x(), a.flag("upper")));
    row(
        "cholesky_inverse",
        List.of(X, flag("upper").or(false)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.dominant(), s.d.maybe(true)),
        (k, a) -> k.linalg().choleskyInverse(a.x(), a.flag("upper")));
    row(
        "lu_factor",
        List.of(X),
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(2, s.m, s.n)),
        (k, a) -> k.linalg().luFactor(a.x()));
  }

  private void factorisations() {
    row(
        "qr",
        List.of(X, choice("mode", QrMode.REDUCED)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(2, s.m, s.n), s.m - s.n > 1 ? null : s.option(QrMode.class)),
        (k, a) -> k.linalg().qr(a.x(), a.choice("mode", QrMode.class)));
    row(
        "svd",
        List.of(X, flag("full_matrices").or(true), flag("compute_uv").or(true)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(2, s.m, s.n), Math.abs(s.m - s.n) < 2, s.d.maybe(false)),
        (k, a) -> alone(k.linalg().svd(a.x(), a.flag("full_matrices"), a.flag("compute_uv"))));
    row(
        "eigh",
        List.of(X),
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(s.m, s.n, s.n)),
        (k, a) -> k.linalg().eigh(a.x()));
    row(
        "eig",
        List.of(X),
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(s.m, s.n, s.n)),
        (k, a) -> k.linalg().eig(a.x()));
    row(
        "matrix_rank",
        List.of(X, number("tol").optional()),
        Bounds.EXACT,
        s -> arguments(s.distinct(2, s.m, s.n), s.d.maybe(0.7)),
        (k, a) -> k.linalg().matrixRank(a.x(), a.ifGiven("tol", a::real)));
    row(
        "pinv",
        List.of(X, number("rcond").optional()),
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(2, s.m, s.n)),
        (k, a) -> k.linalg().pinv(a.x(), a.ifGiven("rcond", a::real)));
    row(
        "lstsq",
        List.of(data("a"), data("b"), number("rcond").optional()),
        MeasuredBounds.WHOLE,
        s -> arguments(s.distinct(s.m, s.n), s.distinct(s.m, s.p)),
        (k, a) -> k.linalg().lstsq(a.x(), a.tensor("b"), a.ifGiven("rcond", a::real)));
    row(
        "norm",
        List.of(
            X, other("ord").optional(), integers("axis").optional(), flag("keepdims").or(false)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(s.m, s.n),
                s.d.maybe(
                    s.d.pick(List.of(1, -1, 2, 3, 0, Double.POSITIVE_INFINITY, "fro", "nuc"))),
                s.d.maybe(s.d.axis(2)),
                s.d.maybe(true)),
        (k, a) ->
            a.optional("ord") instanceof String name
                ? k.linalg().norm(a.x(), name, a.axes(), a.keepdims())
                : k.linalg().norm(a.x(), a.ifGiven("ord", a::number), a.axes(), a.keepdims()));
  }

  private void transforms() {
    row(
        "fft",
        List.of(tensors("x")),
        MeasuredBounds.WHOLE,
        s -> arguments(List.of(s.tame(s.m, 7L * s.n), s.tame(s.m, 7L * s.n))),
        (k, a) -> k.fft().fft(a.tensors("x")));
    row(
        "fft2",
        List.of(tensors("x")),
        MeasuredBounds.WHOLE,
        s -> arguments(List.of(s.tame(s.m, s.n, s.p), s.tame(s.m, s.n, s.p))),
        (k, a) -> k.fft().fft2(a.tensors("x")));
    row(
        "ifft2",
        List.of(tensors("x")),
        MeasuredBounds.WHOLE,
        s -> arguments(List.of(s.tame(s.n, s.p), s.tame(s.n, s.p))),
        (k, a) -> k.fft().ifft2(a.tensors("x")));
    row(
        "rfft",
        List.of(X, integer("fft_length").optional()),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, 3L * s.n), s.d.maybe(2 * s.p + 1)),
        (k, a) -> k.fft().rfft(a.x(), a.ifGiven("fft_length", a::int64)));
    row(
        "irfft",
        List.of(tensors("x"), integer("fft_length").optional()),
        MeasuredBounds.WHOLE,
        s -> arguments(List.of(s.tame(s.m, s.n + 1L), s.tame(s.m, s.n + 1L)), s.d.maybe(3 * s.p)),
        (k, a) -> k.fft().irfft(a.tensors("x"), a.ifGiven("fft_length", a::int64)));
    row(
        "stft",
        List.of(
            X,
            integer("sequence_length"),
            integer("sequence_stride"),
            integer("fft_length"),
            data("window").or("hann").orNull(),
            flag("center").or(true)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, 13),
                s.n + 2,
                s.p,
                s.n + s.m + 1,
                s.d.maybe(s.d.oneIn(2) ? "hamming" : s.positive(s.n + 2L)),
                s.d.maybe(false)),
        LinalgFamily::stft);
    row(
        "istft",
        List.of(
            tensors("x"),
            integer("sequence_length"),
            integer("sequence_stride"),
            integer("fft_length"),
            integer("length").optional(),
            data("window").or("hann").orNull(),
            flag("center").or(true)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                List.of(s.tame(s.m + 1L, 4), s.tame(s.m + 1L, 4)),
                6,
                s.p,
                6,
                s.d.maybe(5),
                s.d.maybe("hamming"),
                s.d.maybe(false)),
        LinalgFamily::istft);
  }

  private static Object stft(Backend k, Arguments a) {
    long length = a.int64("sequence_length");
    long stride = a.int64("sequence_stride");
    return a.optional("window") instanceof String
        ? k.fft()
            .stft(
                a.x(),
                length,
                stride,
                a.int64("fft_length"),
                a.choice("window", SignalWindow.class),
                a.flag("center"))
        : k.fft()
            .stft(
                a.x(),
                length,
                stride,
                a.int64("fft_length"),
                a.optionalTensor("window"),
                a.flag("center"));
  }

  private static Object istft(Backend k, Arguments a) {
    long length = a.int64("sequence_length");
    long stride = a.int64("sequence_stride");
    Long kept = a.ifGiven("length", a::int64);
    return a.optional("window") instanceof String
        ? k.fft()
            .istft(
                a.tensors("x"),
                length,
                stride,
                a.int64("fft_length"),
                kept,
                a.choice("window", SignalWindow.class),
                a.flag("center"))
        : k.fft()
            .istft(
                a.tensors("x"),
                length,
                stride,
                a.int64("fft_length"),
                kept,
                a.optionalTensor("window"),
                a.flag("center"));
  }
}
