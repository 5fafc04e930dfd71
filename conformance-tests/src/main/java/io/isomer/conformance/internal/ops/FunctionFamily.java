package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for the element-wise functions that are composed. */
final class FunctionFamily extends Family {
  FunctionFamily() {
    trigonometry();
    special();
    numbers();
    tests();
    smooth(
        "tan",
        "arcsin",
        "arccos",
        "arctan",
        "arctan2",
        "sinh",
        "cosh",
        "arcsinh",
        "arccosh",
        "arctanh",
        "hypot",
        "deg2rad",
        "rad2deg",
        "sinc",
        "log2",
        "log10",
        "exp2",
        "cbrt",
        "reciprocal",
        "erfc",
        "erfinv",
        "i0",
        "lgamma",
        "logaddexp",
        "logaddexp2",
        "absolute",
        "conjugate",
        "true_divide",
        "fabs",
        "divide_no_nan",
        "fmax",
        "fmin",
        "fmod",
        "ldexp",
        "nan_to_num",
        "view_as_real",
        "select");
  }

  private void trigonometry() {
    row("tan", MeasuredBounds.ELEMENTS, Sample::elements);
    row("arcsin", MeasuredBounds.ELEMENTS, Sample::elements);
    row("arccos", MeasuredBounds.ELEMENTS, Sample::elements);
    row("arctan", MeasuredBounds.ELEMENTS, Sample::elements);
    row("arctan2", MeasuredBounds.ELEMENTS, Sample::pair);
    row("sinh", MeasuredBounds.ELEMENTS, Sample::elements);
    row("cosh", MeasuredBounds.ELEMENTS, Sample::elements);
    row("arcsinh", MeasuredBounds.ELEMENTS, Sample::elements);
    row("arccosh", MeasuredBounds.ELEMENTS, Sample::elements);
    row("arctanh", MeasuredBounds.ELEMENTS, Sample::elements);
    row("hypot", MeasuredBounds.ELEMENTS, Sample::pair);
    row("deg2rad", MeasuredBounds.ELEMENTS, Sample::elements);
    row("rad2deg", MeasuredBounds.ELEMENTS, Sample::elements);
    row("angle", MeasuredBounds.ELEMENTS, Sample::elements);
    row("polar", MeasuredBounds.ELEMENTS, s -> arguments(s.tame(s.m, s.n), s.tame(s.n)));
    row("sinc", MeasuredBounds.ELEMENTS, Sample::elements);
  }

  private void special() {
    row("log2", MeasuredBounds.ELEMENTS, Sample::elements);
    row("log10", MeasuredBounds.ELEMENTS, Sample::elements);
    row("exp2", MeasuredBounds.ELEMENTS, Sample::elements);
    row("cbrt", MeasuredBounds.ELEMENTS, Sample::elements);
    row("reciprocal", MeasuredBounds.ELEMENTS, Sample::elements);
    row("erfc", MeasuredBounds.ELEMENTS, Sample::elements);
    row("erfinv", MeasuredBounds.ELEMENTS, Sample::elements);
    row("i0", MeasuredBounds.ELEMENTS, Sample::elements);
    row("lgamma", MeasuredBounds.NEAR_ONE, Sample::elements);
    row("logaddexp", MeasuredBounds.NEAR_ONE, Sample::pair);
    row("logaddexp2", MeasuredBounds.NEAR_ONE, Sample::pair);
  }

  private void numbers() {
    row("absolute", Bounds.PRODUCT, Sample::elements);
    row("conjugate", Bounds.EXACT, Sample::elements);
    row("true_divide", Bounds.QUOTIENT, Sample::pair);
    row("fabs", Bounds.EXACT, Sample::elements);
    row("trunc", Bounds.ANY_ZERO, Sample::elements);
    row("divide_no_nan", MeasuredBounds.ELEMENTS, Sample::pair);
    row("heaviside", Bounds.ANY_ZERO, Sample::pair);
    row("fmax", Bounds.ANY_ZERO, Sample::pair);
    row("fmin", Bounds.ANY_ZERO, Sample::pair);
    row("fmod", Bounds.REMAINDER, Sample::pair);
    row("gcd", Bounds.EXACT, Sample::integers);
    row("lcm", Bounds.EXACT, Sample::integers);
    row(
        "ldexp",
        MeasuredBounds.ELEMENTS,
        s ->
            arguments(
                s.wild(s.m, s.n),
                s.whole(s.d.oneIn(2) ? -9 : -2300, s.d.oneIn(2) ? 9 : 2300, s.n)));
    row("nextafter", Bounds.EXACT, Sample::pair);
    row(
        "nan_to_num",
        Bounds.EXACT,
        s -> arguments(s.wild(s.m, s.n), s.d.maybe(1.5), s.d.maybe(9.0), s.d.maybe(-7.0)));
    row("saturate_cast", Bounds.ANY_ZERO, s -> arguments(s.d.input(s.d.dtype()), s.d.dtype()));
    row("view_as_complex", Bounds.EXACT, s -> arguments(s.wild(s.m, 2)));
    row("view_as_real", Bounds.BITS, Sample::elements);
  }

  private void tests() {
    row("isneginf", Bounds.EXACT, Sample::elements);
    row("isposinf", Bounds.EXACT, Sample::elements);
    row("isreal", Bounds.EXACT, Sample::elements);
    row("signbit", Bounds.EXACT, Sample::elements);
    row("logical_xor", Bounds.EXACT, Sample::pair);
    row("isclose", Bounds.EXACT, FunctionFamily::drawClose);
    row("allclose", Bounds.EXACT, FunctionFamily::drawClose);
    row(
        "select",
        Bounds.CONVERTED,
        s ->
            arguments(
                List.of(s.flags(s.m, s.n), s.flags(s.n)),
                List.of(s.wild(s.n), s.wild(s.m, 1)),
                s.d.maybe(s.p)));
    row("bitwise_not", Bounds.EXACT, s -> ElementwiseFamily.drawInteger(s.d));
    row("bitwise_left_shift", Bounds.EXACT, Sample::integers);
    row("bitwise_right_shift", Bounds.EXACT, Sample::integers);
  }

  private static List<@Nullable Object> drawClose(Sample s) {
    return arguments(
        s.wild(s.m, s.n), s.wild(s.n), s.d.maybe(0.6), s.d.maybe(0.3), s.d.maybe(true));
  }
}
