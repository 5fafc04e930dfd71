package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.Initializer;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The classes of {@code keras.initializers}. */
public final class Initializers {
  /** The standard deviation of a unit normal that is cut off at 2. */
  private static final double TRUNCATED_DEVIATION = 0.8796256610342398;

  private static final String FANS = "input_axes=null output_axes=null ";

  private interface Rule {
    Tensor draw(Backend k, Config c, Tensor key, Shape shape);
  }

  private static final Table<Rule> TABLE =
      new Table<>("initializer", "keras.initializers", "seed=null");

  static {
    TABLE.add("Zeros zero", "", (k, c, key, shape) -> k.zeros(shape));
    TABLE.add("Ones one", "", (k, c, key, shape) -> k.ones(shape));
    TABLE.add(
        "Constant",
        "value=0",
        (k, c, key, shape) ->
            k.broadcastTo(Literals.tensor(k, c.get("value"), DType.FLOAT32), shape));
    TABLE.add(
        "Identity IdentityInitializer",
        "gain=1",
        (k, c, key, shape) ->
            k.eye(shape.get(0), shape.get(-1)).reshape(shape.asArray()).times(c.number("gain")));
    TABLE.add(
        "RandomNormal normal",
        "mean=0 stddev=0.05",
        (k, c, key, shape) ->
            k.random().normal(key, shape).times(c.number("stddev")).plus(c.number("mean")));
    TABLE.add(
        "TruncatedNormal",
        "mean=0 stddev=0.05",
        (k, c, key, shape) ->
            truncated(k, key, shape).times(c.number("stddev")).plus(c.number("mean")));
    TABLE.add(
        "RandomUniform uniform",
        "minval=-0.05 maxval=0.05",
        (k, c, key, shape) ->
            k.random().uniform(key, shape, DType.FLOAT32, c.number("minval"), c.number("maxval")));
    TABLE.add("Orthogonal OrthogonalInitializer", "gain=1", Initializers::orthogonal);
    TABLE.add(
        "VarianceScaling",
        FANS + "scale=1 mode=fan_in distribution=truncated_normal",
        Initializers::scaled);
    Map.of(
            "Glorot",
            "scale=1 mode=fan_avg",
            "He",
            "scale=2 mode=fan_in",
            "Lecun",
            "scale=1 mode=fan_in")
        .forEach(
            (author, options) -> {
              TABLE.add(
                  author + "Normal", FANS + options + " distribution=normal", Initializers::scaled);
              TABLE.add(
                  author + "Uniform",
                  FANS + options + " distribution=uniform",
                  Initializers::scaled);
            });
  }

  private Initializers() {}

  /** It is looked up when it is used, since a loaded model needs none. */
  public static Initializer of(@Nullable Object identifier) {
    return withFans(identifier, null, null);
  }

  /** For a kernel whose inputs and outputs do not lie on its last two axes. */
  public static Initializer withFans(
      @Nullable Object identifier, int @Nullable [] inputs, int @Nullable [] outputs) {
    return (k, key, shape) -> {
      Table.Bound<Rule> bound = TABLE.get(identifier);
      Config c = bound.config();
      return bound
          .value()
          .draw(
              k,
              c.has("input_axes") ? c : c.with("input_axes", inputs).with("output_axes", outputs),
              c.has("seed") ? k.random().key(c.integer("seed")) : key,
              shape);
    };
  }

  private static Tensor truncated(Backend k, Tensor key, Shape shape) {
    return k.random().truncatedNormal(key, -2, 2, shape, DType.FLOAT32);
  }

  private static Tensor scaled(Backend k, Config c, Tensor key, Shape shape) {
    int rank = shape.numDimensions();
    double fanIn = rank < 2 ? shape.size() : (double) shape.size() / shape.get(-1);
    double fanOut = rank < 2 ? shape.size() : (double) shape.size() / shape.get(-2);
    if (c.has("input_axes") && c.has("output_axes")) {
      fanIn = Dims.product(Arrays.stream(c.integers("input_axes")).mapToLong(shape::get).toArray());
      fanOut =
          Dims.product(Arrays.stream(c.integers("output_axes")).mapToLong(shape::get).toArray());
    }
    double fan =
        switch (c.choice("mode", "fan_in", "fan_out", "fan_avg")) {
          case "fan_in" -> fanIn;
          case "fan_out" -> fanOut;
          default -> (fanIn + fanOut) / 2;
        };
    double deviation = Math.sqrt(c.number("scale") / Math.max(1, fan));
    return switch (c.choice(
        "distribution", "normal", "truncated_normal", "untruncated_normal", "uniform")) {
      case "uniform" ->
          k.random().uniform(key, shape, DType.FLOAT32, -1, 1).times(Math.sqrt(3) * deviation);
      case "untruncated_normal" -> k.random().normal(key, shape).times(deviation);
      default -> truncated(k, key, shape).times(deviation / TRUNCATED_DEVIATION);
    };
  }

  private static Tensor orthogonal(Backend k, Config c, Tensor key, Shape shape) {
    long columns = shape.get(-1);
    long rows = shape.size() / columns;
    List<Tensor> qr =
        k.linalg()
            .qr(k.random().normal(key, Shape.of(Math.max(rows, columns), Math.min(rows, columns))));
    Tensor q = qr.get(0).times(k.sign(k.diagonal(qr.get(1))));
    return (rows < columns ? k.transpose(q) : q).reshape(shape.asArray()).times(c.number("gain"));
  }
}
