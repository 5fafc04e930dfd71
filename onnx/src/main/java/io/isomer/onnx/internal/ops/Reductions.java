package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Reductions, running sums and losses. */
final class Reductions {
  /** It keeps the axes. */
  private interface Reduction {
    Tensor of(Backend k, Tensor x, int[] axes);
  }

  private static final String LOSS = " #weight?; ignore_index reduction=mean|sum|none";

  private Reductions() {}

  static void addTo(Table t) {
    Map<String, Reduction> all =
        Map.of(
            "Sum", (k, x, axes) -> k.sum(x, axes, true),
            "Mean",
                (k, x, axes) -> k.mean(x.dtype().isFloat() ? x : x.cast(DType.FLOAT64), axes, true),
            "Prod", (k, x, axes) -> k.prod(x, axes, true),
            "Max",
                (k, x, axes) ->
                    x.size() > 0
                        ? k.max(x, axes, true)
                        : k.max(x, axes, true, Dims.lowest(x.dtype())),
            "Min",
                (k, x, axes) ->
                    x.size() > 0
                        ? k.min(x, axes, true)
                        : k.add(k.sum(x, axes, true).cast(DType.FLOAT32), Double.POSITIVE_INFINITY),
            "L1", (k, x, axes) -> k.sum(k.abs(x), axes, true),
            "L2",
                (k, x, axes) ->
                    k.sqrt(k.sum(k.square(x.dtype().isHalf() ? Dims.wide(x) : x), axes, true)),
            "SumSquare", (k, x, axes) -> k.sum(k.square(x), axes, true),
            "LogSum", (k, x, axes) -> k.log(k.sum(x, axes, true)),
            "LogSumExp", (k, x, axes) -> k.logsumexp(x, axes, true));
    all.forEach(
        (name, f) ->
            t.addLaidOut(
                "Reduce" + name,
                "data #axes?; axes keepdims=1 noop_with_empty_axes",
                c -> reduce(c, f)));
    t.add(
        "ArgMax",
        "data; axis=0 keepdims=1 select_last_index",
        c -> position(c, x -> c.k.argmax(x, c.axis("axis"), c.flag("keepdims"))));
    t.add(
        "ArgMin",
        "data; axis=0 keepdims=1 select_last_index",
        c -> position(c, x -> c.k.argmin(x, c.axis("axis"), c.flag("keepdims"))));
    t.add(
        "CumSum",
        "x #axis; exclusive reverse",
        c -> running(c, 0, x -> c.k.cumsum(x, c.axis("axis"))));
    t.add(
        "CumProd",
        "x #axis; exclusive reverse",
        c -> running(c, 1, x -> c.k.cumprod(x, c.axis("axis"))));
    t.add("NegativeLogLikelihoodLoss", "input #target" + LOSS, c -> likelihood(c, c.in(0)));
    t.addSeveral(
        "SoftmaxCrossEntropyLoss",
        "scores #labels" + LOSS + "; 2",
        c -> {
          Tensor logs = c.k.logSoftmax(c.in(0), 1);
          return Dims.values(likelihood(c, logs), logs);
        });
  }

  private static Value reduce(Call c, Reduction f) {
    Value x = c.value(0);
    long[] given = Shaping.axes(c, 0);
    long[] axes =
        given.length > 0 || c.flag("noop_with_empty_axes") ? given : Dims.range(0, x.rank());
    Value kept =
        x.layout()
            .wrap(
                f.of(
                        c.k,
                        x.tensor(c.k, x.layout()),
                        Arrays.stream(x.layout().axes(axes)).distinct().toArray())
                    .cast(x.dtype()));
    return c.flag("keepdims") || axes.length == 0
        ? kept
        : Value.of(
            c.k.squeeze(
                kept.tensor(c.k),
                Arrays.stream(Layout.plain(x.rank()).axes(axes)).distinct().toArray()));
  }

  private static Tensor position(Call c, UnaryOperator<Tensor> first) {
    int axis = c.axis("axis");
    return c.flag("select_last_index")
        ? c.k.subtract(
            c.value(0).dim(axis) - 1, first.apply(c.k.flip(c.in(0), axis)).cast(DType.INT64))
        : first.apply(c.in(0)).cast(DType.INT64);
  }

  private static Tensor running(Call c, int neutral, UnaryOperator<Tensor> f) {
    int axis = c.axis("axis");
    UnaryOperator<Tensor> ordered = x -> c.flag("reverse") ? c.k.flip(x, axis) : x;
    long[] shift = Dims.make(c.value(0).rank(), i -> i == axis && c.flag("exclusive") ? 1 : 0);
    Tensor shifted =
        Dims.padded(
            ordered.apply(c.in(0)),
            shift,
            Dims.make(shift.length, i -> -shift[i]),
            PadMode.CONSTANT,
            neutral);
    return ordered.apply(f.apply(shifted)).cast(shifted.dtype());
  }

  private static Tensor likelihood(Call c, Tensor logs) {
    Backend k = c.k;
    Tensor counted =
        c.has("ignore_index")
            ? k.notEqual(c.in(1), c.integer("ignore_index"))
            : k.onesLike(c.in(1), DType.BOOL);
    Tensor labels = k.where(counted, c.in(1), 0);
    Tensor weights =
        c.has("weight")
            ? k.where(counted, k.take(c.in("weight"), labels, 0), 0)
            : counted.cast(logs.dtype());
    Tensor losses =
        k.where(
            counted,
            k.squeeze(k.takeAlongAxis(logs, k.expandDims(labels, 1), 1), 1)
                .times(weights)
                .unaryMinus(),
            0);
    return c.is("reduction", "none")
        ? losses
        : c.is("reduction", "sum") ? k.sum(losses) : k.sum(losses).div(k.sum(weights));
  }
}
