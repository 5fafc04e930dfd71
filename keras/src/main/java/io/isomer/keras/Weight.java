package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.keras.internal.rules.Penalties;
import io.isomer.spi.TensorType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * A variable of a layer, with its regularizer and constraint. It has a value from when a {@link
 * Model} takes the layer in until the last such model is closed.
 */
public final class Weight {
  final Layer layer;
  final Backend backend;
  final TensorType type;
  final @Nullable UnaryOperator<Tensor> regularizer;

  /** Whether it is something other than gradients that changes it. */
  final boolean isState;

  private final @Nullable UnaryOperator<Tensor> constraint;
  private final String name;
  private final Initializer initializer;
  private volatile @Nullable Variable variable;
  private int models;

  Weight(
      Layer layer,
      Backend backend,
      String name,
      TensorType type,
      Initializer initializer,
      boolean isState) {
    this.layer = layer;
    this.backend = backend;
    this.name = name;
    this.type = type;
    this.initializer = initializer;
    this.isState = isState;
    this.regularizer = Penalties.regularizer(layer.config().get(option(name, "regularizer")));
    this.constraint = Penalties.constraint(layer.config().get(option(name, "constraint")));
  }

  /** One whose variable has another owner. */
  static Weight borrowing(Layer layer, String name, Variable variable) {
    try (Tensor value = variable.value()) {
      Weight weight =
          new Weight(
              layer,
              value.backend(),
              name,
              TensorType.of(value.dtype(), value.shape().asArray()),
              (k, key, shape) -> variable.value(),
              false);
      weight.variable = variable;
      // The owner counts as a model that stays open.
      weight.retain();
      return weight;
    }
  }

  /** The options of recurrent_kernel are recurrent_initializer and so on. */
  static String option(String weight, String what) {
    return weight.replaceFirst("_kernel$", "") + "_" + what;
  }

  /** Its name in its layer, such as "kernel". */
  public String name() {
    return name;
  }

  /** Its dimensions. */
  public Shape shape() {
    return Shape.of(type.dims());
  }

  /** Whether an optimizer changes it. */
  public boolean trainable() {
    return !isState && layer.trainable();
  }

  /** The variable, to assign or to watch with a tape. */
  public Variable variable() {
    Variable own = variable;
    if (own == null) {
      throw new IllegalStateException(this + " has no value: its layer is in no open model");
    }
    return own;
  }

  /** Reads the variable. */
  public Tensor value() {
    return variable().value();
  }

  /**
   * Whether it is what a stateful RNN remembers between batches, which Keras neither counts nor
   * saves.
   */
  boolean isMemory() {
    return isState && name.startsWith("rnn_state");
  }

  boolean hasValue() {
    return variable != null;
  }

  synchronized void set(Tensor value) {
    if (variable == null) {
      variable = backend.variable(value.cast(type.dtype()));
    } else {
      variable().assign(value.cast(type.dtype()));
    }
  }

  void initialize(Tensor key) {
    Scope scope = backend.scope();
    try (scope) {
      set(backend.broadcastTo(initializer.draw(backend, key, shape()), shape()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(this + ": " + e.getMessage(), e);
    }
  }

  Tensor constrained(Tensor value) {
    return constraint == null ? value : constraint.apply(value).cast(value.dtype());
  }

  synchronized void retain() {
    models++;
  }

  synchronized void release() {
    if (--models == 0 && hasValue()) {
      variable().close();
      variable = null;
    }
  }

  @Override
  public String toString() {
    return layer.name() + "/" + name;
  }
}
