package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** Activations, and dropout. */
final class Activations {
  /** Of a tensor and up to two numbers. */
  interface Formula {
    Tensor of(Backend k, Tensor x, double alpha, double beta);
  }

  /** Its attributes stand for alpha and beta, each with its default. */
  record Activation(List<String> attributes, Formula formula) {
    double byDefault(int i) {
      return i < attributes.size() ? Double.parseDouble(attributes.get(i).split("=", -1)[1]) : 0;
    }
  }

  /** Those that a recurrent layer can name too. */
  static final Map<String, Activation> SHARED = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    share("Relu", (k, x, a, b) -> k.relu(x));
    share("Tanh", (k, x, a, b) -> k.tanh(x));
    share("Sigmoid", (k, x, a, b) -> k.sigmoid(x));
    share("Softsign", (k, x, a, b) -> k.softsign(x));
    share("Softplus", (k, x, a, b) -> k.softplus(x));
    share("LeakyRelu", (k, x, a, b) -> k.leakyRelu(x, a), "alpha=0.01");
    share("Elu", (k, x, a, b) -> k.elu(x, a), "alpha=1");
    share("ThresholdedRelu", (k, x, a, b) -> k.where(k.greater(x, a), x, 0), "alpha=1");
    share("HardSigmoid", (k, x, a, b) -> k.clip(x.times(a).plus(b), 0, 1), "alpha=0.2", "beta=0.5");
    share("Affine", (k, x, a, b) -> x.times(a).plus(b), "alpha=1", "beta=0");
    share("ScaledTanh", (k, x, a, b) -> k.tanh(x.times(b)).times(a), "alpha=1", "beta=1");
  }

  /** The attribute that {@link #merged} reads. Its default, Affine, changes nothing. */
  static final String MERGED = " activation=" + String.join("|", SHARED.keySet());

  private Activations() {}

  private static void share(String name, Formula formula, String... attributes) {
    SHARED.put(name, new Activation(List.of(attributes), formula));
  }

  /** The one that ONNX Runtime's optimizer has merged into a product or a convolution. */
  static Tensor merged(Call c, Tensor x, double... given) {
    if (c.is("activation", "Clip")) {
      Dims.require(given.length == 2, "Clip needs two activation_params");
      return c.k.clip(x, given[0], given[1]);
    }
    Activation activation = Objects.requireNonNull(SHARED.get(c.text("activation")));
    double[] numbers = new double[2];
    Arrays.setAll(
        numbers,
        i -> i < given.length && !Double.isNaN(given[i]) ? given[i] : activation.byDefault(i));
    return activation.formula.of(c.k, x, numbers[0], numbers[1]);
  }

  static void addTo(Table t) {
    SHARED.forEach(
        (name, each) ->
            t.addElementwise(
                name,
                "X; " + String.join(" ", each.attributes),
                c -> each.formula.of(c.k, c.in(0), c.number("alpha", 0), c.number("beta", 0))));
    t.addElementwise("Celu", "X; alpha=1", c -> c.k.celu(c.in(0), c.number("alpha")));
    t.addElementwise(
        "Selu",
        "X; alpha=1.67326319217681884765625 gamma=1.05070102214813232421875",
        c -> c.k.elu(c.in(0), c.number("alpha")).times(c.number("gamma")));
    t.addElementwise("HardSwish", "X", c -> c.k.hardSwish(c.in(0)));
    t.addElementwise("Mish", "X", c -> c.in(0).times(c.k.tanh(c.k.softplus(c.in(0)))));
    t.addElementwise("Swish", "X; alpha=1", Activations::swish);
    t.addElementwise(MICROSOFT + "QuickGelu", "X; alpha=1.702", Activations::swish);
    t.addElementwise(
        "Gelu " + MICROSOFT + "Gelu",
        "X; approximate=none|tanh",
        c -> c.k.gelu(c.in(0), c.is("approximate", "tanh")));
    t.addElementwise(MICROSOFT + "BiasGelu", "A B", c -> c.k.gelu(c.in(0).plus(c.in(1)), false));
    t.addElementwise(
        MICROSOFT + "FastGelu",
        "X bias?",
        c -> c.k.gelu(Dims.plus(c.in(0), c.inOrNull("bias")), true));
    t.add(
        "PRelu",
        "X slope",
        c ->
            prelu(
                c,
                c.value(1).rank() == 1 ? Dims.extended(c.in(1), c.value(0).rank() - 1) : c.in(1)));
    t.addElementwise("PRelu@7", "X slope", c -> prelu(c, c.in(1)));
    t.addElementwise(
        "Shrink",
        "input; bias=0 lambd=0.5",
        c -> {
          Tensor x = Dims.wide(c.in(0));
          return c.k
              .where(
                  c.k.greater(c.k.abs(x), c.number("lambd")),
                  x.minus(c.k.sign(x).times(c.number("bias"))),
                  0)
              .cast(c.value(0).dtype());
        });
    overAxis(t, "Softmax", (x, axis) -> x.backend().softmax(x, axis));
    overAxis(t, "LogSoftmax", (x, axis) -> x.backend().logSoftmax(x, axis));
    overAxis(
        t,
        "Hardmax",
        (x, axis) ->
            x.backend().oneHot(x.backend().argmax(x, axis), Dims.dim(x, axis), axis, x.dtype()));
    t.addStructural("Dropout", "data; ratio=0.5 is_test; 2", c -> dropout(c, !c.flag("is_test")));
    t.addStructural(
        "Dropout@7",
        "data #ratio? #training_mode?; ratio seed; 2",
        c -> dropout(c, c.flag("training_mode")));
  }

  private static Tensor swish(Call c) {
    return c.in(0).times(c.k.sigmoid(c.in(0).times(c.number("alpha"))));
  }

  private static Tensor prelu(Call c, Tensor slope) {
    Tensor x = c.in(0);
    return c.k.where(c.k.less(x, 0), x.times(slope), x);
  }

  /** Before version 13 it is over all axes from that one on. */
  private static void overAxis(Table t, String name, BiFunction<Tensor, Integer, Tensor> f) {
    t.add(name, "input; axis=1", c -> flattened(c.in(0), c.axis("axis"), f));
    t.addLaidOut(
        name + "@13",
        "input; axis=-1",
        c -> {
          Layout own = c.value(0).layout();
          Layout layout =
              own.axis(c.axis("axis")) == own.rank() - 1 ? own : Layout.plain(own.rank());
          return layout.wrap(f.apply(c.value(0).tensor(c.k, layout), layout.axis(c.axis("axis"))));
        });
  }

  static Tensor flattened(Tensor x, int axis, BiFunction<Tensor, Integer, Tensor> f) {
    long[] dims = Dims.of(x);
    return f.apply(
            x.reshape(
                Dims.join(
                    Arrays.copyOf(dims, axis), new long[] {Dims.product(dims, axis, dims.length)})),
            axis)
        .reshape(dims);
  }

  private static List<@Nullable Value> dropout(Call c, boolean training) {
    double ratio = training ? c.number("ratio", 0.5) : 0;
    Shape shape = Shape.of(c.value(0).dims());
    DType ofMask = c.opset() < 10 ? c.value(0).dtype() : DType.BOOL;
    if (ratio == 0) {
      return Arrays.<@Nullable Value>asList(
          c.value(0), c.wants(1) ? Value.of(c.k.ones(shape, ofMask)) : null);
    }
    Tensor kept = c.k.random().bernoulli(c.key(), 1 - ratio, shape);
    return Dims.values(c.k.where(kept, c.in(0).div(1 - ratio), 0), kept.cast(ofMask));
  }
}
