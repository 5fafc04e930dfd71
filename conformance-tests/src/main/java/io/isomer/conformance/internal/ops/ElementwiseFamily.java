package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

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
    row("add", Bounds.EXACT, s -> drawBinary(s.d));
    row("subtract", Bounds.EXACT, s -> drawBinary(s.d));
    row("multiply", Bounds.PRODUCT, s -> drawBinary(s.d));
    row("divide", Bounds.QUOTIENT, s -> drawBinary(s.d));
    row("floor_divide", Bounds.REMAINDER, s -> drawBinary(s.d));
    row("mod", Bounds.REMAINDER, s -> drawBinary(s.d));
    row(
        "power",
        Bounds.function(
            (z, w, size) ->
                z.modulus() == 0
                    ? 0
                    : size
                        * w.modulus()
                        * (1 + Math.hypot(Math.log(z.modulus()), Math.atan2(z.im(), z.re())))),
        s -> drawBinary(s.d));
    row("maximum", Bounds.ANY_ZERO, s -> drawBinary(s.d));
    row("minimum", Bounds.ANY_ZERO, s -> drawBinary(s.d));
    op("clip", Bounds.ANY_ZERO, ElementwiseFamily::drawClip);
    op("negative", Bounds.EXACT, ElementwiseFamily::drawUnary);
    op("abs", Bounds.PRODUCT, ElementwiseFamily::drawUnary);
    op("sign", Bounds.SIGN, ElementwiseFamily::drawUnary);
    op("square", Bounds.PRODUCT, ElementwiseFamily::drawUnary);
    op("floor", Bounds.ANY_ZERO, ElementwiseFamily::drawUnary);
    op("ceil", Bounds.ANY_ZERO, ElementwiseFamily::drawUnary);
    op("round", Bounds.ANY_ZERO, ElementwiseFamily::drawRound);
    op("real", Bounds.BITS, ElementwiseFamily::drawUnary);
    op("imag", Bounds.BITS, ElementwiseFamily::drawUnary);
    op("conj", Bounds.EXACT, ElementwiseFamily::drawUnary);
    op("complex", Bounds.EXACT, ElementwiseFamily::drawBinary);
  }

  private void functions() {
    op("sqrt", Bounds.FUNCTION, ElementwiseFamily::drawUnary);
    op("rsqrt", Bounds.FUNCTION, ElementwiseFamily::drawUnary);
    op("exp", Bounds.function((z, w, size) -> z.modulus() * size), ElementwiseFamily::drawUnary);
    op(
        "expm1",
        Bounds.function((z, w, size) -> z.modulus() * Math.exp(z.re())),
        ElementwiseFamily::drawUnary);
    op("log", Bounds.function((z, w, size) -> 1), ElementwiseFamily::drawUnary);
    op(
        "log1p",
        Bounds.function((z, w, size) -> z.modulus() / Math.hypot(1 + z.re(), z.im())),
        ElementwiseFamily::drawUnary);
    op(
        "sin",
        Bounds.wave((z, w, size) -> z.modulus() * Math.hypot(Math.cos(z.re()), Math.sinh(z.im()))),
        ElementwiseFamily::drawUnary);
    op(
        "cos",
        Bounds.wave((z, w, size) -> z.modulus() * Math.hypot(Math.sin(z.re()), Math.sinh(z.im()))),
        ElementwiseFamily::drawUnary);
    op(
        "tanh",
        Bounds.function(
            (z, w, size) ->
                z.modulus() / Math.pow(Math.hypot(Math.cos(z.im()), Math.sinh(z.re())), 2)),
        ElementwiseFamily::drawUnary);
    op("erf", Bounds.FUNCTION, ElementwiseFamily::drawUnary);
  }

  private void logic() {
    row("equal", Bounds.EXACT, s -> drawBinary(s.d));
    row("not_equal", Bounds.EXACT, s -> drawBinary(s.d));
    row("less", Bounds.EXACT, s -> drawBinary(s.d));
    row("less_equal", Bounds.EXACT, s -> drawBinary(s.d));
    row("greater", Bounds.EXACT, s -> drawBinary(s.d));
    row("greater_equal", Bounds.EXACT, s -> drawBinary(s.d));
    op("isnan", Bounds.EXACT, ElementwiseFamily::drawUnary);
    op("isinf", Bounds.EXACT, ElementwiseFamily::drawUnary);
    op("isfinite", Bounds.EXACT, ElementwiseFamily::drawUnary);
    row("logical_and", Bounds.EXACT, s -> drawBinary(s.d));
    row("logical_or", Bounds.EXACT, s -> drawBinary(s.d));
    op("logical_not", Bounds.EXACT, ElementwiseFamily::drawUnary);
    op("where", Bounds.CONVERTED, ElementwiseFamily::drawWhere);
    op("bitwise_and", Bounds.EXACT, ElementwiseFamily::drawIntegers);
    op("bitwise_or", Bounds.EXACT, ElementwiseFamily::drawIntegers);
    op("bitwise_xor", Bounds.EXACT, ElementwiseFamily::drawIntegers);
    op("bitwise_invert", Bounds.EXACT, ElementwiseFamily::drawInteger);
    op("left_shift", Bounds.EXACT, ElementwiseFamily::drawIntegers);
    op("right_shift", Bounds.EXACT, ElementwiseFamily::drawIntegers);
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
