package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.Supplier;

/**
 * Layer and RMS normalization of float32, and their gradients. Lowered whole, they skip the guards
 * of their decompositions unless a row needs them.
 */
final class Norm {
  /** While a mean is at most this many standard deviations, its rounding does not show. */
  private static final float MAX_OFFSET = 4;

  // Outside these, a mean square may have lost terms to overflow or underflow.
  private static final float LEAST = 0x1p-100f;
  private static final float MOST = 0x1p100f;

  private final TensorType type;
  private final Attributes.Normalization how;
  private final int[] axes;
  private final boolean centers;

  Norm(Operation op) {
    this.type = op.result();
    this.how = op.attributes(Attributes.Normalization.class);
    this.axes = how.axes().stream().mapToInt(axis -> axis).toArray();
    this.centers = op.code() == OpCode.LAYER_NORM || op.code() == OpCode.LAYER_NORM_GRADIENT;
  }

  /** Rows over the last axes, which the kernels add pairwise. */
  static boolean takes(Operation op) {
    List<Integer> axes = op.attributes(Attributes.Normalization.class).axes();
    int rank = op.result().rank();
    return op.dtype() == DType.FLOAT32
        && op.result().size() < Integer.MAX_VALUE
        && rank <= Kernels.NATIVE_RANK
        && !axes.isEmpty()
        && axes.get(0) == rank - axes.size();
  }

  Node forward(Node[] in) {
    Node result = normalized(in[0], 1).get(0);
    for (int i = 1; i < in.length; i++) {
      result = result.apply(i == 1 && how.hasScale() ? "Mul" : "AddV2", in[i]);
    }
    return result;
  }

  List<Node> gradient(Node[] in) {
    List<Node> rows = normalized(in[0], 2);
    Node g = how.hasScale() ? in[1].apply("Mul", in[2]) : in[1];
    Node along = rows.get(0).apply("Mul", mean(g.apply("Mul", rows.get(0))));
    Node centered = centers ? g.apply("Sub", mean(g)) : g;
    return List.of(centered.apply("Sub", along).apply("Mul", rows.get(1)), rows.get(0));
  }

  /**
   * XLA would multiply by the rounded inverse of the count, which moves the mean of equal numbers.
   */
  private Node mean(Node x) {
    return x.builder().isFused()
        ? Elementwise.divide(
            x.reduce("Sum", axes, true), x.real((double) type.size(axes[0], type.rank())))
        : x.reduce("Mean", axes, true);
  }

  /** The normalized rows and, if two results are wanted, the factor that each took. */
  private List<Node> normalized(Node x, int wanted) {
    Supplier<List<Node>> careful = () -> inFloat64(x, wanted);
    if (!x.builder().takesShortcuts()) {
      return careful.get();
    }
    Node mean = centers ? mean(x) : x.real(0);
    Node centered = centers ? x.apply("Sub", mean) : x;
    Node square = mean(centered.apply("Square"));
    Node padded = square.apply("AddV2", x.real(how.epsilon()));
    Supplier<List<Node>> quick = () -> scaled(centered, padded).subList(0, wanted);
    if (x.builder() instanceof EagerBuilder eager) {
      // Reading the moments is quicker than kernels that test them.
      int rows = (int) type.size(0, axes[0]);
      float[] means = centers ? eager.floats(mean, rows) : new float[rows];
      return (areTame(means, eager.floats(square, rows)) ? quick : careful).get();
    }
    Node tame =
        mean.apply("Abs")
            .test("LessEqual", square.apply("Sqrt").apply("Mul", x.real(MAX_OFFSET)))
            .and(x.real(LEAST).test("Less", padded))
            .and(padded.test("Less", x.real(MOST)));
    return x.builder().chooseAll(tame.extreme("All", type.rank()), quick, careful);
  }

  private boolean areTame(float[] means, float[] squares) {
    for (int i = 0; i < means.length; i++) {
      double padded = squares[i] + how.epsilon();
      if (!(Math.abs(means[i]) <= MAX_OFFSET * Math.sqrt(squares[i])
          && LEAST < padded
          && padded < MOST)) {
        return false;
      }
    }
    return true;
  }

  /** There no square overflows, and the mean of equal numbers is exact. */
  private List<Node> inFloat64(Node x, int wanted) {
    Node wide = x.convert(DType.FLOAT64);
    Node rows = centers ? wide.apply("Sub", mean(wide)) : wide;
    return scaled(rows, mean(rows.apply("Square")).apply("AddV2", wide.real(how.epsilon())))
        .stream()
        .limit(wanted)
        .map(part -> part.convert(DType.FLOAT32))
        .toList();
  }

  private static List<Node> scaled(Node rows, Node meanSquare) {
    Node factor = meanSquare.apply("Rsqrt");
    return List.of(rows.apply("Mul", factor), factor);
  }
}
