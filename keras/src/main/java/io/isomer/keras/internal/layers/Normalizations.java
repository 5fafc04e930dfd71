package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.Initializer;
import io.isomer.keras.Layer;
import io.isomer.keras.Weight;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.rules.Initializers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The layers that normalize. */
final class Normalizations {
  private static final String SCALED =
      "axis=-1 epsilon=1e-3 center=true scale=true @beta=zeros @gamma=ones ";

  private Normalizations() {}

  static void addTo(Table<Kind> table) {
    table.add(
        "BatchNormalization",
        SCALED
            + "momentum=0.99 moving_mean_initializer=zeros moving_variance_initializer=ones synchronized=false"
            + " !renorm=false ~renorm_clipping ~renorm_momentum",
        Kind.keepsMask(Normalizations::batch).taking("inputs", "mask"));
    table.add(
        "LayerNormalization",
        SCALED + "rms_scaling=false",
        Kind.keepsMask(Normalizations::layer).uncast());
    table.add(
        "GroupNormalization", SCALED + "groups=32", Kind.keepsMask(Normalizations::group).uncast());
    table.add("RMSNormalization", "axis=-1 epsilon=1e-6", Kind.dropsMask(Normalizations::rms));
    table.add(
        "UnitNormalization",
        "axis=-1",
        Kind.keepsMask(
            call ->
                call.backend().normalize(call.input(), call.config().integers("axis"), 2, 1e-12)));
    table.add(
        "SpectralNormalization",
        "layer power_iterations=1",
        Kind.dropsMask(Normalizations::spectral));
    table.add(
        "Normalization",
        "axis=-1 mean=null variance=null invert=false",
        Kind.keepsMask(Normalizations::adapted));
  }

  private static @Nullable Tensor weightIf(Call call, boolean wanted, String name, long... dims) {
    return wanted ? Dims.wide(call.uncastWeight(name, dims)) : null;
  }

  private static Tensor batch(Call call) {
    Backend k = call.backend();
    Config c = call.config();
    Tensor x = Dims.wide(call.input());
    int axis = Dims.axis(x, c.integer("axis"));
    long channels = Dims.dim(x, axis);
    Tensor gamma = weightIf(call, c.flag("scale"), "gamma", channels);
    Tensor beta = weightIf(call, c.flag("center"), "beta", channels);
    List<Weight> moving =
        Stream.of("moving_mean", "moving_variance")
            .map(name -> call.state(name, Initializers.of(c.get(name + "_initializer")), channels))
            .toList();
    List<Tensor> moments = moving.stream().map(weight -> Dims.wide(call.read(weight))).toList();
    if (call.training() && call.trainable()) {
      List<Tensor> own = moments(k, x, call.mask(), Dims.others(x.rank(), axis));
      double momentum = c.number("momentum");
      // For images, Keras 2 remembers the unbiased variance.
      double n = (double) x.size() / (double) channels;
      boolean unbiased = c.flag(Catalog.KERAS_2) && x.rank() > 3 && n > 1;
      for (int i = 0; i < 2; i++) {
        double share = (1 - momentum) * (i == 1 && unbiased ? n / (n - 1) : 1);
        call.assign(moving.get(i), moments.get(i).times(momentum).plus(own.get(i).times(share)));
      }
      moments = own;
    }
    return k.batchNormalization(
            x, moments.get(0), moments.get(1), axis, beta, gamma, c.number("epsilon"))
        .cast(call.dtype());
  }

  private static List<Tensor> moments(Backend k, Tensor x, @Nullable Tensor mask, int[] axes) {
    if (mask == null) {
      return k.moments(x, axes);
    }
    Tensor seen = k.broadcastTo(k.expandDims(mask.cast(DType.BOOL), -1), x.shape());
    Tensor count = k.sum(seen.cast(x.dtype()), axes, true).plus(Dims.EPSILON);
    Tensor mean = k.sum(k.where(seen, x, 0), axes, true).div(count);
    Tensor variance = k.sum(k.square(k.where(seen, x.minus(mean), 0)), axes, true).div(count);
    return List.of(mean.reshape(-1), variance.reshape(-1));
  }

  private static Tensor layer(Call call) {
    Config c = call.config();
    Tensor x = Dims.wide(call.input());
    int[] axes = Dims.axes(x, c.integers("axis"));
    boolean rms = c.flag("rms_scaling");
    Tensor gamma = weightIf(call, c.flag("scale") || rms, "gamma", Dims.at(x, axes));
    Tensor beta = weightIf(call, c.flag("center") && !rms, "beta", Dims.at(x, axes));
    return call.backend()
        .layerNormalization(x, gamma, beta, axes, c.number("epsilon"), rms)
        .cast(call.dtype());
  }

  private static Tensor group(Call call) {
    Backend k = call.backend();
    Config c = call.config();
    Tensor x = Dims.wide(call.input(2, Integer.MAX_VALUE));
    int axis = Dims.axis(x, c.integer("axis"));
    long channels = Dims.dim(x, axis);
    long groups = c.integer("groups") == -1 ? channels : c.positive("groups");
    if (channels % groups != 0) {
      throw c.invalid("groups", "a divisor of the " + channels + " channels");
    }
    Tensor gamma = weightIf(call, c.flag("scale"), "gamma", channels);
    Tensor beta = weightIf(call, c.flag("center"), "beta", channels);
    long before = Dims.product(Dims.between(x, 1, axis));
    Tensor grouped =
        x.reshape(
            Dims.dim(x, 0), before, groups, Dims.product(Dims.between(x, axis, x.rank())) / groups);
    List<Tensor> moments = k.moments(grouped, new int[] {1, 3}, true);
    Tensor y =
        grouped
            .minus(moments.get(0))
            .times(k.rsqrt(moments.get(1).plus(c.number("epsilon"))))
            .reshape(Dims.of(x));
    y = gamma == null ? y : y.times(gamma.reshape(Dims.along(x, axis)));
    return (beta == null ? y : y.plus(beta.reshape(Dims.along(x, axis)))).cast(call.dtype());
  }

  private static Tensor rms(Call call) {
    Tensor x = call.input();
    int[] axes = Dims.axes(x, call.config().integers("axis"));
    Tensor scale = call.weight("scale", Initializers.of("ones"), Dims.at(x, axes));
    return call.backend().rmsNormalization(x, scale, axes, call.config().number("epsilon"));
  }

  /** Before each training step, divides the kernel by an estimate of its largest singular value. */
  private static Tensor spectral(Call call) {
    Backend k = call.backend();
    Layer layer = call.sublayer("layer");
    if (call.training() && call.trainable()) {
      Weight kernel = layer.weights().get(0);
      Tensor matrix = k.stopGradient(call.read(kernel)).reshape(-1, kernel.shape().get(-1));
      Weight vector = vector(call, layer);
      Tensor u = call.read(vector);
      Tensor v = u;
      for (int i = 0; i < call.config().positive("power_iterations"); i++) {
        v = k.normalize(u.matmul(k.transpose(matrix)));
        u = k.normalize(v.matmul(matrix));
      }
      Tensor sigma = k.sum(v.matmul(matrix).times(u));
      Tensor usable = k.greater(sigma, 0);
      call.assign(vector, k.where(usable, u, call.read(vector)));
      call.assign(kernel, matrix.div(k.where(usable, sigma, 1)).reshape(kernel.shape().asArray()));
    }
    Tensor y = call.apply(layer, call.input());
    vector(call, layer);
    return y;
  }

  private static Weight vector(Call call, Layer layer) {
    if (layer.weights().isEmpty()) {
      throw call.config().invalid("layer", "a layer with a kernel");
    }
    Initializer initializer = Initializers.of(Config.of("TruncatedNormal").with("stddev", 0.02));
    return call.state("vector_u", initializer, 1, layer.weights().get(0).shape().get(-1));
  }

  private static Tensor adapted(Call call) {
    Backend k = call.backend();
    Config c = call.config();
    Tensor x = call.input().cast(call.dtype());
    int[] axes = Dims.axes(x, c.integers("axis"));
    List<Tensor> moments = new ArrayList<>();
    for (String name : List.of("mean", "variance")) {
      Initializer initializer = Initializers.of(name.equals("mean") ? "zeros" : "ones");
      Tensor moment =
          c.has("mean")
              ? k.broadcastTo(Literals.tensor(k, c.get(name), x.dtype()), Dims.at(x, axes))
              : call.read(call.state(name, initializer, Dims.at(x, axes))).cast(x.dtype());
      moments.add(moment.reshape(Dims.along(x, axes)));
    }
    if (!c.has("mean")) {
      call.state("count", Initializers.of("zeros"));
    }
    Tensor deviation = k.maximum(k.sqrt(moments.get(1)), Dims.EPSILON);
    return c.flag("invert")
        ? x.times(deviation).plus(moments.get(0))
        : x.minus(moments.get(0)).div(deviation);
  }
}
