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
import static io.isomer.conformance.internal.ops.Bound.SOFTMAX;
import static io.isomer.conformance.internal.ops.Bound.SUM;
import static io.isomer.conformance.internal.ops.Bound.VARIANCE;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.DataFormat;
import io.isomer.PadMode;
import io.isomer.Padding;
import io.isomer.PoolOptions;
import io.isomer.Tensor;
import io.isomer.TopK;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for operations that work along axes: reductions, layout and layers. */
final class AxisRows extends Rows {
  private static final String REDUCTION = "x axis:ints=null keepdims:flag=false";
  private static final String WINDOW = " padding:padding=valid data_format:format=channels_last";
  private static final String POOL = "inputs pool_size:ints strides:ints=null" + WINDOW;

  AxisRows() {
    reductions();
    layout();
    indexing();
    layers();
  }

  private void reductions() {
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

  private void layout() {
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
  }

  private void indexing() {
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

  private void layers() {
    op("matmul", "x1 x2", SUM, LayerCalls::matmul, (k, a) -> k.matmul(a.x(), a.tensor("x2")));
    unary("relu", ANY_ZERO, Backend::relu);
    unary("sigmoid", FUNCTION, Backend::sigmoid);
    unary("silu", Bound.SILU, Backend::silu);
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
        Bound.LOG_SOFTMAX,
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

  private void reduction(String name, Bound bound, Reduction method) {
    op(
        name,
        REDUCTION,
        bound,
        AxisCalls::reduction,
        (k, a) -> method.apply(k, a.x(), a.axes(), a.keepdims()));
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

  private interface Reduction {
    Tensor apply(Backend backend, Tensor x, int @Nullable [] axes, boolean keepdims);
  }
}
