package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Bound.ANY_ZERO;
import static io.isomer.conformance.internal.ops.Bound.BITS;
import static io.isomer.conformance.internal.ops.Bound.CONVERTED;
import static io.isomer.conformance.internal.ops.Bound.EXACT;
import static io.isomer.conformance.internal.ops.Bound.FUNCTION;
import static io.isomer.conformance.internal.ops.Bound.PRODUCT;
import static io.isomer.conformance.internal.ops.Bound.REMAINDER;
import static io.isomer.conformance.internal.ops.Bound.SIGN;
import static io.isomer.conformance.internal.ops.Bound.WAVE;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Operand;
import io.isomer.Tensor;

/** The rows for creation, conversion and element-wise operations. */
final class ValueRows extends Rows {
  ValueRows() {
    core();
    creation();
    arithmetic();
    functions();
    comparisonsAndBits();
  }

  private void core() {
    op("view", "x" + DTYPE, BITS, ValueCalls::converted, (k, a) -> k.view(a.x(), a.dtype()));
    op(
        "cast",
        "x dtype:dtype",
        CONVERTED,
        ValueCalls::cast,
        (k, a) -> k.cast(a.x(), (DType) a.get("dtype")));
    op(
        "reshape",
        "x newshape:ints",
        BITS,
        LayoutCalls::reshape,
        (k, a) -> k.reshape(a.x(), a.int64s("newshape")));
    op(
        "array",
        "x" + DTYPE + " ndmin:int=0",
        CONVERTED,
        ValueCalls::array,
        (k, a) -> k.array(a.get("x"), a.dtype(), a.int32("ndmin")));
    op(
        "arange",
        "start:number stop:number=null step:number=null" + DTYPE,
        EXACT,
        ValueCalls::arange,
        ValueRows::arange);
    op(
        "zeros_like",
        "x" + DTYPE,
        BITS,
        ValueCalls::converted,
        (k, a) -> k.zerosLike(a.x(), a.dtype()));
    op(
        "full_like",
        "x fill_value" + DTYPE,
        CONVERTED,
        ValueCalls::fullLike,
        (k, a) -> k.fullLike(a.x(), a.get("fill_value"), a.dtype()));
  }

  private void creation() {
    op(
        "zeros",
        "shape:ints" + DTYPE,
        BITS,
        ValueCalls::shaped,
        (k, a) -> k.zeros(a.shape(), a.dtype()));
    op(
        "ones",
        "shape:ints" + DTYPE,
        BITS,
        ValueCalls::shaped,
        (k, a) -> k.ones(a.shape(), a.dtype()));
    op(
        "full",
        "shape:ints fill_value" + DTYPE,
        CONVERTED,
        ValueCalls::full,
        (k, a) -> k.full(a.shape(), a.get("fill_value"), a.dtype()));
    op(
        "ones_like",
        "x" + DTYPE,
        BITS,
        ValueCalls::converted,
        (k, a) -> k.onesLike(a.x(), a.dtype()));
    op(
        "eye",
        "N:int M:int=null k:int=0" + DTYPE,
        BITS,
        ValueCalls::eye,
        (k, a) -> k.eye(a.int64("N"), a.int64(a.has("M") ? "M" : "N"), a.int64("k"), a.dtype()));
    op(
        "linspace",
        "start:number stop:number num:int=50 endpoint:flag=true" + DTYPE + " retstep:off=false",
        EXACT,
        ValueCalls::linspace,
        (k, a) ->
            k.linspace(
                a.number("start"),
                a.number("stop"),
                a.int64("num"),
                a.flag("endpoint"),
                a.dtype()));
    op(
        "one_hot",
        "x num_classes:int axis:int=-1" + DTYPE + " sparse:off=false",
        BITS,
        ValueCalls::oneHot,
        (k, a) -> k.oneHot(a.x(), a.int64("num_classes"), a.int32("axis"), a.dtype()));
  }

  private void arithmetic() {
    binary("add", EXACT, Backend::add);
    binary("subtract", EXACT, Backend::subtract);
    binary("multiply", PRODUCT, Backend::multiply);
    binary("divide", PRODUCT, Backend::divide);
    binary("floor_divide", REMAINDER, Backend::floorDivide);
    binary("mod", REMAINDER, Backend::mod);
    binary("power", FUNCTION, Backend::power);
    binary("maximum", ANY_ZERO, Backend::maximum);
    binary("minimum", ANY_ZERO, Backend::minimum);
    op(
        "clip",
        "x x_min x_max",
        ANY_ZERO,
        ValueCalls::clip,
        (k, a) -> k.clip(a.x(), a.operand("x_min"), a.operand("x_max")));
    unary("negative", EXACT, Backend::negative);
    unary("abs", PRODUCT, Backend::abs);
    unary("sign", SIGN, Backend::sign);
    unary("square", PRODUCT, Backend::square);
    unary("floor", ANY_ZERO, Backend::floor);
    unary("ceil", ANY_ZERO, Backend::ceil);
    op(
        "round",
        "x decimals:int=0",
        ANY_ZERO,
        ValueCalls::round,
        (k, a) -> k.round(a.x(), a.int32("decimals")));
    unary("real", BITS, Backend::real);
    unary("imag", BITS, Backend::imag);
    unary("conj", EXACT, Backend::conj);
    op(
        "complex",
        "real imag",
        EXACT,
        ValueCalls::binary,
        (k, a) -> k.complex(a.operand("real"), a.operand("imag")));
  }

  private void functions() {
    unary("sqrt", FUNCTION, Backend::sqrt);
    unary("rsqrt", FUNCTION, Backend::rsqrt);
    unary("exp", FUNCTION, Backend::exp);
    unary("expm1", FUNCTION, Backend::expm1);
    unary("log", FUNCTION, Backend::log);
    unary("log1p", FUNCTION, Backend::log1p);
    unary("sin", WAVE, Backend::sin);
    unary("cos", WAVE, Backend::cos);
    unary("tanh", FUNCTION, Backend::tanh);
    unary("erf", FUNCTION, Backend::erf);
  }

  private void comparisonsAndBits() {
    binary("equal", EXACT, Backend::equal);
    binary("not_equal", EXACT, Backend::notEqual);
    binary("less", EXACT, Backend::less);
    binary("less_equal", EXACT, Backend::lessEqual);
    binary("greater", EXACT, Backend::greater);
    binary("greater_equal", EXACT, Backend::greaterEqual);
    unary("isnan", EXACT, Backend::isnan);
    unary("isinf", EXACT, Backend::isinf);
    unary("isfinite", EXACT, Backend::isfinite);
    binary("logical_and", EXACT, Backend::logicalAnd);
    binary("logical_or", EXACT, Backend::logicalOr);
    unary("logical_not", EXACT, Backend::logicalNot);
    op(
        "where",
        "condition x1 x2",
        CONVERTED,
        ValueCalls::where,
        (k, a) -> k.where(a.x(), a.operand("x1"), a.operand("x2")));
    bitwise("bitwise_and", Backend::bitwiseAnd);
    bitwise("bitwise_or", Backend::bitwiseOr);
    bitwise("bitwise_xor", Backend::bitwiseXor);
    op("bitwise_invert", "x", EXACT, ValueCalls::integer, (k, a) -> k.bitwiseInvert(a.x()));
    bitwise("left_shift", Backend::leftShift);
    bitwise("right_shift", Backend::rightShift);
  }

  private void binary(String name, Bound bound, Binary method) {
    op(
        name,
        "x1 x2",
        bound,
        ValueCalls::binary,
        (k, a) -> method.apply(k, a.operand("x1"), a.operand("x2")));
  }

  private void bitwise(String name, Binary method) {
    op(
        name,
        "x y",
        EXACT,
        ValueCalls::integers,
        (k, a) -> method.apply(k, a.operand("x"), a.operand("y")));
  }

  private static Tensor arange(Backend k, Arguments a) {
    // Bytes stand for what is left out, so that they never widen the dtype.
    Number step = a.has("step") ? a.number("step") : Byte.valueOf((byte) 1);
    return a.has("stop")
        ? k.arange(a.number("start"), a.number("stop"), step, a.dtype())
        : k.arange((byte) 0, a.number("start"), step, a.dtype());
  }

  private interface Binary {
    Tensor apply(Backend backend, Operand first, Operand second);
  }
}
