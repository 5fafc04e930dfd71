package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.CtcStrategy;
import io.isomer.DataFormat;
import io.isomer.Padding;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for the convolutions, normalisations and losses that are composed. */
final class NetworkFamily extends Family {
  NetworkFamily() {
    convolutions();
    windows();
    normalisations();
    losses();
    smooth(
        "depthwise_conv",
        "separable_conv",
        "conv_transpose",
        "adaptive_average_pool",
        "adaptive_max_pool",
        "unfold",
        "fold",
        "batch_normalization",
        "rms_normalization",
        "normalize",
        "dot_product_attention",
        "binary_crossentropy",
        "categorical_crossentropy",
        "sparse_categorical_crossentropy",
        "psnr",
        "ctc_loss");
  }

  private void convolutions() {
    row(
        "depthwise_conv",
        MeasuredBounds.WHOLE,
        s -> window(s, s.tame(2, 6, 5, s.m), s.tame(s.n, 2, s.m, s.p)));
    row(
        "separable_conv",
        MeasuredBounds.WHOLE,
        s -> window(s, s.tame(2, 8, s.m), s.tame(s.n, s.m, 2), s.tame(1, 2L * s.m, s.p)));
    row("conv_transpose", MeasuredBounds.WHOLE, NetworkFamily::drawTransposed);
  }

  private void windows() {
    row(
        "adaptive_average_pool",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2, s.m + 2L, s.n + 2L, 3), s.p, s.option(DataFormat.class)));
    row(
        "adaptive_max_pool",
        Bounds.ANY_ZERO,
        s -> arguments(s.wild(2, s.m + 2L, 3), s.p, s.option(DataFormat.class)));
    row(
        "unfold",
        Bounds.BITS,
        s ->
            arguments(
                s.any(2, s.m, 5, 4),
                s.d.between(1, 2),
                s.d.maybe(2),
                s.d.maybe(1),
                s.d.maybe(list(s.n, s.p))));
    row(
        "fold",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2, 4L * s.m, (s.n + 1L) * (s.p + 1)), list(s.n, s.p), 2, null, 1));
  }

  private void normalisations() {
    row(
        "batch_normalization",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.n, s.p),
                s.tame(s.n),
                s.positive(s.n),
                1,
                s.d.maybe(s.tame(s.n)),
                s.d.maybe(s.tame(s.n))));
    row(
        "rms_normalization",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.tame(s.n)), null, s.d.maybe(0.1)));
    row(
        "normalize",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n + 1L), s.d.maybe(0), s.p, s.d.maybe(0.5)));
    row(
        "dot_product_attention",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(2, s.m, 4, s.p),
                s.tame(2, s.n, 2, s.p),
                s.tame(2, s.n, 2, 3),
                s.d.maybe(s.tame(4, s.m, s.n)),
                s.d.maybe(s.flags(s.m, s.n)),
                s.d.maybe(0.3),
                s.d.maybe(true),
                s.d.seldom(2.0)));
  }

  private void losses() {
    row(
        "binary_crossentropy",
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(s.m, s.n), s.positive(s.m, s.n), s.d.maybe(true)));
    row(
        "categorical_crossentropy",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.positive(s.m, s.n + 1L),
                s.positive(s.m, s.n + 1L),
                s.d.maybe(true),
                s.d.maybe(0)));
    row(
        "sparse_categorical_crossentropy",
        MeasuredBounds.WHOLE,
        s -> arguments(s.whole(-1, s.n, s.m), s.positive(s.m, s.n + 1L), s.d.maybe(true)));
    row("psnr", MeasuredBounds.WHOLE, s -> arguments(s.tame(s.m, s.n), s.tame(s.m, s.n), 255.0));
    row(
        "ctc_loss",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.whole(1, s.p, 2, s.m),
                s.tame(2, 8, s.p + 1L),
                s.whole(0, s.m, 2),
                s.whole(7, 8, 2)));
    row(
        "ctc_decode",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(2, s.m + 1L, s.n + 1L),
                s.whole(1, 5, 2),
                s.option(CtcStrategy.class),
                2 * s.p,
                s.d.maybe(2),
                s.d.maybe(false),
                s.d.maybe(1)));
  }

  private static List<@Nullable Object> window(Sample s, HostTensor... tensors) {
    List<@Nullable Object> all = new ArrayList<>(List.of(tensors));
    all.addAll(arguments(s.d.maybe(2), s.option(Padding.class), null, s.d.seldom(2)));
    return all;
  }

  private static List<@Nullable Object> drawTransposed(Sample s) {
    List<@Nullable Object> all = window(s, s.tame(2, 3, s.m, 2), s.tame(s.n, 3, s.p, 2));
    all.add(s.d.maybe(s.d.between(0, 1)));
    return all;
  }
}
