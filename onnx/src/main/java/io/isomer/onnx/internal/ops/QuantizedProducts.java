package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import io.isomer.onnx.internal.proto.ElementType;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** Products and convolutions with quantized weights, which stay integers in memory. */
final class QuantizedProducts {
  /** So many products of 9-bit integers add up exactly in float32. */
  private static final int EXACT_TERMS = 258;

  private static final String OPERANDS = "a #a_scale #a_zero_point b #b_scale #b_zero_point ";

  private QuantizedProducts() {}

  static void addTo(Table t) {
    t.add("MatMulInteger", "A B #a_zero_point? #b_zero_point?", QuantizedProducts::exact);
    t.add(
        "QLinearMatMul",
        OPERANDS + "#y_scale #y_zero_point",
        c ->
            Quantization.output(
                c,
                product(
                        c,
                        Quantization.centered(c.in(0), ofRows(c.in(2))),
                        c.value("b"),
                        c.value("b_zero_point"))
                    .times(Dims.wide(ofRows(c.in(1))).times(Dims.wide(c.in("b_scale"))))));
    t.add(
        MICROSOFT + "QGemm",
        OPERANDS + "C? #y_scale? #y_zero_point?; alpha=1 transA transB",
        c -> {
          Tensor sums =
              product(
                  c,
                  Quantization.centered(Products.factor(c, 0, "transA"), c.in(2)),
                  Value.of(Products.factor(c, 3, "transB")),
                  c.value("b_zero_point"));
          Tensor y =
              Dims.plus(sums, c.has("C") ? c.in("C").cast(DType.FLOAT32) : null)
                  .times(c.in(1).times(c.in("b_scale")).times(c.number("alpha")));
          return c.has("y_scale") ? Quantization.output(c, y) : y;
        });
    t.add(
        MICROSOFT + "DynamicQuantizeMatMul",
        "A B #b_scale #b_zero_point? bias?",
        c ->
            Dims.plus(
                dynamic(c, c.in(0), c.value(1), c.in("b_scale"), c.optional("b_zero_point")),
                c.inOrNull("bias")));
    t.add(
        MICROSOFT + "MatMulIntegerToFloat",
        "A B #a_scale #b_scale #a_zero_point? #b_zero_point? bias?",
        c ->
            Dims.plus(
                product(
                        c,
                        Quantization.centered(c.in(0), c.inOrNull("a_zero_point")),
                        c.value(1),
                        c.optional("b_zero_point"))
                    .times(c.in("a_scale").times(c.in("b_scale")))
                    .cast(c.value("a_scale").dtype()),
                c.inOrNull("bias")));
    t.addLaidOut(
        "ConvInteger",
        "a b #a_zero_point? #b_zero_point?" + Convolutions.SIGNATURE,
        c -> {
          DType exact =
              c.value("b").size() <= EXACT_TERMS * c.value("b").dim(0)
                  ? DType.FLOAT32
                  : DType.FLOAT64;
          return Layout.channelsLast(c.value(0).rank()).wrap(convolve(c, exact).cast(DType.INT32));
        });
    t.addLaidOut(
        "QLinearConv",
        OPERANDS + "#y_scale #y_zero_point B?" + Convolutions.SIGNATURE,
        c ->
            Layout.channelsLast(c.value(0).rank())
                .wrap(
                    Quantization.output(
                        c,
                        Dims.plus(
                                convolve(c, DType.FLOAT32),
                                c.has("B") ? c.in("B").cast(DType.FLOAT32) : null)
                            .times(c.in("a_scale").times(c.in("b_scale"))))));
    // The accuracy level only allows less precision.
    t.add(
        MICROSOFT + "MatMulNBits",
        "A B #scales #zero_points? #g_idx? bias?; K! N! bits=4|2|8 block_size! accuracy_level",
        QuantizedProducts::blockwise);
    t.add(
        MICROSOFT + "GatherBlockQuantized",
        "data #indices #scales #zero_points?; bits=4|8 block_size=128 gather_axis=0 quantize_axis=1",
        QuantizedProducts::gather);
  }

  /** A vector has a number for each row. */
  private static Tensor ofRows(Tensor x) {
    return x.size() == 1 ? x.reshape() : Dims.extended(x, 2);
  }

  /** Less 128 if it is unsigned. Backends have kernels for int8. */
  private static Tensor signed(Tensor x) {
    return x.dtype() == DType.UINT8
        ? x.backend().view(x.backend().bitwiseXor(x, 128), DType.INT8)
        : x;
  }

  /** The zero point of what {@link #signed} gives, or null if that is 0. */
  private static @Nullable Tensor signedZero(Call c, Value x, @Nullable Value zero) {
    if (x.dtype() != DType.UINT8 && (zero == null || zero.isZero())) {
      return null;
    }
    return signed(zero == null ? c.k.zeros(Shape.scalar(), x.dtype()) : zero.tensor(c.k))
        .cast(DType.INT32);
  }

  /** Floats times a matrix of bytes less their zero points. */
  static Tensor product(Call c, Tensor x, Value weights, @Nullable Value zero) {
    Tensor y = x.matmul(signed(weights.tensor(c.k)).cast(x.dtype()));
    Tensor offset = signedZero(c, weights, zero);
    return offset == null
        ? y
        : y.minus(c.k.sum(x, -1, weights.rank() > 1).times(offset.cast(x.dtype())));
  }

  /** Floats, which it quantizes first, times a quantized matrix. */
  static Tensor dynamic(Call c, Tensor x, Value weights, Tensor scale, @Nullable Value zero) {
    Quantization.Dynamic a = Quantization.Dynamic.of(x);
    return product(c, a.centered(), weights, zero).times(a.scale().times(scale));
  }

  private static Tensor exact(Call c) {
    Backend k = c.k;
    Tensor a = signed(c.in(0));
    Tensor b = signed(c.in(1));
    Tensor aZero = signedZero(c, c.value(0), c.optional("a_zero_point"));
    Tensor bZero = signedZero(c, c.value(1), c.optional("b_zero_point"));
    Tensor y = a.matmul(b);
    Tensor rows = k.sum(a.cast(DType.INT32), -1, b.rank() > 1);
    if (aZero != null) {
      y =
          y.minus(
              ofRows(aZero)
                  .times(
                      k.ones(
                              Shape.of(a.rank() > 1 ? new long[] {1, Dims.dim(a, -1)} : Dims.of(a)),
                              DType.INT8)
                          .matmul(b)));
      rows = rows.minus(ofRows(aZero).times(Dims.dim(a, -1)));
    }
    return bZero == null ? y : y.minus(rows.times(bZero));
  }

  /** The sums of the integers less their zero points, with channels last. */
  private static Tensor convolve(Call c, DType dtype) {
    Layout layout = c.value("a").layout();
    Layout kernel = Layout.kernel(layout.rank());
    return Convolutions.convolve(
        c,
        layout.wrap(
            Quantization.centered(c.value("a").tensor(c.k, layout), c.inOrNull("a_zero_point"))
                .cast(dtype)),
        kernel.wrap(
            Quantization.centered(c.value("b").tensor(c.k, kernel), c.inOrNull("b_zero_point"))
                .cast(dtype)));
  }

  /** Bytes hold several values each, along the last axis. */
  private static Tensor unpacked(Call c, Tensor x) {
    return c.integer("bits") < Byte.SIZE
        ? new ElementType(DType.UINT8, (int) c.integer("bits")).unpack(x)
        : x;
  }

  private static Tensor blockwise(Call c) {
    Dims.require(!c.has("g_idx"), "g_idx is not supported");
    long columns = c.positive("N");
    long size = c.positive("block_size");
    long blocks = (c.positive("K") + size - 1) / size;
    DType dtype = c.value(0).dtype();
    Tensor levels =
        unpacked(c, c.in(1).reshape(columns, -1)).reshape(columns, blocks, size).cast(dtype);
    Tensor zero = c.has("zero_points") ? c.in("zero_points").reshape(columns, -1) : null;
    Tensor centered =
        zero == null
            ? levels.minus(1 << (c.integer("bits") - 1))
            : levels.minus(
                c.k
                    .expandDims(
                        Dims.resized(
                            zero.dtype() == DType.UINT8 ? unpacked(c, zero) : zero, 1, blocks),
                        2)
                    .cast(dtype));
    Tensor weights =
        Dims.resized(
            centered.times(c.in("scales").reshape(columns, blocks, 1)).reshape(columns, -1),
            1,
            c.positive("K"));
    return Dims.plus(c.in(0).matmul(c.k.transpose(weights)), c.inOrNull("bias"));
  }

  private static Tensor gather(Call c) {
    int from = c.axis("gather_axis");
    Dims.require(
        c.axis("quantize_axis") == c.value(0).rank() - 1 && from < c.value(0).rank() - 1,
        "only blocks along the last axis, of rows that are gathered, are supported");
    boolean inBytes = !c.value(0).element().isPacked();
    Function<String, Tensor> rows = name -> c.k.take(c.in(name), c.in(1), from);
    Tensor levels = inBytes ? unpacked(c, rows.apply("data")) : rows.apply("data");
    UnaryOperator<Tensor> spread =
        x -> Quantization.inBlocks(x, x.rank() - 1, c.positive("block_size"), Dims.dim(levels, -1));
    Tensor zero =
        !c.has("zero_points")
            ? c.k.array(inBytes ? 1 << (c.integer("bits") - 1) : 0)
            : spread.apply(
                inBytes ? unpacked(c, rows.apply("zero_points")) : rows.apply("zero_points"));
    return Quantization.centered(levels, zero)
        .times(spread.apply(rows.apply("scales")))
        .cast(c.value("scales").dtype());
  }
}
