package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The composites that gain from being lowered whole: their kernels write over each other's results,
 * and a normalization can skip its guards.
 */
final class Composites {
  private static final double LINEAR = 2 * Math.sqrt(2 / Math.PI);
  private static final double CUBIC = 0.044715 * LINEAR;

  /** While a mean's square is at most this many variances, its rounding does not show. */
  private static final float MAX_OFFSET = 16;

  // Outside these, a mean square may have lost terms to overflow or underflow.
  private static final float LEAST = 0x1p-100f;
  private static final float MOST = 0x1p100f;

  private Composites() {}

  /** (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel. */
  static Node gelu(Node x) {
    return x.apply("Square")
        .apply("Mul", x.real(CUBIC))
        .apply("AddV2", x.real(LINEAR))
        .apply("Mul", x)
        .apply("Sigmoid")
        .apply("Mul", x);
  }

  /** Float32 rows over the last axes, which the kernels add pairwise. */
  static boolean takesNorm(Operation op) {
    List<Integer> axes = op.attributes(Attributes.Normalization.class).axes();
    int rank = op.result().rank();
    return op.dtype() == DType.FLOAT32
        && op.result().size() < Integer.MAX_VALUE
        && rank <= Kernels.NATIVE_RANK
        && !axes.isEmpty()
        && axes.get(0) == rank - axes.size();
  }

  static Node normalize(Node[] in, Operation op) {
    Attributes.Normalization how = op.attributes(Attributes.Normalization.class);
    int[] axes = how.axes().stream().mapToInt(axis -> axis).toArray();
    Node quick =
        in[0].builder() instanceof EagerBuilder eager && eager.takesShortcuts()
            ? ifTame(eager, in[0], op, axes, how.epsilon())
            : null;
    Node result = quick != null ? quick : inFloat64(in[0], op, axes, how.epsilon());
    for (int i = 1; i < in.length; i++) {
      result = result.apply(i == 1 && how.hasScale() ? "Mul" : "AddV2", in[i]);
    }
    return result;
  }

  /**
   * Null if a row needs more than float32. A CPU reads the moments faster than kernels test them.
   */
  private static @Nullable Node ifTame(
      EagerBuilder builder, Node x, Operation op, int[] axes, double epsilon) {
    int rows = Math.toIntExact(op.result().size(0, axes[0]));
    Node mean = op.code() == OpCode.LAYER_NORM ? x.reduce("Mean", axes, true) : null;
    Node centered = mean == null ? x : x.apply("Sub", mean);
    Node square = centered.apply("Square").reduce("Mean", axes, true);
    float[] squares = builder.floats(square, rows);
    float[] means = mean == null ? new float[rows] : builder.floats(mean, rows);
    for (int i = 0; i < rows; i++) {
      if (!(squares[i] + epsilon > LEAST
          && squares[i] + epsilon < MOST
          && means[i] * means[i] <= MAX_OFFSET * squares[i])) {
        return null;
      }
    }
    return centered.apply("Mul", square.apply("AddV2", x.real(epsilon)).apply("Rsqrt"));
  }

  /** There no square overflows, and the mean of equal numbers is exact. */
  private static Node inFloat64(Node x, Operation op, int[] axes, double epsilon) {
    Node wide = x.convert(DType.FLOAT64);
    Node count = wide.real((double) op.result().size(axes[0], op.result().rank()));
    Node rows =
        op.code() == OpCode.LAYER_NORM
            ? wide.apply("Sub", wide.reduce("Sum", axes, true).apply("RealDiv", count))
            : wide;
    Node square = rows.apply("Square").reduce("Sum", axes, true).apply("RealDiv", count);
    return rows.apply("Mul", square.apply("AddV2", wide.real(epsilon)).apply("Rsqrt"))
        .convert(DType.FLOAT32);
  }
}
