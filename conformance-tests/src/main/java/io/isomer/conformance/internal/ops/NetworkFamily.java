package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;
import static io.isomer.conformance.internal.ops.Parameter.choice;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;
import static io.isomer.conformance.internal.ops.Parameter.tensors;

import io.isomer.AttentionOptions;
import io.isomer.CtcOptions;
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
        List.of(
            data("inputs"),
            data("kernel"),
            integers("strides").or(1),
            choice("padding", Padding.VALID),
            choice("data_format", DataFormat.CHANNELS_LAST),
            integers("dilation_rate").or(1)),
        MeasuredBounds.WHOLE,
        s -> window(s, s.tame(2, 6, 5, s.m), s.tame(s.n, 2, s.m, s.p)),
        (k, a) -> k.depthwiseConv(a.x(), a.tensor("kernel"), LayerFamily.convOptions(a)));
    row(
        "separable_conv",
        List.of(
            data("inputs"),
            data("depthwise_kernel"),
            data("pointwise_kernel"),
            integers("strides").or(1),
            choice("padding", Padding.VALID),
            choice("data_format", DataFormat.CHANNELS_LAST),
            integers("dilation_rate").or(1)),
        MeasuredBounds.WHOLE,
        s -> window(s, s.tame(2, 8, s.m), s.tame(s.n, s.m, 2), s.tame(1, 2L * s.m, s.p)),
        (k, a) ->
            k.separableConv(
                a.x(),
                a.tensor("depthwise_kernel"),
                a.tensor("pointwise_kernel"),
                LayerFamily.convOptions(a)));
    row(
        "conv_transpose",
        List.of(
            data("inputs"),
            data("kernel"),
            integers("strides").or(1),
            choice("padding", Padding.VALID),
            choice("data_format", DataFormat.CHANNELS_LAST),
            integers("dilation_rate").or(1),
            integers("output_padding").optional()),
        MeasuredBounds.WHOLE,
        NetworkFamily::drawTransposed,
        (k, a) ->
            k.convTranspose(
                a.x(),
                a.tensor("kernel"),
                LayerFamily.convOptions(a),
                a.ifGiven("output_padding", a::int32s)));
  }

  private void windows() {
    row(
        "adaptive_average_pool",
        List.of(
            data("inputs"),
            integers("output_size"),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2, s.m + 2L, s.n + 2L, 3), s.p, s.option(DataFormat.class)),
        (k, a) ->
            k.adaptiveAveragePool(
                a.x(), a.int32s("output_size"), a.choice("data_format", DataFormat.class)));
    row(
        "adaptive_max_pool",
        List.of(
            data("inputs"),
            integers("output_size"),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        Bounds.ANY_ZERO,
        s -> arguments(s.wild(2, s.m + 2L, 3), s.p, s.option(DataFormat.class)),
        (k, a) ->
            k.adaptiveMaxPool(
                a.x(), a.int32s("output_size"), a.choice("data_format", DataFormat.class)));
    row(
        "unfold",
        List.of(
            X,
            integers("kernel_size"),
            integers("dilation").or(1),
            integers("padding").or(0),
            integers("stride").or(1)),
        Bounds.BITS,
        s ->
            arguments(
                s.any(2, s.m, 5, 4),
                s.d.between(1, 2),
                s.d.maybe(2),
                s.d.maybe(1),
                s.d.maybe(list(s.n, s.p))),
        (k, a) ->
            k.unfold(
                a.x(),
                a.int32s("kernel_size"),
                a.int32s("dilation"),
                a.int32s("padding"),
                a.int32s("stride")));
    row(
        "fold",
        List.of(
            X,
            integers("output_size"),
            integers("kernel_size"),
            integers("dilation").or(1),
            integers("padding").or(0),
            integers("stride").or(1)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2, 4L * s.m, (s.n + 1L) * (s.p + 1)), list(s.n, s.p), 2, null, 1),
        (k, a) ->
            k.fold(
                a.x(),
                a.int32s("output_size"),
                a.int32s("kernel_size"),
                a.int32s("dilation"),
                a.int32s("padding"),
                a.int32s("stride")));
  }

  private void normalisations() {
    row(
        "batch_normalization",
        List.of(
            X,
            data("mean"),
            data("variance"),
            integer("axis"),
            data("offset").optional(),
            data("scale").optional(),
            number("epsilon").or(1e-3)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.n, s.p),
                s.tame(s.n),
                s.positive(s.n),
                1,
                s.d.maybe(s.tame(s.n)),
                s.d.maybe(s.tame(s.n))),
        (k, a) ->
            k.batchNormalization(
                a.x(),
                a.tensor("mean"),
                a.tensor("variance"),
                a.int32("axis"),
                a.optionalTensor("offset"),
                a.optionalTensor("scale"),
                a.real("epsilon")));
    row(
        "rms_normalization",
        List.of(
            X,
            data("scale").optional(),
            integers("axis").or(-1).orNull(),
            number("epsilon").or(1e-7)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.tame(s.n)), null, s.d.maybe(0.1)),
        (k, a) ->
            k.rmsNormalization(a.x(), a.optionalTensor("scale"), a.axes(), a.real("epsilon")));
    row(
        "normalize",
        List.of(
            X,
            integers("axis").or(-1).orNull(),
            integer("order").or(2),
            number("epsilon").or(1e-7)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n + 1L), s.d.maybe(0), s.p, s.d.maybe(0.5)),
        (k, a) -> k.normalize(a.x(), a.axes(), a.int32("order"), a.real("epsilon")));
    row(
        "dot_product_attention",
        List.of(
            data("query"),
            data("key"),
            data("value"),
            data("bias").optional(),
            data("mask").optional(),
            number("scale").optional(),
            flag("is_causal").or(false),
            flag("flash_attention").or(false),
            number("attn_logits_soft_cap").optional()),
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
                null,
                s.d.seldom(2.0)),
        (k, a) ->
            k.dotProductAttention(
                a.x(),
                a.tensor("key"),
                a.tensor("value"),
                AttentionOptions.defaults()
                    .withBias(a.optionalTensor("bias"))
                    .withMask(a.optionalTensor("mask"))
                    .withScale(a.ifGiven("scale", a::real))
                    .withCausal(a.flag("is_causal"))
                    .withSoftCap(a.ifGiven("attn_logits_soft_cap", a::real))));
  }

  private void losses() {
    row(
        "binary_crossentropy",
        List.of(data("target"), data("output"), flag("from_logits").or(false)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(s.m, s.n), s.positive(s.m, s.n), s.d.maybe(true)),
        (k, a) -> k.binaryCrossentropy(a.x(), a.tensor("output"), a.flag("from_logits")));
    row(
        "categorical_crossentropy",
        List.of(
            data("target"), data("output"), flag("from_logits").or(false), integer("axis").or(-1)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.positive(s.m, s.n + 1L),
                s.positive(s.m, s.n + 1L),
                s.d.maybe(true),
                s.d.maybe(0)),
        (k, a) ->
            k.categoricalCrossentropy(
                a.x(), a.tensor("output"), a.flag("from_logits"), a.int32("axis")));
    row(
        "sparse_categorical_crossentropy",
        List.of(
            data("target"), data("output"), flag("from_logits").or(false), integer("axis").or(-1)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.whole(-1, s.n, s.m), s.positive(s.m, s.n + 1L), s.d.maybe(true)),
        (k, a) ->
            k.sparseCategoricalCrossentropy(
                a.x(), a.tensor("output"), a.flag("from_logits"), a.int32("axis")));
    row(
        "psnr",
        List.of(data("x1"), data("x2"), number("max_val")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.tame(s.m, s.n), 255.0),
        (k, a) -> k.psnr(a.x(), a.tensor("x2"), a.real("max_val")));
    row(
        "ctc_loss",
        List.of(
            data("target"),
            data("output"),
            data("target_length"),
            data("output_length"),
            integer("mask_index").or(0)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.whole(1, s.p, 2, s.m),
                s.tame(2, 8, s.p + 1L),
                s.whole(0, s.m, 2),
                s.whole(7, 8, 2)),
        (k, a) ->
            k.ctcLoss(
                a.x(),
                a.tensor("output"),
                a.tensor("target_length"),
                a.tensor("output_length"),
                a.int32("mask_index")));
    row(
        "ctc_decode",
        List.of(
            data("inputs"),
            data("sequence_lengths"),
            choice("strategy", CtcStrategy.GREEDY),
            integer("beam_width").or(100),
            integer("top_paths").or(1),
            flag("merge_repeated").or(true),
            integer("mask_index").or(0)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(2, s.m + 1L, s.n + 1L),
                s.whole(1, 5, 2),
                s.option(CtcStrategy.class),
                2 * s.p,
                s.d.maybe(2),
                s.d.maybe(false),
                s.d.maybe(1)),
        (k, a) ->
            k.ctcDecode(
                a.x(),
                a.tensor("sequence_lengths"),
                CtcOptions.defaults()
                    .withStrategy(a.choice("strategy", CtcStrategy.class))
                    .withBeamWidth(a.int32("beam_width"))
                    .withTopPaths(a.int32("top_paths"))
                    .withMergeRepeated(a.flag("merge_repeated"))
                    .withMaskIndex(a.int32("mask_index"))));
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
