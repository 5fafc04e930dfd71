package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;

import io.isomer.DType;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Layer normalization and RMS normalization. */
public final class Normalization {
  private Normalization() {}

  static OpDefinition definition() {
    return define(
        ACCUMULATES,
        ResultTypes.LIKE_FIRST_INPUT,
        Normalization::normalize,
        new Vjp(INPUTS, Normalization::normalizeVjp),
        Normalization::batch);
  }

  /**
   * Rows with a mean square of 1.
   *
   * @param normalized the rows, minus their means for {@link OpCode#LAYER_NORM}, times the factor
   * @param factor for each row, one over its standard deviation or its root mean square
   */
  public record Rows(Value normalized, Value factor) {
    public static Rows of(OpCode code, Value x, int[] axes, double epsilon) {
      // The second pass removes the rounding of the mean, which a tiny variance would magnify.
      Value rows = code == OpCode.LAYER_NORM ? centered(centered(x, axes), axes) : x;
      double large = x.dtype() == DType.FLOAT64 ? 0x1p200 : 0x1p24;
      if (x.context().trace() == null) {
        // Eager code can read the result, and so skips the scaling passes unless a row is huge.
        Value squares = mean(rows.times(rows), axes);
        if (isAtMost(squares, large * large / 2 * (double) squares.size() / (double) x.size())) {
          return scaled(rows, squares, epsilon);
        }
      }
      // The divisor is 1, unless a row's squares may overflow; epsilon is then negligible.
      // Centered rows add up to 0, so their largest element tells their size.
      Value divisor =
          (code == OpCode.LAYER_NORM ? rows : rows.abs())
              .detached()
              .reduce(OpCode.MAX, axes, true)
              .times(1 / large)
              .clamped(1, x.dtype() == DType.FLOAT64 ? Double.MAX_VALUE : Float.MAX_VALUE);
      Value small = rows.dividedBy(divisor);
      Rows scaled = scaled(small, mean(small.times(small), axes), epsilon);
      return new Rows(scaled.normalized, scaled.factor.dividedBy(divisor));
    }

    private static boolean isAtMost(Value x, double most) {
      // Reading a few rows is quicker than one more op.
      Value read =
          x.size() <= 256 ? x : x.detached().reduce(OpCode.MAX, Shapes.axes(null, x.rank()), false);
      return Arrays.stream(new Reader(read).doubles()).allMatch(each -> each <= most);
    }

    private static Rows scaled(Value rows, Value meanSquare, double epsilon) {
      Value factor = meanSquare.plus(epsilon).unary(OpCode.RSQRT);
      return new Rows(rows.times(factor), factor);
    }
  }

  private static Value mean(Value x, int[] axes) {
    return x.reduce(OpCode.MEAN, axes, true);
  }

  private static Value centered(Value x, int[] axes) {
    return x.minus(mean(x, axes));
  }

  private static Attributes.Normalization attributes(Operation op) {
    return op.attributes(Attributes.Normalization.class);
  }

  private static int[] axes(Operation op) {
    return attributes(op).axes().stream().mapToInt(axis -> axis).toArray();
  }

  private static Value normalize(Operation op, Value[] inputs) {
    Value result = Rows.of(op.code(), inputs[0], axes(op), attributes(op).epsilon()).normalized;
    for (int i = 1; i < inputs.length; i++) {
      result =
          i == 1 && attributes(op).hasScale() ? result.times(inputs[i]) : result.plus(inputs[i]);
    }
    return result;
  }

  private static IntFunction<Value> normalizeVjp(VjpContext s) {
    Attributes.Normalization how = attributes(s.operation);
    OpCode code =
        s.operation.code() == OpCode.LAYER_NORM
            ? OpCode.LAYER_NORM_GRADIENT
            : OpCode.RMS_NORM_GRADIENT;
    List<Value> results =
        how.hasScale()
            ? s.context().applyAll(code, how, s.x(), s.g(), s.input(1))
            : s.context().applyAll(code, how, s.x(), s.g());
    return input ->
        input == 0
            ? results.get(0)
            : input == 1 && how.hasScale() ? s.g().times(results.get(1)) : s.g();
  }

  static OpDefinition gradient() {
    return new OpDefinition(
        ACCUMULATES,
        (attributes, x) -> List.of(x[0].type(), x[0].type()),
        Normalization::gradientAndNormalized,
        Vjp.OF_DECOMPOSITION,
        Batcher.BY_DECOMPOSITION,
        -1);
  }

  private static List<Value> gradientAndNormalized(Operation op, Value[] inputs) {
    boolean centers = op.code() == OpCode.LAYER_NORM_GRADIENT;
    int[] axes = axes(op);
    Rows rows =
        Rows.of(
            centers ? OpCode.LAYER_NORM : OpCode.RMS_NORM,
            inputs[0],
            axes,
            attributes(op).epsilon());
    Value g = attributes(op).hasScale() ? inputs[1].times(inputs[2]) : inputs[1];
    Value along = rows.normalized.times(mean(g.times(rows.normalized), axes));
    return List.of(
        (centers ? centered(g, axes) : g).minus(along).times(rows.factor), rows.normalized);
  }

  private static @Nullable List<Value> batch(Batcher b) {
    Attributes.Normalization attributes = attributes(b.op);
    List<Integer> axes = Lists.map(attributes.axes(), axis -> axis + 1);
    return b.onlyFirstVaries()
        ? b.withFirst(
            new Attributes.Normalization(axes, attributes.epsilon(), attributes.hasScale()))
        : null;
  }
}
