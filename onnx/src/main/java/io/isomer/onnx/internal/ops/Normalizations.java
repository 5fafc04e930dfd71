package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.Padding;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** Normalization layers. Statistics are taken in float32 or wider, whatever stash_type says. */
final class Normalizations {
  private static final String LAYER = "; axis=-1 epsilon=1e-5 stash_type";

  private Normalizations() {}

  static void addTo(Table t) {
    t.addSeveral(
        "BatchNormalization",
        "X scale B #mean #var; epsilon=1e-5 momentum=0.9 is_test spatial=1 training_mode; 3",
        Normalizations::batch);
    t.addLaidOut(
        "InstanceNormalization", "input scale B; epsilon=1e-5", c -> grouped(c, c.value(0).dim(1)));
    t.addLaidOut(
        "GroupNormalization",
        "X scale bias; num_groups! epsilon=1e-5 stash_type",
        c -> grouped(c, c.positive("num_groups")));
    t.addSeveral(
        "LayerNormalization",
        "X Scale B?" + LAYER + "; 3",
        c -> {
          Tensor x = c.in(0);
          int[] axes = lastAxes(c);
          List<Tensor> moments = c.outputs() > 1 ? c.k.moments(Dims.wide(x), axes, true) : null;
          return Dims.values(
              normalized(x, axes, c.number("epsilon"), c.in(1), c.inOrNull("B"), true),
              moments == null ? null : moments.get(0),
              moments == null ? null : c.k.rsqrt(moments.get(1).plus(c.number("epsilon"))));
        });
    t.add(
        "RMSNormalization SimplifiedLayerNormalization",
        "X scale" + LAYER,
        c -> normalized(c.in(0), lastAxes(c), c.number("epsilon"), c.in(1), null, false));
    t.addSeveral(
        MICROSOFT + "SkipLayerNormalization",
        "input skip gamma beta? bias?; epsilon=1e-12; 4",
        c -> skipping(c, true));
    t.addSeveral(
        MICROSOFT + "SkipSimplifiedLayerNormalization",
        "input skip gamma bias?; epsilon=1e-12; 4",
        c -> skipping(c, false));
    t.addSeveral(
        MICROSOFT + "EmbedLayerNormalization",
        "#input_ids #segment_ids? words positions segments? gamma beta #mask? #position_ids?; epsilon=1e-12 mask_index_type; 3",
        c -> embedding(c, (name, x) -> x));
    t.addSeveral(
        MICROSOFT + "QEmbedLayerNormalization",
        "#input_ids #segment_ids? words positions segments? gamma beta #mask? #words_scale #positions_scale #segments_scale?"
            + " #gamma_scale #beta_scale #words_zero #positions_zero #segments_zero? #gamma_zero #beta_zero; epsilon=1e-12; 2",
        c ->
            embedding(
                c,
                (name, x) ->
                    Quantization.centered(x, c.in(name + "_zero")).times(c.in(name + "_scale"))));
    t.add(
        "MeanVarianceNormalization",
        "X; axes",
        c -> {
          List<Tensor> moments =
              c.k.moments(
                  c.in(0), c.has("axes") ? Dims.ints(c.ints("axes")) : new int[] {0, 2, 3}, true);
          return c.in(0).minus(moments.get(0)).div(c.k.sqrt(moments.get(1)).plus(1e-9));
        });
    t.add(
        "LpNormalization",
        "input; axis=-1 p=2|1",
        c -> {
          Tensor x = c.in(0);
          return c.k.divideNoNan(
              x,
              c.integer("p") == 1
                  ? c.k.sum(c.k.abs(x), c.axis("axis"), true)
                  : c.k.sqrt(c.k.sum(c.k.square(x), c.axis("axis"), true)));
        });
    t.addLaidOut("LRN", "X; size! alpha=0.0001 beta=0.75 bias=1", Normalizations::local);
  }

  private static int[] lastAxes(Call c) {
    return IntStream.range(c.axis("axis"), c.value(0).rank()).toArray();
  }

  /**
   * Layer normalization if it centers, and else RMS. The scale and the offset may broadcast in any
   * way.
   */
  static Tensor normalized(
      Tensor x,
      int[] axes,
      double epsilon,
      @Nullable Tensor scale,
      @Nullable Tensor offset,
      boolean centers) {
    Backend k = x.backend();
    int[] sorted =
        Arrays.stream(axes).map(axis -> axis < 0 ? axis + x.rank() : axis).sorted().toArray();
    Predicate<@Nullable Tensor> fits =
        weights ->
            weights != null
                && weights.dtype() == x.dtype()
                && sorted[0] == x.rank() - sorted.length
                && Arrays.equals(Dims.of(weights), Dims.from(Dims.of(x), sorted[0]));
    Tensor gamma = fits.test(scale) ? scale : null;
    Tensor beta = centers && fits.test(offset) && (scale == null || gamma != null) ? offset : null;
    Tensor y =
        centers
            ? k.layerNormalization(x, gamma, beta, sorted, epsilon, false)
            : k.rmsNormalization(x, gamma, sorted, epsilon);
    y = gamma == null && scale != null ? y.cast(scale.dtype()).times(scale) : y;
    return beta == null ? Dims.plus(y, offset) : y;
  }

  private static List<Value> batch(Call c) {
    Backend k = c.k;
    Layout layout = c.flag("spatial") ? c.value(0).layout() : Layout.plain(c.value(0).rank());
    Tensor x = c.value(0).tensor(k, layout);
    int channels = layout.axis(Math.min(1, x.rank() - 1));
    UnaryOperator<Tensor> shaped =
        each -> c.flag("spatial") ? Dims.along(each, channels, x.rank()) : each;
    boolean training =
        c.opset() < 7
            ? !c.flag("is_test")
            : c.opset() < 14 ? c.outputs() > 1 : c.flag("training_mode");
    List<Tensor> statistics =
        training
            ? k.moments(
                Dims.wide(x),
                IntStream.range(0, x.rank())
                    .filter(i -> c.flag("spatial") ? i != channels : i == 0)
                    .toArray(),
                false)
            : List.of(Dims.wide(c.in("mean")), Dims.wide(c.in("var")));
    Tensor scale =
        Dims.wide(c.in("scale")).times(k.rsqrt(statistics.get(1).plus(c.number("epsilon"))));
    Tensor offset = Dims.wide(c.in("B")).minus(statistics.get(0).times(scale));
    List<Value> results =
        new ArrayList<>(
            List.of(
                layout.wrap(
                    x.times(shaped.apply(scale)).plus(shaped.apply(offset)).cast(x.dtype()))));
    for (int i = 0; training && i < 2; i++) {
      Tensor running = c.in(3 + i);
      results.add(
          Value.of(
              running
                  .times(c.number("momentum"))
                  .plus(statistics.get(i).times(1 - c.number("momentum")))
                  .cast(running.dtype())));
    }
    return results;
  }

  /** Before version 21 the weights are for each group. */
  private static Value grouped(Call c, long groups) {
    Value given = c.value(0);
    long[] dims = given.dims();
    boolean last = given.layout().equals(Layout.channelsLast(dims.length));
    Layout layout = last ? given.layout() : Layout.plain(dims.length);
    Tensor x = given.tensor(c.k, layout);
    long pixels = Dims.product(dims, 2, dims.length);
    Tensor y =
        last
            ? normalized(
                x.reshape(dims[0], pixels, groups, dims[1] / groups),
                new int[] {1, 3},
                c.number("epsilon"),
                null,
                null,
                true)
            : normalized(
                x.reshape(dims[0], groups, pixels * dims[1] / groups),
                new int[] {2},
                c.number("epsilon"),
                null,
                null,
                true);
    IntFunction<Tensor> weights =
        i ->
            Dims.along(
                c.value(i).size() == dims[1] ? c.in(i) : c.k.repeat(c.in(i), dims[1] / groups),
                layout.axis(1),
                dims.length);
    return layout.wrap(y.reshape(Dims.of(x)).times(weights.apply(1)).plus(weights.apply(2)));
  }

  private static List<@Nullable Value> skipping(Call c, boolean centers) {
    Tensor sum = Dims.plus(c.in(0), c.inOrNull("bias")).plus(c.in(1));
    return Dims.values(
        normalized(
            sum, new int[] {-1}, c.number("epsilon"), c.in("gamma"), c.inOrNull("beta"), centers),
        null,
        null,
        sum);
  }

  /** The function makes floats of the rows of the weights with a name. */
  private static List<@Nullable Value> embedding(
      Call c, BiFunction<String, Tensor, Tensor> floats) {
    Backend k = c.k;
    Tensor ids = c.in(0);
    BiFunction<String, Tensor, Tensor> rows =
        (table, indices) -> floats.apply(table, k.take(c.in(table), indices, 0));
    Tensor places = c.has("position_ids") ? c.in("position_ids") : k.arange(Dims.dim(ids, 1));
    Tensor sum =
        Dims.plus(
            rows.apply("words", ids).plus(rows.apply("positions", places)),
            c.has("segment_ids") ? rows.apply("segments", c.in("segment_ids")) : null);
    Tensor lengths =
        k.sum(c.has("mask") ? k.equal(c.in("mask"), 1) : k.zerosLike(ids), 1).cast(DType.INT32);
    Tensor y =
        normalized(
            sum,
            new int[] {-1},
            c.number("epsilon"),
            floats.apply("gamma", c.in("gamma")),
            floats.apply("beta", c.in("beta")),
            true);
    return Dims.values(y, lengths, sum);
  }

  private static Value local(Call c) {
    Layout layout = Layout.channelsLast(c.value(0).rank());
    Tensor x = c.value(0).tensor(c.k, layout);
    int size = c.positive("size");
    // SAME puts an odd element at the end, as LRN does.
    Tensor sums =
        c.k.conv(
            c.k.square(x).reshape(-1, Dims.dim(x, -1), 1),
            c.k.ones(Shape.of(size, 1, 1), x.dtype()),
            ConvOptions.defaults().withPadding(Padding.SAME));
    Tensor base = sums.reshape(Dims.of(x)).times(c.number("alpha") / size).plus(c.number("bias"));
    return layout.wrap(x.times(c.k.exp(c.k.log(base).times(-c.number("beta")))));
  }
}
