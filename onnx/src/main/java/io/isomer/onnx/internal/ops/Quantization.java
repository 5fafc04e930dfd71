package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import io.isomer.onnx.internal.proto.ElementType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * To and from integers with a scale and a zero point, and the quantized operators that are a float
 * one in between.
 */
final class Quantization {
  private static final String IN_AND_OUT = "X #x_scale #x_zero_point? #y_scale #y_zero_point?";

  /** What DynamicQuantizeLinear chooses, as floats. */
  record Dynamic(Tensor x, Tensor scale, Tensor zero) {
    static Dynamic of(Tensor given) {
      Backend k = given.backend();
      // Only the scale would have a gradient, and that alone is misleading.
      Tensor x =
          k.customGradient(
                  in -> in,
                  (in, out, cotangents) -> {
                    throw new IllegalArgumentException(
                        "no gradient passes dynamic quantization: use the float model, or stopGradient");
                  })
              .apply(List.of(given))
              .get(0);
      // Row by row first, which backends do on all threads.
      Tensor rows = x.size() > 1 ? x : k.append(x, k.zeros(Shape.scalar(), x.dtype()));
      Tensor least = k.min(k.min(rows, -1), null, false, 0);
      Tensor range = k.max(k.max(rows, -1), null, false, 0).minus(least);
      Tensor scale = k.where(k.equal(range, 0), 1, range.div(255));
      return new Dynamic(x, scale, k.round(k.clip(least.div(scale).unaryMinus(), 0, 255)));
    }

    /** The quantized values less the zero point. */
    Tensor centered() {
      Backend k = x.backend();
      // No value is below the range, and one can round past its top.
      return k.minimum(k.round(x.div(scale)), k.subtract(255, zero));
    }
  }

  private Quantization() {}

  static void addTo(Table t) {
    t.addLaidOut(
        "QuantizeLinear " + MICROSOFT + "QuantizeLinear",
        "x #scale #zero_point?; axis=1 block_size=0 output_dtype saturate=1 precision",
        c -> {
          Layout layout = layout(c);
          Tensor x = c.value(0).tensor(c.k, layout);
          DType dtype = c.dtype("precision", c.value(1).dtype());
          ElementType to =
              c.has("zero_point")
                  ? c.value(2).element()
                  : ElementType.of(c.dtype("output_dtype", DType.UINT8));
          Tensor levels = x.cast(dtype).div(spread(c, c.value(1), layout).cast(dtype));
          return layout.wrap(
              to.dtype().isFloat8()
                  ? Arithmetic.cast(c, levels, to.dtype())
                  : rounded(
                      levels, c.has("zero_point") ? spread(c, c.value(2), layout) : null, to));
        });
    t.addLaidOut(
        "DequantizeLinear " + MICROSOFT + "DequantizeLinear",
        "x #scale #zero_point?; axis=1 block_size=0 output_dtype",
        c -> {
          Layout layout = layout(c);
          Tensor zero =
              c.has("zero_point") && !c.value(2).isZero() ? spread(c, c.value(2), layout) : null;
          return layout.wrap(
              centered(c.value(0).tensor(c.k, layout), zero)
                  .times(Dims.wide(spread(c, c.value(1), layout)))
                  .cast(c.dtype("output_dtype", c.value(1).dtype())));
        });
    t.addSeveral(
        "DynamicQuantizeLinear",
        "x;; 3",
        c -> {
          Layout layout = c.value(0).layout();
          Dynamic chosen = Dynamic.of(c.value(0).tensor(c.k, layout));
          return List.of(
              layout.wrap(chosen.centered().plus(chosen.zero).cast(DType.UINT8)),
              Value.of(chosen.scale),
              Value.of(chosen.zero.cast(DType.UINT8)));
        });
    String two = "A #a_scale #a_zero_point? B #b_scale #b_zero_point? #y_scale #y_zero_point?";
    t.addElementwise(MICROSOFT + "QLinearAdd", two, c -> output(c, input(c, 0).plus(input(c, 3))));
    t.addElementwise(MICROSOFT + "QLinearMul", two, c -> output(c, input(c, 0).times(input(c, 3))));
    t.addElementwise(
        MICROSOFT + "QLinearSigmoid", IN_AND_OUT, c -> output(c, c.k.sigmoid(input(c, 0))));
    t.addElementwise(
        MICROSOFT + "QLinearLeakyRelu",
        IN_AND_OUT + "; alpha=0.01",
        c -> output(c, c.k.leakyRelu(input(c, 0), c.number("alpha"))));
    t.add(
        MICROSOFT + "QLinearSoftmax",
        IN_AND_OUT + "; axis=-1 opset!",
        c ->
            output(
                c,
                c.integer("opset") < 13
                    ? Activations.flattened(input(c, 0), c.axis("axis"), c.k::softmax)
                    : c.k.softmax(input(c, 0), c.axis("axis"))));
    t.addLaidOut(
        MICROSOFT + "QLinearGlobalAveragePool",
        IN_AND_OUT + "; channels_last",
        c -> pooled(c, x -> c.k.mean(x, Poolings.spatialAxes(x), true)));
    t.addLaidOut(
        MICROSOFT + "QLinearAveragePool",
        IN_AND_OUT + Poolings.WINDOW + " count_include_pad channels_last",
        c -> pooled(c, x -> Poolings.average(c, x)));
    t.add(
        MICROSOFT + "QLinearConcat",
        "#y_scale #y_zero_point #inputs*; axis!",
        c ->
            rounded(
                c.k
                    .concatenate(
                        IntStream.range(0, c.values(2).size() / 3)
                            .mapToObj(i -> input(c, 2 + 3 * i))
                            .toList(),
                        (int) c.integer("axis"))
                    .div(c.in(0)),
                c.in(1),
                c.value(1).element()));
  }

  private static Layout layout(Call c) {
    return c.flag("block_size") ? Layout.plain(c.value(0).rank()) : c.value(0).layout();
  }

  /**
   * A scale or a zero point, for the whole tensor, for each index of an axis, or for blocks along
   * it.
   */
  private static Tensor spread(Call c, Value given, Layout layout) {
    Tensor x = given.tensor(c.k);
    if (x.size() == 1) {
      return x.reshape();
    }
    int axis = c.axis("axis");
    return c.flag("block_size")
        ? inBlocks(x, axis, c.positive("block_size"), c.value(0).dim(axis))
        : Dims.along(x, layout.axis(axis), layout.rank());
  }

  static Tensor inBlocks(Tensor x, int axis, long size, long length) {
    return Dims.slice(x.backend().repeat(x, Math.min(size, length), axis), axis, Span.to(length));
  }

  /** Integers less their zero point, in float32. */
  static Tensor centered(Tensor x, @Nullable Tensor zero) {
    return zero == null
        ? x.cast(DType.FLOAT32)
        : x.cast(DType.FLOAT32).minus(zero.cast(DType.FLOAT32));
  }

  static Tensor rounded(Tensor levels, @Nullable Tensor zero, ElementType to) {
    Backend k = levels.backend();
    return k.clip(
            Dims.plus(Dims.wide(k.round(levels)), zero == null ? null : zero.cast(DType.FLOAT32)),
            to.least(),
            to.most())
        .cast(to.dtype());
  }

  /** The floats of an input, which its scale and its zero point follow. */
  static Tensor input(Call c, int position) {
    Value zero = c.optional(position + 2);
    return centered(c.in(position), zero == null ? null : zero.tensor(c.k))
        .times(c.in(position + 1));
  }

  static Tensor output(Call c, Tensor y) {
    return rounded(
        y.div(Dims.wide(c.in("y_scale"))),
        c.inOrNull("y_zero_point"),
        (c.has("y_zero_point") ? c.value("y_zero_point") : c.value(0)).element());
  }

  private static Value pooled(Call c, UnaryOperator<Tensor> pool) {
    int rank = c.value(0).rank();
    Layout layout = c.flag("channels_last") ? Layout.plain(rank) : Layout.channelsLast(rank);
    return layout.wrap(
        output(
            c,
            pool.apply(
                centered(c.value(0).tensor(c.k, layout), c.inOrNull("x_zero_point"))
                    .times(c.in(1)))));
  }
}
