package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.number;
import static io.isomer.conformance.internal.ops.Parameter.numbers;
import static io.isomer.conformance.internal.ops.Parameter.tensors;

import io.isomer.Backend;
import io.isomer.DType;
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
    unary("tan", MeasuredBounds.ELEMENTS, Sample::elements, Backend::tan);
    unary("arcsin", MeasuredBounds.ELEMENTS, Sample::elements, Backend::arcsin);
    unary("arccos", MeasuredBounds.ELEMENTS, Sample::elements, Backend::arccos);
    unary("arctan", MeasuredBounds.ELEMENTS, Sample::elements, Backend::arctan);
    binary("arctan2", MeasuredBounds.ELEMENTS, Sample::pair, Backend::arctan2);
    unary("sinh", MeasuredBounds.ELEMENTS, Sample::elements, Backend::sinh);
    unary("cosh", MeasuredBounds.ELEMENTS, Sample::elements, Backend::cosh);
    unary("arcsinh", MeasuredBounds.ELEMENTS, Sample::elements, Backend::arcsinh);
    unary("arccosh", MeasuredBounds.ELEMENTS, Sample::elements, Backend::arccosh);
    unary("arctanh", MeasuredBounds.ELEMENTS, Sample::elements, Backend::arctanh);
    binary("hypot", MeasuredBounds.ELEMENTS, Sample::pair, Backend::hypot);
    unary("deg2rad", MeasuredBounds.ELEMENTS, Sample::elements, Backend::deg2rad);
    unary("rad2deg", MeasuredBounds.ELEMENTS, Sample::elements, Backend::rad2deg);
    unary("angle", MeasuredBounds.ELEMENTS, Sample::elements, Backend::angle);
    row(
        "polar",
        List.of(data("abs_"), data("angle")),
        MeasuredBounds.ELEMENTS,
        s -> arguments(s.tame(s.m, s.n), s.tame(s.n)),
        (k, a) -> k.polar(a.operand("abs_"), a.operand("angle")));
    unary("sinc", MeasuredBounds.ELEMENTS, Sample::elements, Backend::sinc);
  }

  private void special() {
    unary("log2", MeasuredBounds.ELEMENTS, Sample::elements, Backend::log2);
    unary("log10", MeasuredBounds.ELEMENTS, Sample::elements, Backend::log10);
    unary("exp2", MeasuredBounds.ELEMENTS, Sample::elements, Backend::exp2);
    unary("cbrt", MeasuredBounds.ELEMENTS, Sample::elements, Backend::cbrt);
    unary("reciprocal", MeasuredBounds.ELEMENTS, Sample::elements, Backend::reciprocal);
    unary("erfc", MeasuredBounds.ELEMENTS, Sample::elements, Backend::erfc);
    unary("erfinv", MeasuredBounds.ELEMENTS, Sample::elements, Backend::erfinv);
    unary("i0", MeasuredBounds.ELEMENTS, Sample::elements, Backend::i0);
    unary("lgamma", MeasuredBounds.NEAR_ONE, Sample::elements, Backend::lgamma);
    binary("logaddexp", MeasuredBounds.NEAR_ONE, Sample::pair, Backend::logaddexp);
    binary("logaddexp2", MeasuredBounds.NEAR_ONE, Sample::pair, Backend::logaddexp2);
  }

  private void numbers() {
    unary("absolute", Bounds.PRODUCT, Sample::elements, Backend::absolute);
    unary("conjugate", Bounds.EXACT, Sample::elements, Backend::conjugate);
    binary("true_divide", Bounds.QUOTIENT, Sample::pair, Backend::trueDivide);
    unary("fabs", Bounds.EXACT, Sample::elements, Backend::fabs);
    unary("trunc", Bounds.ANY_ZERO, Sample::elements, Backend::trunc);
    binary("divide_no_nan", MeasuredBounds.ELEMENTS, Sample::pair, Backend::divideNoNan);
    binary("heaviside", Bounds.ANY_ZERO, Sample::pair, Backend::heaviside);
    binary("fmax", Bounds.ANY_ZERO, Sample::pair, Backend::fmax);
    binary("fmin", Bounds.ANY_ZERO, Sample::pair, Backend::fmin);
    binary("fmod", Bounds.REMAINDER, Sample::pair, Backend::fmod);
    binary("gcd", Bounds.EXACT, Sample::integers, Backend::gcd);
    binary("lcm", Bounds.EXACT, Sample::integers, Backend::lcm);
    row(
        "ldexp",
        List.of(data("x1"), data("x2")),
        MeasuredBounds.ELEMENTS,
        s ->
            arguments(
                s.wild(s.m, s.n), s.whole(s.d.oneIn(2) ? -9 : -2300, s.d.oneIn(2) ? 9 : 2300, s.n)),
        (k, a) -> k.ldexp(a.x(), a.tensor("x2")));
    binary("nextafter", Bounds.EXACT, Sample::pair, Backend::nextafter);
    row(
        "nan_to_num",
        List.of(X, number("nan").or(0.0), number("posinf").optional(), number("neginf").optional()),
        Bounds.EXACT,
        s -> arguments(s.wild(s.m, s.n), s.d.maybe(1.5), s.d.maybe(9.0), s.d.maybe(-7.0)),
        (k, a) ->
            k.nanToNum(
                a.x(), a.real("nan"), a.ifGiven("posinf", a::real), a.ifGiven("neginf", a::real)));
    row(
        "saturate_cast",
        List.of(X, Parameter.dtype("dtype")),
        Bounds.ANY_ZERO,
        s -> arguments(s.d.input(s.d.dtype()), s.d.dtype()),
        (k, a) -> k.saturateCast(a.x(), (DType) a.get("dtype")));
    unary("view_as_complex", Bounds.EXACT, s -> arguments(s.wild(s.m, 2)), Backend::viewAsComplex);
    unary("view_as_real", Bounds.BITS, Sample::elements, Backend::viewAsReal);
  }

  private void tests() {
    unary("isneginf", Bounds.EXACT, Sample::elements, Backend::isneginf);
    unary("isposinf", Bounds.EXACT, Sample::elements, Backend::isposinf);
    unary("isreal", Bounds.EXACT, Sample::elements, Backend::isreal);
    unary("signbit", Bounds.EXACT, Sample::elements, Backend::signbit);
    binary("logical_xor", Bounds.EXACT, Sample::pair, Backend::logicalXor);
    row(
        "isclose",
        List.of(
            data("x1"),
            data("x2"),
            number("rtol").or(1e-5),
            number("atol").or(1e-8),
            flag("equal_nan").or(false)),
        Bounds.EXACT,
        FunctionFamily::drawClose,
        (k, a) ->
            k.isclose(
                a.operand("x1"),
                a.operand("x2"),
                a.real("rtol"),
                a.real("atol"),
                a.flag("equal_nan")));
    row(
        "allclose",
        List.of(
            data("x1"),
            data("x2"),
            number("rtol").or(1e-5),
            number("atol").or(1e-8),
            flag("equal_nan").or(false)),
        Bounds.EXACT,
        FunctionFamily::drawClose,
        (k, a) ->
            k.allclose(
                a.operand("x1"),
                a.operand("x2"),
                a.real("rtol"),
                a.real("atol"),
                a.flag("equal_nan")));
    row(
        "select",
        List.of(tensors("condlist"), tensors("choicelist"), number("default").or(0)),
        Bounds.CONVERTED,
        s ->
            arguments(
                List.of(s.flags(s.m, s.n), s.flags(s.n)),
                List.of(s.wild(s.n), s.wild(s.m, 1)),
                s.d.maybe(s.p)),
        (k, a) -> k.select(a.tensors("condlist"), a.tensors("choicelist"), a.number("default")));
    unary(
        "bitwise_not", Bounds.EXACT, s -> ElementwiseFamily.drawInteger(s.d), Backend::bitwiseNot);
    row(
        "bitwise_left_shift",
        List.of(data("x"), data("y")),
        Bounds.EXACT,
        Sample::integers,
        (k, a) -> k.bitwiseLeftShift(a.operand("x"), a.operand("y")));
    row(
        "bitwise_right_shift",
        List.of(data("x"), data("y")),
        Bounds.EXACT,
        Sample::integers,
        (k, a) -> k.bitwiseRightShift(a.operand("x"), a.operand("y")));
  }

  private static List<@Nullable Object> drawClose(Sample s) {
    return arguments(
        s.wild(s.m, s.n), s.wild(s.n), s.d.maybe(0.6), s.d.maybe(0.3), s.d.maybe(true));
  }
}
