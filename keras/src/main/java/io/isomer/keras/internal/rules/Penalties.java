package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Table;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The classes of {@code keras.regularizers} and {@code keras.constraints}. */
public final class Penalties {
  private interface Rule {
    Tensor apply(Backend k, Config c, Tensor x);
  }

  private static final Table<Rule> REGULARIZERS =
      new Table<>("regularizer", "keras.regularizers", "");
  private static final Table<Rule> CONSTRAINTS = new Table<>("constraint", "keras.constraints", "");

  static {
    REGULARIZERS.add("L1", "l1=0.01", Penalties::l1l2);
    REGULARIZERS.add("L2", "l2=0.01", Penalties::l1l2);
    REGULARIZERS.add("L1L2", "l1=0 l2=0", Penalties::l1l2);
    REGULARIZERS.add("OrthogonalRegularizer", "factor=0.01 mode=rows", Penalties::orthogonal);
    CONSTRAINTS.add("NonNeg", "", (k, c, w) -> k.maximum(w, 0));
    CONSTRAINTS.add("UnitNorm", "axis=0", (k, c, w) -> withNorms(k, c, w, k::onesLike));
    CONSTRAINTS.add(
        "MaxNorm",
        "max_value=2 axis=0",
        (k, c, w) -> withNorms(k, c, w, norms -> k.minimum(norms, c.number("max_value"))));
    CONSTRAINTS.add(
        "MinMaxNorm",
        "min_value=0 max_value=1 rate=1 axis=0",
        (k, c, w) ->
            withNorms(
                k,
                c,
                w,
                norms ->
                    k.clip(norms, c.number("min_value"), c.number("max_value"))
                        .times(c.number("rate"))
                        .plus(norms.times(1 - c.number("rate")))));
  }

  private Penalties() {}

  public static @Nullable UnaryOperator<Tensor> regularizer(@Nullable Object identifier) {
    return identifier == null ? null : function(REGULARIZERS.get(identifier));
  }

  public static @Nullable UnaryOperator<Tensor> constraint(@Nullable Object identifier) {
    return identifier == null ? null : function(CONSTRAINTS.get(identifier));
  }

  private static UnaryOperator<Tensor> function(Table.Bound<Rule> bound) {
    return x -> bound.value().apply(x.backend(), bound.config(), Dims.wide(x));
  }

  private static Tensor l1l2(Backend k, Config c, Tensor x) {
    Tensor penalty = k.zeros(Shape.scalar(), x.dtype());
    if (c.has("l1") && c.number("l1") != 0) {
      penalty = penalty.plus(k.sum(k.abs(x)).times(c.number("l1")));
    }
    if (c.has("l2") && c.number("l2") != 0) {
      penalty = penalty.plus(k.sum(k.square(x)).times(c.number("l2")));
    }
    return penalty;
  }

  private static Tensor orthogonal(Backend k, Config c, Tensor x) {
    Tensor rows =
        k.normalize(c.choice("mode", "rows", "columns").equals("rows") ? x : k.transpose(x));
    long size = Dims.dim(rows, 0);
    Tensor overlaps = rows.matmul(k.transpose(rows)).times(Dims.complement(k.eye(size)));
    return k.sum(k.abs(overlaps)).times(c.number("factor") / (size * (size - 1.0)));
  }

  private static Tensor withNorms(Backend k, Config c, Tensor w, UnaryOperator<Tensor> wanted) {
    Tensor norms = k.sqrt(k.sum(k.square(w), c.has("axis") ? c.integers("axis") : null, true));
    return w.times(wanted.apply(norms).div(norms.plus(Dims.EPSILON)));
  }
}
