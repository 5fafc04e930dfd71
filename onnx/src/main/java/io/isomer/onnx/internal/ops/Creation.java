package io.isomer.onnx.internal.ops;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Known;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.tensorflow.ndarray.Shape;

/** Operators that make a tensor from a shape, or from little else. */
final class Creation {
  private Creation() {}

  static void addTo(Table t) {
    t.addStructural(
        "Shape",
        "#data; start=0 end",
        c -> {
          long[] dims = c.value(0).dims();
          int start = clamped(c.integer("start"), dims.length);
          return List.of(
              Value.of(
                  Known.of(
                      Arrays.copyOfRange(
                          dims,
                          start,
                          Math.max(start, clamped(c.integer("end", dims.length), dims.length))))));
        });
    t.addStructural("Size", "#data", c -> List.of(Value.of(Known.of(c.value(0).size()))));
    t.addStructural(
        "ConstantOfShape",
        "#input; value",
        c -> {
          long[] dims = c.ints("input");
          Known fill = c.has("value") ? c.run.read(c.value("value")) : Known.of(new double[1]);
          UnaryOperator<Tensor> filled = x -> x.backend().broadcastTo(x.reshape(), dims);
          return List.of(
              Dims.product(dims, 0, dims.length) <= Known.MAX_SIZE
                  ? Value.of(fill.map(filled))
                  : Value.of(filled.apply(Value.of(fill).tensor(c.k))));
        });
    t.add(
        "Range",
        "#start #limit #delta",
        c -> {
          DType dtype = c.value(0).dtype();
          if (dtype.isInteger()) {
            return c.k.arange(c.integer("start"), c.integer("limit"), c.integer("delta"), dtype);
          }
          double count = Math.ceil((c.number("limit") - c.number("start")) / c.number("delta"));
          Dims.require(Double.isFinite(count), "the range has no end");
          return c.k
              .arange(Math.max(0, (long) count), DType.FLOAT64)
              .times(c.number("delta"))
              .plus(c.number("start"))
              .cast(dtype);
        });
    t.add(
        "EyeLike",
        "#input; dtype k=0",
        c ->
            c.k.eye(
                c.value(0).dim(0),
                c.value(0).dim(1),
                c.integer("k"),
                c.dtype("dtype", c.value(0).dtype())));
    t.add(
        "OneHot",
        "#indices #depth #values; axis=-1",
        c -> {
          long depth = c.integer("depth");
          int axis = Layout.plain(c.value(0).rank() + 1).axis(c.integer("axis"));
          Tensor indices = c.k.expandDims(c.in(0).cast(DType.INT64), axis);
          Tensor hot =
              c.k.equal(
                  c.k.where(c.k.less(indices, 0), indices.plus(depth), indices),
                  Dims.positions(c.k, depth, axis, indices.rank()));
          return c.k.where(hot, c.in(2).get(1), c.in(2).get(0));
        });
    t.add("RandomNormal", "; shape! dtype=1 seed mean=0 scale=1", Creation::random);
    t.add("RandomUniform", "; shape! dtype=1 seed low=0 high=1", Creation::random);
    t.add("RandomNormalLike", "#input; dtype seed mean=0 scale=1", Creation::random);
    t.add("RandomUniformLike", "#input; dtype seed low=0 high=1", Creation::random);
    t.add(
        "Bernoulli",
        "input; dtype seed",
        c -> c.k.random().bernoulli(c.key(), c.in(0)).cast(c.dtype("dtype", c.value(0).dtype())));
    t.add(
        "Multinomial",
        "input; dtype=6 seed sample_size=1",
        c ->
            c.k
                .transpose(
                    c.k
                        .random()
                        .categorical(
                            c.key(),
                            c.in(0),
                            -1,
                            Shape.of(c.integer("sample_size"), c.value(0).dim(0))))
                .cast(c.dtype("dtype", DType.INT32)));
  }

  private static int clamped(long axis, int rank) {
    return (int) Math.max(0, Math.min(rank, axis < 0 ? axis + rank : axis));
  }

  private static Tensor random(Call c) {
    Shape shape = Shape.of(c.has("shape") ? c.ints("shape") : c.value(0).dims());
    DType dtype = c.dtype("dtype", c.has("shape") ? DType.FLOAT32 : c.value(0).dtype());
    return c.has("mean")
        ? c.k.random().normal(c.key(), shape, dtype).times(c.number("scale")).plus(c.number("mean"))
        : c.k.random().uniform(c.key(), shape, dtype, c.number("low"), c.number("high"));
  }
}
