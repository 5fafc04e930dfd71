package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.number;

import io.isomer.Backend;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for the activations that are composed. */
final class ActivationFamily extends Family {
  ActivationFamily() {
    activations();
    smooth(
        "elu",
        "celu",
        "selu",
        "leaky_relu",
        "relu6",
        "hard_sigmoid",
        "hard_silu",
        "hard_swish",
        "swish",
        "hard_tanh",
        "hard_shrink",
        "soft_shrink",
        "tanh_shrink",
        "threshold",
        "softplus",
        "log_sigmoid",
        "softsign",
        "squareplus",
        "sparse_plus",
        "sparse_sigmoid",
        "glu",
        "sparsemax");
  }

  private void activations() {
    row(
        "elu",
        List.of(X, number("alpha").or(1.0)),
        MeasuredBounds.ELEMENTS,
        ActivationFamily::drawTuned,
        (k, a) -> k.elu(a.x(), a.real("alpha")));
    row(
        "celu",
        List.of(X, number("alpha").or(1.0)),
        MeasuredBounds.ELEMENTS,
        ActivationFamily::drawTuned,
        (k, a) -> k.celu(a.x(), a.real("alpha")));
    unary("selu", MeasuredBounds.ELEMENTS, Sample::elements, Backend::selu);
    row(
        "leaky_relu",
        List.of(X, number("negative_slope").or(0.2)),
        MeasuredBounds.ELEMENTS,
        ActivationFamily::drawTuned,
        (k, a) -> k.leakyRelu(a.x(), a.real("negative_slope")));
    unary("relu6", Bounds.ANY_ZERO, Sample::elements, Backend::relu6);
    unary("hard_sigmoid", MeasuredBounds.ELEMENTS, Sample::elements, Backend::hardSigmoid);
    unary("hard_silu", MeasuredBounds.ELEMENTS, Sample::elements, Backend::hardSilu);
    unary("hard_swish", MeasuredBounds.ELEMENTS, Sample::elements, Backend::hardSwish);
    unary("swish", Bounds.SILU, Sample::elements, Backend::swish);
    unary("hard_tanh", Bounds.ANY_ZERO, Sample::elements, Backend::hardTanh);
    row(
        "hard_shrink",
        List.of(X, number("threshold").or(0.5)),
        Bounds.ANY_ZERO,
        ActivationFamily::drawTuned,
        (k, a) -> k.hardShrink(a.x(), a.real("threshold")));
    row(
        "soft_shrink",
        List.of(X, number("threshold").or(0.5)),
        MeasuredBounds.ELEMENTS,
        ActivationFamily::drawTuned,
        (k, a) -> k.softShrink(a.x(), a.real("threshold")));
    unary("tanh_shrink", MeasuredBounds.ELEMENTS, Sample::elements, Backend::tanhShrink);
    row(
        "threshold",
        List.of(X, number("threshold"), number("default_value")),
        Bounds.ANY_ZERO,
        s -> arguments(s.wild(s.m, s.n), 0.25 * s.p, -2.0),
        (k, a) -> k.threshold(a.x(), a.real("threshold"), a.real("default_value")));
    unary("softplus", MeasuredBounds.ELEMENTS, Sample::elements, Backend::softplus);
    unary("log_sigmoid", MeasuredBounds.ELEMENTS, Sample::elements, Backend::logSigmoid);
    unary("softsign", MeasuredBounds.ELEMENTS, Sample::elements, Backend::softsign);
    row(
        "squareplus",
        List.of(X, number("b").or(4.0)),
        MeasuredBounds.ELEMENTS,
        ActivationFamily::drawTuned,
        (k, a) -> k.squareplus(a.x(), a.real("b")));
    unary("sparse_plus", MeasuredBounds.ELEMENTS, Sample::elements, Backend::sparsePlus);
    unary("sparse_sigmoid", MeasuredBounds.ELEMENTS, Sample::elements, Backend::sparseSigmoid);
    row(
        "glu",
        List.of(X, integer("axis").or(-1)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2L * s.m, 2L * s.n), s.d.maybe(s.d.axis(2))),
        (k, a) -> k.glu(a.x(), a.int32("axis")));
    row(
        "sparsemax",
        List.of(X, integer("axis").or(-1)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.d.axis(2))),
        (k, a) -> k.sparsemax(a.x(), a.int32("axis")));
  }

  private static List<@Nullable Object> drawTuned(Sample s) {
    return arguments(s.elements().get(0), s.d.maybe(0.25 * s.m));
  }
}
