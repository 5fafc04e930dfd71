package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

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
    row("elu", MeasuredBounds.ELEMENTS, ActivationFamily::drawTuned);
    row("celu", MeasuredBounds.ELEMENTS, ActivationFamily::drawTuned);
    row("selu", MeasuredBounds.ELEMENTS, Sample::elements);
    row("leaky_relu", MeasuredBounds.ELEMENTS, ActivationFamily::drawTuned);
    row("relu6", Bounds.ANY_ZERO, Sample::elements);
    row("hard_sigmoid", MeasuredBounds.ELEMENTS, Sample::elements);
    row("hard_silu", MeasuredBounds.ELEMENTS, Sample::elements);
    row("hard_swish", MeasuredBounds.ELEMENTS, Sample::elements);
    row("swish", Bounds.SILU, Sample::elements);
    row("hard_tanh", Bounds.ANY_ZERO, Sample::elements);
    row("hard_shrink", Bounds.ANY_ZERO, ActivationFamily::drawTuned);
    row("soft_shrink", MeasuredBounds.ELEMENTS, ActivationFamily::drawTuned);
    row("tanh_shrink", MeasuredBounds.ELEMENTS, Sample::elements);
    row("threshold", Bounds.ANY_ZERO, s -> arguments(s.wild(s.m, s.n), 0.25 * s.p, -2.0));
    row("softplus", MeasuredBounds.ELEMENTS, Sample::elements);
    row("log_sigmoid", MeasuredBounds.ELEMENTS, Sample::elements);
    row("softsign", MeasuredBounds.ELEMENTS, Sample::elements);
    row("squareplus", MeasuredBounds.ELEMENTS, ActivationFamily::drawTuned);
    row("sparse_plus", MeasuredBounds.ELEMENTS, Sample::elements);
    row("sparse_sigmoid", MeasuredBounds.ELEMENTS, Sample::elements);
    row(
        "glu",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2L * s.m, 2L * s.n), s.d.maybe(s.d.axis(2))));
    row(
        "sparsemax",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.d.axis(2))));
  }

  private static List<@Nullable Object> drawTuned(Sample s) {
    return arguments(s.elements().get(0), s.d.maybe(0.25 * s.m));
  }
}
