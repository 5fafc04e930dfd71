package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Signature;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.layers.Catalog;
import io.isomer.keras.internal.layers.Operations;
import io.isomer.keras.internal.rules.Activations;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.tensorflow.ndarray.Shape;

/**
 * Makes layers, with Keras's defaults. {@link Layer#with} sets any other option, and {@link
 * #of(String, Map)} makes any class.
 *
 * <pre>{@code
 * conv2D(32, 3, "relu").with("padding", "same");
 * Layers.of("GroupNormalization", Map.of("groups", 4));
 * }</pre>
 */
public final class Layers {
  private Layers() {}

  /** The built-in classes. */
  public static List<String> classNames() {
    return Catalog.LAYERS.names();
  }

  /**
   * A layer of a built-in or registered class.
   *
   * @throws IllegalArgumentException if the class or an option is unknown, or an option is missing
   */
  public static Layer of(String className, Map<String, ?> options) {
    return of(Config.of(className).with(options));
  }

  /** Like {@link #of(String, Map)}. */
  public static Layer of(Config config) {
    return new Layer(Catalog.LAYERS.entry(config), Catalog.LAYERS.get(config).given(), List.of());
  }

  /**
   * Adds a class of your own, for {@link #of} and {@link Model#load}.
   *
   * <pre>{@code
   * Layers.register("Scale", Map.of("power", 1), call ->
   *     call.backend().power(call.input(), call.config().number("power"))
   *         .times(call.weight("gamma", Initializer.of("ones"), call.input().shape().get(-1))));
   * }</pre>
   *
   * @param className the name that Keras has it under, such as "MyPackage>Scale"
   * @param defaults its options, apart from name, trainable and dtype
   */
  public static void register(String className, Map<String, ?> defaults, Formula formula) {
    Catalog.LAYERS.register(className, defaults, Kind.dropsMask(formula).taking());
  }

  /**
   * A layer of a function that already has its variables, such as an ONNX model. They are the
   * layer's weights, but it neither initializes nor closes them. Keras has no such class, so a
   * model that has one can be saved only with {@link Model#saveWeights}.
   */
  public static Layer wrap(String className, Map<String, Variable> variables, Formula formula) {
    Signature signature = new Signature("name=null trainable=true", Map.of());
    Layer layer =
        new Layer(
            new Table.Entry<>(
                className,
                Table.WRAPPED,
                () -> signature,
                Kind.dropsMask(formula).taking().uncast()),
            Config.of(""),
            List.of());
    variables.forEach(
        (name, variable) -> layer.weights.put(name, Weight.borrowing(layer, name, variable)));
    return layer;
  }

  /** Adds a function that the option "activation" can name. */
  public static void registerActivation(String name, BiFunction<Backend, Tensor, Tensor> function) {
    Activations.TABLE.register(name, Map.of(), function);
  }

  /** A float32 input whose rows have these dimensions. A free one is -1. */
  public static KerasTensor input(Backend k, long... dims) {
    return input(k, DType.FLOAT32, Shape.of(Dims.join(-1, dims)));
  }

  /** An input of this dtype and shape, with the batch first. A free dimension is -1. */
  public static KerasTensor input(Backend k, DType dtype, Shape batchShape) {
    return Node.input(k, of("InputLayer", Map.of("batch_shape", batchShape, "dtype", dtype)));
  }

  /**
   * Applies a function of {@code keras.ops} in a graph, and returns all its results.
   *
   * @param name one of {@link io.isomer.OpRegistry#names}
   * @param first a KerasTensor, or a list of them
   * @param others its other arguments, by name
   */
  public static List<KerasTensor> op(String name, Object first, Map<String, ?> others) {
    Operations.Described op = Operations.describe(name, first, Trees.object(Config.plain(others)));
    Table.Entry<Kind> entry = Operations.entry(op.config());
    List<String> problems = entry.signature().get().problems(op.config());
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException(name + ": " + String.join("; ", problems));
    }
    return List.copyOf(
        new Node(new Layer(entry, op.config(), List.of()), op.arguments(), op.keywords())
            .connect()
            .outputs);
  }

  /** Some layers as one, which applies them in turn. */
  public static Layer sequential(Layer... layers) {
    return of("Sequential", Map.of("layers", layers));
  }

  /** A dense layer without an activation. */
  public static Layer dense(int units) {
    return dense(units, "linear");
  }

  /** A dense layer. */
  public static Layer dense(int units, String activation) {
    return of("Dense", Map.of("units", units, "activation", activation));
  }

  /** An activation, such as "relu". As in Keras's layers, "gelu" is the exact one. */
  public static Layer activation(String name) {
    return of("Activation", Map.of("activation", name));
  }

  /** Looks up a vector for each token. */
  public static Layer embedding(int tokens, int width) {
    return of("Embedding", Map.of("input_dim", tokens, "output_dim", width));
  }

  /** A convolution over sequences. */
  public static Layer conv1D(int filters, int kernelSize, String activation) {
    return conv("Conv1D", filters, kernelSize, activation);
  }

  /** A convolution over images. */
  public static Layer conv2D(int filters, int kernelSize, String activation) {
    return conv("Conv2D", filters, kernelSize, activation);
  }

  /** A transposed convolution over images. */
  public static Layer conv2DTranspose(int filters, int kernelSize, String activation) {
    return conv("Conv2DTranspose", filters, kernelSize, activation);
  }

  private static Layer conv(String className, int filters, int kernelSize, String activation) {
    return of(
        className, Map.of("filters", filters, "kernel_size", kernelSize, "activation", activation));
  }

  /** The largest value in each window of a sequence. */
  public static Layer maxPooling1D(int size) {
    return of("MaxPooling1D", Map.of("pool_size", size));
  }

  /** The largest value in each window of an image. */
  public static Layer maxPooling2D(int size) {
    return of("MaxPooling2D", Map.of("pool_size", size));
  }

  /** The mean over the steps that are not masked. */
  public static Layer globalAveragePooling1D() {
    return of(Config.of("GlobalAveragePooling1D"));
  }

  /** The mean over an image. */
  public static Layer globalAveragePooling2D() {
    return of(Config.of("GlobalAveragePooling2D"));
  }

  /** Batch normalization, with an epsilon of 1e-3 and a momentum of 0.99. */
  public static Layer batchNormalization() {
    return of(Config.of("BatchNormalization"));
  }

  /** Layer normalization, with an epsilon of 1e-3. */
  public static Layer layerNormalization() {
    return of(Config.of("LayerNormalization"));
  }

  /** Attention, to be applied to a query and a value. */
  public static Layer multiHeadAttention(int heads, int keyDim) {
    return of("MultiHeadAttention", Map.of("num_heads", heads, "key_dim", keyDim));
  }

  /** An LSTM, which gives its last output unless "return_sequences" is set. */
  public static Layer lstm(int units) {
    return of("LSTM", Map.of("units", units));
  }

  /** A GRU, which gives its last output unless "return_sequences" is set. */
  public static Layer gru(int units) {
    return of("GRU", Map.of("units", units));
  }

  /** Runs a copy of a recurrent layer in each direction, and concatenates their outputs. */
  public static Layer bidirectional(Layer recurrent) {
    return of("Bidirectional", Map.of("layer", recurrent));
  }

  /** Applies a layer to each step. */
  public static Layer timeDistributed(Layer layer) {
    return of("TimeDistributed", Map.of("layer", layer));
  }

  /** Sets this share of the elements to 0 in training, and scales up the rest. */
  public static Layer dropout(double rate) {
    return of("Dropout", Map.of("rate", rate));
  }

  /** Makes each row a vector. */
  public static Layer flatten() {
    return of(Config.of("Flatten"));
  }

  /** Gives each row these dimensions, of which one may be -1. */
  public static Layer reshape(long... dims) {
    return of("Reshape", Map.of("target_shape", dims));
  }

  /** Multiplies by a constant. */
  public static Layer rescaling(double scale) {
    return of("Rescaling", Map.of("scale", scale));
  }

  /** Adds its inputs, and keeps their mask. */
  public static Layer add() {
    return of(Config.of("Add"));
  }

  /** Joins its inputs along the last axis. */
  public static Layer concatenate() {
    return of(Config.of("Concatenate"));
  }
}
