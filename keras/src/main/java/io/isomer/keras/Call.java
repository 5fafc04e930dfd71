package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.rules.Initializers;
import io.isomer.keras.internal.rules.Penalties;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One call of a layer, as its {@link Formula} sees it. A layer declares its weights and sublayers
 * by asking for them: they are made at its first call, and saved in that order.
 */
public final class Call {
  final Pass pass;
  final List<Tensor> moreOutputs = new ArrayList<>();
  private final Layer layer;
  private final Map<String, @Nullable Object> arguments;
  private final List<Tensor> inputs;

  Call(Layer layer, Pass pass, Map<String, @Nullable Object> arguments, @Nullable Object first) {
    this.layer = layer;
    this.pass = pass;
    this.arguments = arguments;
    this.inputs = Trees.leaves(first, Tensor.class);
  }

  /** The backend to compute on. */
  public Backend backend() {
    return pass.backend;
  }

  /** The layer's options, with their defaults. */
  public Config config() {
    return layer.config();
  }

  /** The dtype in which the layer computes. Float inputs and {@link #weight}s already have it. */
  public DType dtype() {
    return layer.policy().compute();
  }

  /** Whether this is a training step. */
  public boolean training() {
    return pass.training();
  }

  /** Whether the layer is not frozen. */
  public boolean trainable() {
    return layer.trainable();
  }

  /** The input, if there is one and no more. */
  public Tensor input() {
    return inputs(1, 1).get(0);
  }

  /** The input, whose rank, with the batch, must be in a range. */
  public Tensor input(int leastRank, int mostRank) {
    Tensor x = input();
    if (x.rank() < leastRank || x.rank() > mostRank) {
      throw new IllegalArgumentException(
          "it needs an input of rank "
              + range(leastRank, mostRank)
              + " with the batch, not "
              + x.rank());
    }
    return x;
  }

  /** The tensors of the first argument. */
  public List<Tensor> inputs() {
    return inputs(1, Integer.MAX_VALUE);
  }

  /** The tensors of the first argument, whose number must be in a range. */
  public List<Tensor> inputs(int least, int most) {
    if (inputs.size() < least || inputs.size() > most) {
      throw new IllegalArgumentException(
          "the number of its inputs must be " + range(least, most) + ", not " + inputs.size());
    }
    return inputs;
  }

  private static String range(int least, int most) {
    return least + (least == most ? "" : most == Integer.MAX_VALUE ? " or more" : " to " + most);
  }

  /** All arguments by name. For a registered layer, the positional ones are "0", "1" and so on. */
  public Map<String, @Nullable Object> arguments() {
    return Collections.unmodifiableMap(arguments);
  }

  /** The tensors in an argument. */
  public List<Tensor> tensors(String argument) {
    return Trees.leaves(arguments.get(argument), Tensor.class);
  }

  /** The tensor in an argument, or null. */
  public @Nullable Tensor tensor(String argument) {
    return tensors(argument).stream().findFirst().orElse(null);
  }

  /** Whether an argument is true. */
  public boolean flag(String argument) {
    return Boolean.TRUE.equals(arguments.get(argument));
  }

  /** Which steps of the first input are not padding; null if all are. */
  public @Nullable Tensor mask() {
    return mask(0);
  }

  /** The {@link #mask} of one of several inputs. */
  public @Nullable Tensor mask(int input) {
    Object given = arguments.get("mask");
    if (given instanceof List<?> || given instanceof Map<?, ?>) {
      List<?> masks =
          given instanceof List<?> list
              ? list
              : new ArrayList<>(new TreeMap<>(Trees.object(given)).values());
      return input < masks.size() && masks.get(input) instanceof Tensor mask ? mask : null;
    }
    return input == 0 && given instanceof Tensor mask
        ? mask
        : input < inputs.size() ? maskOf(inputs.get(input)) : null;
  }

  /** The mask that an earlier layer gave a tensor, or null. */
  public @Nullable Tensor maskOf(Tensor tensor) {
    return pass.masks.get(tensor);
  }

  /** Gives a tensor a mask, or none, for later layers and the loss. Returns the tensor. */
  public Tensor withMask(Tensor tensor, @Nullable Tensor mask) {
    pass.masks.compute(tensor, (same, old) -> mask);
    return tensor;
  }

  /**
   * A trainable weight, in the layer's {@link #dtype}. For "kernel", the options kernel_initializer
   * (or else Glorot's uniform), kernel_regularizer and kernel_constraint apply.
   */
  public Tensor weight(String name, long... dims) {
    return uncastWeight(name, dims).cast(dtype());
  }

  /** A trainable weight with this initializer. */
  public Tensor weight(String name, Initializer initializer, long... dims) {
    return read(declare(name, initializer, false, dims)).cast(dtype());
  }

  /** A {@link #weight} as it is stored, which in mixed precision is float32. */
  public Tensor uncastWeight(String name, long... dims) {
    Object initializer = config().get(Weight.option(name, "initializer"));
    return read(
        declare(
            name,
            Initializers.of(initializer == null ? "glorot_uniform" : initializer),
            false,
            dims));
  }

  /** A weight that the layer itself changes, with {@link #read} and {@link #assign}. */
  public Weight state(String name, Initializer initializer, long... dims) {
    return declare(name, initializer, true, dims);
  }

  private Weight declare(String name, Initializer initializer, boolean isState, long[] dims) {
    TensorType type = TensorType.of(layer.policy().variables(), dims);
    Weight weight =
        pass.declare(
            layer.weights,
            name,
            () -> new Weight(layer, backend(), name, type, initializer, isState));
    if (!weight.type.equals(type)) {
      throw new IllegalArgumentException(
          "its "
              + name
              + " is "
              + weight.type
              + ", but this input needs "
              + type
              + ", so that dimension cannot be free or change");
    }
    return weight;
  }

  /** The weights that the layer has declared, without its sublayers'. */
  public List<Weight> ownWeights() {
    return List.copyOf(layer.weights.values());
  }

  /** A weight's value. */
  public Tensor read(Weight weight) {
    return pass.read(weight);
  }

  /** Replaces a weight's value. */
  public void assign(Weight weight, Tensor value) {
    pass.assign(weight, value);
  }

  /** A new random key, in training. */
  public Tensor key() {
    return pass.nextKey(config().get("seed") instanceof Long seed ? seed : 0);
  }

  /** Adds the sum of a tensor to the model's loss. */
  public void addLoss(Tensor loss) {
    pass.losses.add(loss);
  }

  /** Adds a regularizer of a tensor to the model's loss, divided by the size of the batch. */
  public void addActivityLoss(Config regularizer, Tensor x) {
    Tensor loss = Objects.requireNonNull(Penalties.regularizer(regularizer)).apply(x);
    addLoss(x.rank() == 0 ? loss : loss.div(Math.max(1, Dims.dim(x, 0))));
  }

  /** Adds outputs after the one that the formula returns. */
  public void alsoReturn(List<Tensor> outputs) {
    moreOutputs.addAll(outputs);
  }

  /**
   * A layer inside this one, with its dtype policy.
   *
   * @param attribute where a file has its weights: the attribute's name in the Python class
   */
  public Layer sublayer(String attribute, Config config) {
    return pass.declare(
        layer.sublayers,
        attribute,
        () -> {
          Map<String, @Nullable Object> inherited =
              Trees.of("name", attribute, "trainable", trainable(), "dtype", config().get("dtype"));
          inherited.keySet().removeAll(config.options().keySet());
          return Layers.of(config.with(inherited));
        });
  }

  /** The layer that an option holds. */
  public Layer sublayer(String option) {
    return sublayer(option, option);
  }

  /** The layer that an option holds, where the Python class has another name for it. */
  public Layer sublayer(String attribute, String option) {
    if (!(config().get(option) instanceof Layer given)) {
      throw config().invalid(option, "a layer");
    }
    return pass.declare(layer.sublayers, attribute, () -> given);
  }

  /** The list of layers that an option holds. */
  public List<Layer> sublayers(String option) {
    List<Layer> given = Trees.leaves(config().get(option), Layer.class);
    Layer.nameApart(given);
    Names keys = new Names();
    return given.stream()
        .map(each -> pass.declare(layer.sublayers, option + "/" + keys.next(each), () -> each))
        .toList();
  }

  /** Calls a sublayer. */
  public Tensor apply(Layer sublayer, Tensor x) {
    return apply(sublayer, x, Map.of()).get(0);
  }

  /** Calls a sublayer with a tensor or a list of them, and more arguments by name. */
  public List<Tensor> apply(Layer sublayer, Object input, Map<String, @Nullable Object> keywords) {
    return sublayer.run(pass, List.of(input), keywords);
  }
}
