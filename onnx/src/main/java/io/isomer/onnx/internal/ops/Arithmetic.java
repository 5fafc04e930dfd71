package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Known;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import io.isomer.onnx.internal.proto.ElementType;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Arithmetic, comparisons and casts, element by element. */
final class Arithmetic {
  private interface Binary {
    Tensor of(Backend k, Tensor a, Tensor b);
  }

  private Arithmetic() {}

  private static void addUnary(Table t) {
    Map<String, BiFunction<Backend, Tensor, Tensor>> unary =
        Map.ofEntries(
            Map.entry("Abs", Backend::abs),
            Map.entry("Neg", Backend::negative),
            Map.entry("Sign", Backend::sign),
            Map.entry("Ceil", Backend::ceil),
            Map.entry("Floor", Backend::floor),
            Map.entry("Round", Backend::round),
            Map.entry("Reciprocal", Backend::reciprocal),
            Map.entry("Sqrt", Backend::sqrt),
            Map.entry("Exp", Backend::exp),
            Map.entry("Log", Backend::log),
            Map.entry("Erf", (k, x) -> k.erf(x).cast(x.dtype())),
            Map.entry("Sin", Backend::sin),
            Map.entry("Cos", Backend::cos),
            Map.entry("Tan", Backend::tan),
            Map.entry("Asin", Backend::arcsin),
            Map.entry("Acos", Backend::arccos),
            Map.entry("Atan", Backend::arctan),
            Map.entry("Sinh", Backend::sinh),
            Map.entry("Cosh", Backend::cosh),
            Map.entry("Asinh", Backend::arcsinh),
            Map.entry("Acosh", Backend::arccosh),
            Map.entry("Atanh", Backend::arctanh),
            Map.entry("Not", Backend::logicalNot),
            Map.entry("BitwiseNot", Backend::bitwiseNot),
            Map.entry("IsNaN", Backend::isnan));
    unary.forEach((name, f) -> t.addElementwise(name, "X", c -> f.apply(c.k, c.in(0))));
  }

  static void addTo(Table t) {
    addUnary(t);
    Map<String, Binary> binary =
        Map.ofEntries(
            Map.entry("Add", Backend::add),
            Map.entry("Sub", Backend::subtract),
            Map.entry("Mul", Backend::multiply),
            Map.entry(
                "Div",
                (k, a, b) ->
                    a.dtype().isInteger() ? k.floorDivide(a.minus(k.fmod(a, b)), b) : a.div(b)),
            Map.entry("Equal", Backend::equal),
            Map.entry("Less", Backend::less),
            Map.entry("Greater", Backend::greater),
            Map.entry("LessOrEqual", Backend::lessEqual),
            Map.entry("GreaterOrEqual", Backend::greaterEqual),
            Map.entry("And", Backend::logicalAnd),
            Map.entry("Or", Backend::logicalOr),
            Map.entry("Xor", Backend::logicalXor),
            Map.entry("BitwiseAnd", Backend::bitwiseAnd),
            Map.entry("BitwiseOr", Backend::bitwiseOr),
            Map.entry("BitwiseXor", Backend::bitwiseXor));
    binary.forEach(
        (name, f) -> {
          t.addElementwise(name, "A B; axis broadcast", c -> f.of(c.k, c.in(0), second(c)));
          t.addElementwise(name + "@7", "A B", c -> f.of(c.k, c.in(0), c.in(1)));
        });
    t.addElementwise("Pow", "X #Y; axis broadcast", Arithmetic::power);
    t.addElementwise("Pow@7", "X #Y", Arithmetic::power);
    t.addElementwise(
        "Mod",
        "A B; fmod",
        c -> c.flag("fmod") ? c.k.fmod(c.in(0), c.in(1)) : c.k.mod(c.in(0), c.in(1)));
    t.addElementwise(
        "BitShift",
        "X Y; direction=LEFT|RIGHT",
        c ->
            c.is("direction", "LEFT")
                ? c.k.leftShift(c.in(0), c.in(1))
                : c.k.rightShift(c.in(0), c.in(1)));
    t.addElementwise("Max", "data*", c -> fold(c, Backend::maximum));
    t.addElementwise("Min", "data*", c -> fold(c, Backend::minimum));
    t.addElementwise("Sum", "data*", c -> fold(c, Backend::add));
    t.addElementwise("Mean", "data*", c -> fold(c, Backend::add).div(c.values(0).size()));
    t.addElementwise("Where", "condition X Y", c -> c.k.where(c.in(0), c.in(1), c.in(2)));
    t.addElementwise(
        "IsInf",
        "X; detect_negative=1 detect_positive=1",
        c ->
            c.k.logicalOr(
                c.k.logicalAnd(c.k.isneginf(c.in(0)), c.k.array(c.flag("detect_negative"))),
                c.k.logicalAnd(c.k.isposinf(c.in(0)), c.k.array(c.flag("detect_positive")))));
    t.addElementwise(
        "Clip",
        "input; min=-3.4028234663852886e38 max=3.4028234663852886e38",
        c -> c.k.clip(c.in(0), c.number("min"), c.number("max")));
    t.addElementwise(
        "Clip@11",
        "input #min? #max?",
        c -> {
          Tensor raised = c.has("min") ? c.k.maximum(c.in(0), c.in("min")) : c.in(0);
          return c.has("max") ? c.k.minimum(raised, c.in("max")) : raised;
        });
    addCasts(t);
  }

  private static void addCasts(Table t) {
    // The rounding mode is only for float8_e8m0, which is refused.
    t.addElementwise(
        "Cast",
        "input; to! saturate=1 round_mode",
        c -> cast(c, c.in(0), ElementType.dtypeOf(c.integer("to"))));
    t.addStructural(
        "CastLike",
        "input #target_type; saturate=1 round_mode",
        c -> {
          UnaryOperator<Tensor> cast = x -> cast(c, x, c.value(1).dtype());
          Known known = c.value(0).known();
          Layout layout = c.value(0).layout();
          return List.of(
              known != null && c.value(1).dtype() != DType.STRING
                  ? Value.of(known.map(cast))
                  : layout.wrap(cast.apply(c.value(0).tensor(c.k, layout))));
        });
    t.add(
        "BitCast",
        "input; to!",
        c -> {
          DType to = ElementType.dtypeOf(c.integer("to"));
          Dims.require(to.itemSize() == c.value(0).dtype().itemSize(), "the types differ in width");
          return c.k.view(c.in(0), to);
        });
  }

  /** Before version 7, B lines up with A from an axis on. */
  private static Tensor second(Call c) {
    return c.has("axis") ? Dims.extended(c.in(1), c.value(0).rank() - c.axis("axis")) : c.in(1);
  }

  private static Tensor fold(Call c, Binary f) {
    return c.values(1).stream()
        .map(value -> value.tensor(c.k))
        .reduce(c.in(0), (a, b) -> f.of(c.k, a, b));
  }

  private static Tensor power(Call c) {
    Tensor x = c.in(0);
    Known known = c.value(1).rank() == 0 ? c.value(1).known() : null;
    double exponent = known == null ? 0 : known.doubles()[0];
    if (exponent == 2 || exponent == 3) {
      return exponent == 2 ? x.times(x) : x.times(x).times(x);
    }
    Tensor y = second(c);
    DType common =
        x.dtype().isFloat() ? x.dtype() : y.dtype().isFloat() ? DType.FLOAT64 : DType.INT64;
    return c.k.power(x.cast(common), y.cast(common)).cast(x.dtype());
  }

  static Tensor cast(Call c, Tensor x, DType to) {
    if (to == DType.STRING ? x.dtype() != to : x.dtype() == DType.STRING) {
      return Texts.cast(c, x, to);
    } else if (to.isFloat8() && c.flag("saturate")) {
      double most = to == DType.FLOAT8_E4M3FN ? 448 : 57344;
      return c.k.clip(Dims.wide(x), -most, most).cast(to);
    }
    return x.cast(to);
  }
}
