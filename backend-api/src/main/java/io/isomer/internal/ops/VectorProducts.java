package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.ConvOptions;
import io.isomer.CorrelateMode;
import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Cross products, correlations and distances of vectors. */
@Ops(Family.PRODUCT)
public final class VectorProducts {
  /** Elements that one block of differences may have, beyond those of the result. */
  private static final long MOST_DIFFERENCES = 1 << 20;

  private VectorProducts() {}

  /**
   * Computes the cross product of vectors of length 2 or 3.
   *
   * <p>A vector of length 2 has a third component of 0. If both have length 2, only the third
   * component of the product is returned.
   *
   * @param x1 a numeric tensor of vectors
   * @param x2 a numeric tensor of vectors, whose other axes broadcast with x1's
   * @param axisa the axis of x1's vectors; -1, the last, by default
   * @param axisb the axis of x2's vectors; -1 by default
   * @param axisc the axis of the result's vectors; -1 by default
   * @return a tensor of the promoted dtype and the broadcast shape, with an axis of length 3 unless
   *     both vectors have length 2
   * @throws IllegalArgumentException if an axis is out of range or not of length 2 or 3, the other
   *     axes do not broadcast, both operands are bool, or an operand holds strings or float8
   */
  @Op
  public static Value cross(
      Value x1,
      Value x2,
      @Default("-1") int axisa,
      @Default("-1") int axisb,
      @Default("-1") int axisc) {
    DType dtype = Checks.notBool(Checks.arithmetic(Promotion.of(x1.dtype(), x2.dtype())));
    Value a = inSpace(x1.cast(dtype), axisa);
    Value b = inSpace(x2.cast(dtype), axisb);
    Value product =
        rolled(a, 1).times(rolled(b, 2)).minus(rolled(a, 2).times(rolled(b, 1))).cast(dtype);
    int last = product.rank() - 1;
    return x1.dim(axisa) == 2 && x2.dim(axisb) == 2
        ? product.part(last, 2, 1).reshape(Arrays.copyOf(product.dims(), last))
        : product.moveAxis(last, Shapes.axis(axisc, product.rank()));
  }

  private static Value inSpace(Value x, int axis) {
    Value vectors = Formulas.working(x).moveAxis(Shapes.axis(axis, x.rank()), x.rank() - 1);
    if (vectors.dim(-1) != 2 && vectors.dim(-1) != 3) {
      throw invalid("axis " + axis + " of " + x.type() + " must have length 2 or 3");
    }
    return Pads.resized(vectors, x.rank() - 1, 0, 3);
  }

  private static Value rolled(Value vectors, long shift) {
    return Reshaping.roll(vectors, new long[] {-shift}, new int[] {-1});
  }

  /**
   * Computes the cross-correlation of two vectors: the sums of x1 times the conjugate of x2, as one
   * slides along the other.
   *
   * <pre>{@code
   * k.correlate(k.array(new int[] {1, 2, 3}), k.array(new int[] {1, 2})); // [5, 8]
   * }</pre>
   *
   * @param x1 a numeric vector of length m
   * @param x2 a numeric vector of length n
   * @param mode {@code VALID}, the default, for the {@code |m - n| + 1} complete overlaps; {@code
   *     SAME} for the middle {@code max(m, n)} values; or {@code FULL} for all {@code m + n - 1}
   * @return a vector of the promoted dtype, where 64-bit integers give float64, and other integers
   *     and bools float32
   * @throws IllegalArgumentException if an operand is not a vector or is empty, or an operand holds
   *     strings or float8
   */
  @Op
  public static Value correlate(
      Value x1, Value x2, @Default("CorrelateMode.VALID") CorrelateMode mode) {
    if (x1.rank() != 1 || x2.rank() != 1 || x1.size() == 0 || x2.size() == 0) {
      throw invalid("needs two vectors that are not empty, not " + x1.type() + " and " + x2.type());
    }
    DType dtype = Formulas.commonFloat(x1, x2);
    DType wide = Formulas.workingType(dtype, x1, x2);
    return correlated(x1.cast(wide), x2.cast(wide), mode).cast(dtype);
  }

  private static Value correlated(Value a, Value v, CorrelateMode mode) {
    if (a.dtype().isComplex()) {
      UnaryOperator<Value> with =
          part ->
              ComplexNumbers.ofParts(
                  correlated(ComplexNumbers.real(a), part, mode),
                  correlated(ComplexNumbers.imag(a), part, mode));
      Value first = with.apply(ComplexNumbers.real(v));
      Value second = with.apply(ComplexNumbers.imag(v));
      return first.plus(
          ComplexNumbers.ofParts(
              ComplexNumbers.imag(second), ComplexNumbers.real(second).negative()));
    }
    if (a.size() < v.size()) {
      return correlated(v, a, mode).flip(0);
    }
    long padding =
        switch (mode) {
          case VALID -> 0;
          case SAME -> v.size() - 1;
          case FULL -> 2 * (v.size() - 1);
        };
    Value padded = Pads.resized(a, 0, -((padding + 1) / 2), a.size() + padding);
    return Convolutions.conv(
            padded.reshape(1, padded.size(), 1), v.reshape(v.size(), 1, 1), ConvOptions.defaults())
        .flatten();
  }

  /**
   * Computes the Euclidean distance from each row of x to each row of y.
   *
   * <p>It works from differences in float64, so nearby points lose no precision. The gradient is 0
   * where a distance is 0.
   *
   * @param x real points of shape {@code [..., m, features]}
   * @param y real points of shape {@code [..., n, features]}, whose leading axes broadcast with x's
   * @return a tensor of shape {@code [..., m, n]} and the promoted dtype, where 64-bit integers
   *     give float64, and other integers and bools float32
   * @throws IllegalArgumentException if a rank is below 2, the features differ in number, the
   *     leading axes do not broadcast, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value cdist(Value x, Value y) {
    // From differences, since a product of matrices would cancel between near points.
    if (x.rank() < 2 || y.rank() < 2 || x.dim(-1) != y.dim(-1)) {
      throw invalid(x.type() + " and " + y.type() + " must be rows of one length");
    }
    DType dtype = Checks.real(Formulas.commonFloat(x, y));
    // In float64, large integers keep their digits and no square of a float32 leaves the range.
    Value a = x.cast(DType.FLOAT64).withAxis(-2);
    Value b = y.cast(DType.FLOAT64).withAxis(-3);
    Value zeros = a.part(-1, 0, 0).minus(b.part(-1, 0, 0)).sum(-1);
    long width = x.dim(-1);
    long block = Math.max(1, MOST_DIFFERENCES / Math.max(1, zeros.size()));
    return Formulas.root(
            x.context()
                .fold(
                    zeros,
                    0,
                    (width + block - 1) / block,
                    (sum, i) -> {
                      long count = Math.min(block, width - i * block);
                      Value gaps = a.part(-1, i * block, count).minus(b.part(-1, i * block, count));
                      return sum.plus(gaps.times(gaps).sum(-1));
                    }))
        .cast(dtype);
  }
}
