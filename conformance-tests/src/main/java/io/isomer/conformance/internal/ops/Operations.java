package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Bound.ANY_ZERO;
import static io.isomer.conformance.internal.ops.Bound.BITS;
import static io.isomer.conformance.internal.ops.Bound.CONVERTED;
import static io.isomer.conformance.internal.ops.Bound.EXACT;
import static io.isomer.conformance.internal.ops.Bound.FUNCTION;
import static io.isomer.conformance.internal.ops.Bound.GELU;
import static io.isomer.conformance.internal.ops.Bound.LOGSUMEXP;
import static io.isomer.conformance.internal.ops.Bound.NORMALIZATION;
import static io.isomer.conformance.internal.ops.Bound.PROD;
import static io.isomer.conformance.internal.ops.Bound.PRODUCT;
import static io.isomer.conformance.internal.ops.Bound.SIGN;
import static io.isomer.conformance.internal.ops.Bound.SOFTMAX;
import static io.isomer.conformance.internal.ops.Bound.SUM;
import static io.isomer.conformance.internal.ops.Bound.VARIANCE;
import static io.isomer.conformance.internal.ops.Bound.WAVE;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.Operand;
import io.isomer.PadMode;
import io.isomer.Padding;
import io.isomer.PoolOptions;
import io.isomer.Tensor;
import io.isomer.TopK;
import io.isomer.conformance.internal.data.Text;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The table of operations. The case reader, the recorder, the fuzzer and the docs all read it. */
public final class Operations {
  private static final String DTYPE = " dtype:dtype=null";
  private static final String REDUCTION = "x axis:ints=null keepdims:flag=false";
  private static final String WINDOW = " padding:padding=valid data_format:format=channels_last";
  private static final String POOL = "inputs pool_size:ints strides:ints=null" + WINDOW;
  private static final Map<String, OpSpec> TABLE = new LinkedHashMap<>();

  static {
    core();
    creation();
    arithmetic();
    functions();
    comparisonsAndBits();
    reductions();
    layout();
    layers();
  }

  private Operations() {}

  public static List<OpSpec> all() {
    return List.copyOf(TABLE.values());
  }

  public static List<String> names() {
    return List.copyOf(TABLE.keySet());
  }

  /** The operation of this name; a misspelt one is refused with the nearest. */
  public static OpSpec named(String name) {
    OpSpec spec = TABLE.get(name);
    if (spec == null) {
      throw new IllegalArgumentException(Text.unknown("operation", name, TABLE.keySet()));
    }
    return spec;
  }

  private static void core() {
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
        Operations::arange);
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

  private static void creation() {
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

  private static void arithmetic() {
    binary("add", EXACT, Backend::add);
    binary("subtract", EXACT, Backend::subtract);
    binary("multiply", PRODUCT, Backend::multiply);
    binary("divide", PRODUCT, Backend::divide);
    binary("floor_divide", ANY_ZERO, Backend::floorDivide);
    binary("mod", ANY_ZERO, Backend::mod);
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

  private static void functions() {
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

  private static void comparisonsAndBits() {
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

  private static void reductions() {
    reduction("sum", SUM, Backend::sum);
    op(
        "prod",
        REDUCTION + DTYPE,
        PROD,
        AxisCalls::prod,
        (k, a) -> k.prod(a.x(), a.axes(), a.keepdims(), a.dtype()));
    reduction("mean", SUM, Backend::mean);
    reduction("var", VARIANCE, Backend::var);
    op(
        "max",
        REDUCTION + " initial:number=null",
        ANY_ZERO,
        AxisCalls::extreme,
        (k, a) ->
            a.has("initial")
                ? k.max(a.x(), a.axes(), a.keepdims(), a.number("initial"))
                : k.max(a.x(), a.axes(), a.keepdims()));
    op(
        "min",
        REDUCTION + " initial:number=null",
        ANY_ZERO,
        AxisCalls::extreme,
        (k, a) ->
            a.has("initial")
                ? k.min(a.x(), a.axes(), a.keepdims(), a.number("initial"))
                : k.min(a.x(), a.axes(), a.keepdims()));
    reduction("all", EXACT, Backend::all);
    reduction("any", EXACT, Backend::any);
    reduction("logsumexp", LOGSUMEXP, Backend::logsumexp);
    op(
        "argmax",
        "x axis:int=null keepdims:flag=false",
        EXACT,
        AxisCalls::search,
        (k, a) -> k.argmax(a.x(), a.axis(), a.keepdims()));
    op(
        "argmin",
        "x axis:int=null keepdims:flag=false",
        EXACT,
        AxisCalls::search,
        (k, a) -> k.argmin(a.x(), a.axis(), a.keepdims()));
    op(
        "cumsum",
        "x axis:int=null" + DTYPE,
        SUM,
        AxisCalls::cumsum,
        (k, a) -> k.cumsum(a.x(), a.axis(), a.dtype()));
    op("sort", "x axis:int?=-1", ANY_ZERO, AxisCalls::alongAxis, (k, a) -> k.sort(a.x(), a.axis()));
    op(
        "argsort",
        "x axis:int?=-1",
        EXACT,
        AxisCalls::alongAxis,
        (k, a) -> k.argsort(a.x(), a.axis()));
    // A sorted result is a valid answer to sorted=false too.
    op(
        "top_k",
        "x k:int sorted:flag=true",
        ANY_ZERO,
        AxisCalls::topK,
        (k, a) -> {
          TopK top = k.topK(a.x(), a.int32("k"));
          return List.of(top.values(), top.indices());
        });
  }

  private static void layout() {
    op(
        "transpose",
        "x axes:ints=null",
        BITS,
        LayoutCalls::transpose,
        (k, a) -> a.has("axes") ? k.transpose(a.x(), a.int32s("axes")) : k.transpose(a.x()));
    op(
        "expand_dims",
        "x axis:ints",
        BITS,
        LayoutCalls::expandDims,
        (k, a) -> k.expandDims(a.x(), a.int32s("axis")));
    op(
        "squeeze",
        "x axis:ints=null",
        BITS,
        LayoutCalls::overAxes,
        (k, a) -> a.has("axis") ? k.squeeze(a.x(), a.int32s("axis")) : k.squeeze(a.x()));
    op(
        "broadcast_to",
        "x shape:ints",
        BITS,
        LayoutCalls::broadcastTo,
        (k, a) -> k.broadcastTo(a.x(), a.int64s("shape")));
    op(
        "concatenate",
        "xs:tensors axis:int=0",
        CONVERTED,
        LayoutCalls::concatenate,
        (k, a) -> k.concatenate(a.tensors("xs"), a.int32("axis")));
    op(
        "stack",
        "x:tensors axis:int=0",
        CONVERTED,
        LayoutCalls::stack,
        (k, a) -> k.stack(a.tensors("x"), a.int32("axis")));
    op(
        "split",
        "x indices_or_sections:ints axis:int=0",
        BITS,
        LayoutCalls::split,
        (k, a) ->
            a.get("indices_or_sections") instanceof List
                ? k.split(a.x(), a.int64s("indices_or_sections"), a.int32("axis"))
                : k.split(a.x(), a.int32("indices_or_sections"), a.int32("axis")));
    op(
        "tile",
        "x repeats:ints",
        BITS,
        LayoutCalls::tile,
        (k, a) -> k.tile(a.x(), a.int64s("repeats")));
    op(
        "flip",
        "x axis:ints=null",
        BITS,
        LayoutCalls::overAxes,
        (k, a) -> a.has("axis") ? k.flip(a.x(), a.int32s("axis")) : k.flip(a.x()));
    op(
        "pad",
        "x pad_width:widths mode:mode=constant constant_values=null",
        CONVERTED,
        LayoutCalls::pad,
        (k, a) ->
            k.pad(
                a.x(),
                a.widths("pad_width"),
                (PadMode) a.get("mode"),
                a.optional("constant_values")));
    op(
        "slice",
        "inputs start_indices:ints shape:ints",
        BITS,
        LayoutCalls::slice,
        (k, a) -> k.slice(a.x(), a.int64s("start_indices"), a.int64s("shape")));
    op(
        "slice_update",
        "inputs start_indices:ints updates",
        CONVERTED,
        LayoutCalls::sliceUpdate,
        (k, a) -> k.sliceUpdate(a.x(), a.int64s("start_indices"), a.tensor("updates")));
    op(
        "take",
        "x indices axis:int=null",
        BITS,
        LayoutCalls::take,
        (k, a) -> k.take(a.x(), a.tensor("indices"), a.axis()));
    op(
        "take_along_axis",
        "x indices axis:int=null",
        BITS,
        LayoutCalls::takeAlongAxis,
        (k, a) -> k.takeAlongAxis(a.x(), a.tensor("indices"), a.axis()));
    op("tril", "x k:int=0", BITS, LayoutCalls::triangle, (k, a) -> k.tril(a.x(), a.int64("k")));
    op("triu", "x k:int=0", BITS, LayoutCalls::triangle, (k, a) -> k.triu(a.x(), a.int64("k")));
  }

  private static void layers() {
    op("matmul", "x1 x2", SUM, LayerCalls::matmul, (k, a) -> k.matmul(a.x(), a.tensor("x2")));
    unary("relu", ANY_ZERO, Backend::relu);
    unary("sigmoid", FUNCTION, Backend::sigmoid);
    unary("silu", WAVE, Backend::silu);
    op(
        "gelu",
        "x approximate:flag=true",
        GELU,
        LayerCalls::gelu,
        (k, a) -> k.gelu(a.x(), a.flag("approximate")));
    op(
        "softmax",
        "x axis:ints?=-1",
        SOFTMAX,
        AxisCalls::overAxes,
        (k, a) -> k.softmax(a.x(), a.axes()));
    op(
        "log_softmax",
        "x axis:ints?=-1",
        SOFTMAX,
        AxisCalls::overAxes,
        (k, a) -> k.logSoftmax(a.x(), a.axes()));
    op(
        "layer_normalization",
        "x gamma=null beta=null axis:ints=-1 epsilon:number=1e-7 rms_scaling:off=false",
        NORMALIZATION,
        LayerCalls::normalization,
        (k, a) ->
            k.layerNormalization(
                a.x(),
                a.optionalTensor("gamma"),
                a.optionalTensor("beta"),
                a.int32s("axis"),
                a.number("epsilon").doubleValue()));
    op(
        "conv",
        "inputs kernel strides:ints=1" + WINDOW + " dilation_rate:ints=1",
        SUM,
        LayerCalls::conv,
        (k, a) -> k.conv(a.x(), a.tensor("kernel"), convOptions(a)));
    op("max_pool", POOL, ANY_ZERO, LayerCalls::pool, (k, a) -> k.maxPool(a.x(), poolOptions(a)));
    op("average_pool", POOL, SUM, LayerCalls::pool, (k, a) -> k.averagePool(a.x(), poolOptions(a)));
  }

  private static Tensor arange(Backend k, Arguments a) {
    // Bytes stand for what is left out, so that they never widen the dtype.
    Number step = a.has("step") ? a.number("step") : Byte.valueOf((byte) 1);
    return a.has("stop")
        ? k.arange(a.number("start"), a.number("stop"), step, a.dtype())
        : k.arange((byte) 0, a.number("start"), step, a.dtype());
  }

  private static ConvOptions convOptions(Arguments a) {
    return ConvOptions.defaults()
        .withStrides(a.int32s("strides"))
        .withPadding((Padding) a.get("padding"))
        .withDataFormat((DataFormat) a.get("data_format"))
        .withDilationRate(a.int32s("dilation_rate"));
  }

  private static PoolOptions poolOptions(Arguments a) {
    return PoolOptions.size(a.int32s("pool_size"))
        .withStrides(a.int32s(a.has("strides") ? "strides" : "pool_size"))
        .withPadding((Padding) a.get("padding"))
        .withDataFormat((DataFormat) a.get("data_format"));
  }

  private static void unary(String name, Bound bound, BiFunction<Backend, Tensor, Tensor> method) {
    op(name, "x", bound, ValueCalls::unary, (k, a) -> method.apply(k, a.x()));
  }

  private static void binary(String name, Bound bound, Binary method) {
    op(
        name,
        "x1 x2",
        bound,
        ValueCalls::binary,
        (k, a) -> method.apply(k, a.operand("x1"), a.operand("x2")));
  }

  private static void bitwise(String name, Binary method) {
    op(
        name,
        "x y",
        EXACT,
        ValueCalls::integers,
        (k, a) -> method.apply(k, a.operand("x"), a.operand("y")));
  }

  private static void reduction(String name, Bound bound, Reduction method) {
    op(
        name,
        REDUCTION,
        bound,
        AxisCalls::reduction,
        (k, a) -> method.apply(k, a.x(), a.axes(), a.keepdims()));
  }

  private static void op(
      String name,
      String parameters,
      Bound bound,
      OpSpec.Generator generator,
      BiFunction<Backend, Arguments, Object> invocation) {
    TABLE.put(
        name,
        new OpSpec(
            name,
            Arrays.stream(parameters.split(" ")).map(Parameter::parse).toList(),
            bound,
            generator,
            invocation));
  }

  private interface Binary {
    Tensor apply(Backend backend, Operand first, Operand second);
  }

  private interface Reduction {
    Tensor apply(Backend backend, Tensor x, int @Nullable [] axes, boolean keepdims);
  }
}
