package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.dtype;
import static io.isomer.conformance.internal.ops.Parameter.integer;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for element-wise operations, and their random arguments. */
final class ElementwiseFamily extends Family {
  ElementwiseFamily() {
    arithmetic();
    functions();
    logic();
    smooth(
        "add",
        "subtract",
        "multiply",
        "divide",
        "mod",
        "power",
        "maximum",
        "minimum",
        "clip",
        "negative",
        "abs",
        "square",
        "real",
        "conj",
        "sqrt",
        "rsqrt",
        "exp",
        "expm1",
        "log",
        "log1p",
        "sin",
        "cos",
        "tanh",
        "erf",
        "where");
  }

  private void arithmetic() {
    binary("add", Bounds.EXACT, Backend::add);
    binary("subtract", Bounds.EXACT, Backend::subtract);
    binary("multiply", Bounds.PRODUCT, Backend::multiply);
    binary("divide", Bounds.QUOTIENT, Backend::divide);
    binary("floor_divide", Bounds.REMAINDER, Backend::floorDivide);
    binary("mod", Bounds.REMAINDER, Backend::mod);
    binary(
        "power",
        Bounds.function(
            (z, w, size) ->
                z.modulus() == 0
                    ? 0
                    : size
                        * w.modulus()
                        * (1 + Math.hypot(Math.log(z.modulus()), Math.atan2(z.im(), z.re())))),
        Backend::power);
    binary("maximum", Bounds.ANY_ZERO, Backend::maximum);
    binary("minimum", Bounds.ANY_ZERO, Backend::minimum);
    op(
        "clip",
        List.of(X, data("x_min"), data("x_max")),
        Bounds.ANY_ZERO,
        ElementwiseFamily::drawClip,
        (k, a) -> k.clip(a.x(), a.operand("x_min"), a.operand("x_max")));
    unary("negative", Bounds.EXACT, Backend::negative);
    unary("abs", Bounds.PRODUCT, Backend::abs);
    unary("sign", Bounds.SIGN, Backend::sign);
    unary("square", Bounds.PRODUCT, Backend::square);
    unary("floor", Bounds.ANY_ZERO, Backend::floor);
    unary("ceil", Bounds.ANY_ZERO, Backend::ceil);
    op(
        "round",
        List.of(X, integer("decimals").or(0)),
        Bounds.ANY_ZERO,
        ElementwiseFamily::drawRound,
        (k, a) -> k.round(a.x(), a.int32("decimals")));
    unary("real", Bounds.BITS, Backend::real);
    unary("imag", Bounds.BITS, Backend::imag);
    unary("conj", Bounds.EXACT, Backend::conj);
    op(
        "complex",
        List.of(data("real"), data("imag")),
        Bounds.EXACT,
        ElementwiseFamily::drawBinary,
        (k, a) -> k.complex(a.operand("real"), a.operand("imag")));
  }

  private void functions() {
    unary("sqrt", Bounds.FUNCTION, Backend::sqrt);
    unary("rsqrt", Bounds.FUNCTION, Backend::rsqrt);
    unary("exp", Bounds.function((z, w, size) -> z.modulus() * size), Backend::exp);
    unary("expm1", Bounds.function((z, w, size) -> z.modulus() * Math.exp(z.re())), Backend::expm1);
    unary("log", Bounds.function((z, w, size) -> 1), Backend::log);
    unary(
        "log1p",
        Bounds.function((z, w, size) -> z.modulus() / Math.hypot(1 + z.re(), z.im())),
        Backend::log1p);
    unary(
        "sin",
        Bounds.wave((z, w, size) -> z.modulus() * Math.hypot(Math.cos(z.re()), Math.sinh(z.im()))),
        Backend::sin);
    unary(
        "cos",
        Bounds.wave((z, w, size) -> z.modulus() * Math.hypot(Math.sin(z.re()), Math.sinh(z.im()))),
        Backend::cos);
    unary(
        "tanh",
        Bounds.function(
            (z, w, size) ->
                z.modulus() / Math.pow(Math.hypot(Math.cos(z.im()), Math.sinh(z.re())), 2)),
        Backend::tanh);
    unary("erf", Bounds.FUNCTION, Backend::erf);
  }

  private void logic() {
    binary("equal", Bounds.EXACT, Backend::equal);
    binary("not_equal", Bounds.EXACT, Backend::notEqual);
    binary("less", Bounds.EXACT, Backend::less);
    binary("less_equal", Bounds.EXACT, Backend::lessEqual);
    binary("greater", Bounds.EXACT, Backend::greater);
    binary("greater_equal", Bounds.EXACT, Backend::greaterEqual);
    unary("isnan", Bounds.EXACT, Backend::isnan);
    unary("isinf", Bounds.EXACT, Backend::isinf);
    unary("isfinite", Bounds.EXACT, Backend::isfinite);
    binary("logical_and", Bounds.EXACT, Backend::logicalAnd);
    binary("logical_or", Bounds.EXACT, Backend::logicalOr);
    unary("logical_not", Bounds.EXACT, Backend::logicalNot);
    op(
        "where",
        List.of(data("condition"), data("x1").optional(), data("x2").optional()),
        Bounds.CONVERTED,
        ElementwiseFamily::drawWhere,
        ElementwiseFamily::where);
    bitwise("bitwise_and", Backend::bitwiseAnd);
    bitwise("bitwise_or", Backend::bitwiseOr);
    bitwise("bitwise_xor", Backend::bitwiseXor);
    op(
        "bitwise_invert",
        List.of(X),
        Bounds.EXACT,
        ElementwiseFamily::drawInteger,
        (k, a) -> k.bitwiseInvert(a.x()));
    bitwise("left_shift", Backend::leftShift);
    bitwise("right_shift", Backend::rightShift);
  }

  private void binary(String name, Bound bound, Binary method) {
    binary(name, bound, s -> drawBinary(s.d), method);
  }

  private void bitwise(String name, Binary method) {
    op(
        name,
        List.of(X, data("y")),
        Bounds.EXACT,
        ElementwiseFamily::drawIntegers,
        (k, a) -> method.apply(k, a.operand("x"), a.operand("y")));
  }

  private static Object where(Backend k, Arguments a) {
    if (a.has("x1") != a.has("x2")) {
      throw new IllegalArgumentException("where: needs both x1 and x2, or neither");
    }
    return a.has("x1") ? k.where(a.x(), a.operand("x1"), a.operand("x2")) : k.where(a.x());
  }

  static Object operand(Draw d, DType dtype, long[] dims) {
    return d.oneIn(4) ? d.literal(dtype) : d.tensor(d.partner(dtype), d.broadcastable(dims));
  }

  static Object operand(Draw d, HostTensor x) {
    return operand(d, x.dtype(), x.type().dims());
  }

  static List<@Nullable Object> drawUnary(Draw d) {
    return arguments(d.input(d.computedDtype()));
  }

  static List<@Nullable Object> drawInteger(Draw d) {
    return arguments(d.input(d.integerDtype()));
  }

  static List<@Nullable Object> drawBinary(Draw d) {
    return pair(d, d.input(d.computedDtype()));
  }

  static List<@Nullable Object> drawIntegers(Draw d) {
    return pair(d, d.input(d.integerDtype()));
  }

  static List<@Nullable Object> drawClip(Draw d) {
    HostTensor x = d.input(d.computedDtype());
    return arguments(x, operand(d, x), operand(d, x));
  }

  static List<@Nullable Object> drawWhere(Draw d) {
    HostTensor x = d.input(d.dtype());
    List<@Nullable Object> branches = pair(d, x);
    return arguments(
        d.tensor(d.partner(DType.BOOL), d.broadcastable(x.type().dims())),
        branches.get(0),
        branches.get(1));
  }

  static List<@Nullable Object> drawRound(Draw d) {
    return arguments(
        d.input(d.computedDtype()), d.maybe(d.oneIn(8) ? d.between(-400, 400) : d.between(-4, 6)));
  }

  private static List<@Nullable Object> pair(Draw d, HostTensor x) {
    Object other = d.oneIn(20) ? x : operand(d, x);
    if (x.type().rank() > 0 && x.type().rank() < 5 && x.size() < 100 && d.oneIn(8)) {
      // Each side is then stretched along some axis.
      long[] dims = x.type().dims();
      Arrays.setAll(dims, i -> dims[i] == 1 ? d.dim() : 1);
      other = d.tensor(x.dtype(), dims);
    }
    return d.oneIn(3) ? arguments(other, x) : arguments(x, other);
  }
}
