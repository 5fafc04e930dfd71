package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Matmul, and the products that are composed from it. */
@Ops(Family.PRODUCT)
public final class TensorProducts {

  private TensorProducts() {}

  /**
   * Computes the matrix product over the last two axes, broadcasting the leading ones.
   *
   * <p>A vector is a row on the left and a column on the right, and the result lacks that axis.
   * 16-bit floats accumulate in float32. Integers wrap, and bools multiply by logical and, and add
   * by logical or.
   *
   * @param x1 a numeric tensor of shape {@code [..., m, k]} or {@code [k]}
   * @param x2 a numeric tensor of shape {@code [..., k, n]} or {@code [k]}
   * @return a tensor of shape {@code [..., m, n]} in the promoted dtype, but int32 for two int8
   *     operands
   * @throws IllegalArgumentException if an operand is a scalar, the inner dimensions differ, the
   *     leading axes do not broadcast, or an operand holds strings or float8
   */
  @Op
  public static Value matmul(Value x1, Value x2) {
    DType promoted = Checks.arithmetic(Promotion.of(x1.dtype(), x2.dtype()));
    DType dtype = x1.dtype() == DType.INT8 && x2.dtype() == DType.INT8 ? DType.INT32 : promoted;
    if (x1.rank() == 0 || x2.rank() == 0) {
      throw cannotMultiply(x1, x2, "a scalar is no matrix");
    }
    long[] left = Shapes.withRank(x1.dims(), 2);
    long[] right = x2.rank() == 1 ? new long[] {x2.dim(0), 1} : x2.dims();
    if (x1.dim(-1) != right[right.length - 2]) {
      throw cannotMultiply(
          x1,
          x2,
          "the inner dimensions " + x1.dim(-1) + " and " + right[right.length - 2] + " differ");
    }
    long[] dims = Shapes.ofProduct(left, right);
    if (dims == null) {
      throw cannotMultiply(x1, x2, "the leading dimensions do not broadcast");
    }
    dims = x1.rank() == 1 ? Shapes.splice(dims, dims.length - 2, 1) : dims;
    dims = x2.rank() == 1 ? Shapes.splice(dims, dims.length - 1, 1) : dims;
    x1.context().withinLimit(TensorType.of(dtype, dims));
    if (x1.dtype() == DType.INT8 && x2.dtype() == DType.INT8 && x1.dim(-1) > 0) {
      return x1.reshape(left).binary(OpCode.MATMUL_INT8, x2.reshape(right)).reshape(dims);
    }
    return x1.cast(dtype).reshape(left).matmul(x2.cast(dtype).reshape(right)).reshape(dims);
  }

  private static IllegalArgumentException cannotMultiply(Value a, Value b, String why) {
    return invalid("cannot multiply " + a.type() + " by " + b.type() + ": " + why);
  }

  /**
   * Computes NumPy's dot product, which sums over the last axis of x1 and the second-to-last of x2.
   *
   * <p>Vectors give their inner product, matrices their matrix product, and a scalar multiplies.
   * Unlike in {@code matmul}, leading axes do not broadcast: the result has those of both. 16-bit
   * floats accumulate in float32.
   *
   * @param x1 a numeric tensor of shape {@code [..., n]}, or a scalar
   * @param x2 a numeric tensor of shape {@code [..., n, m]} or {@code [n]}, or a scalar
   * @return a tensor of the promoted dtype, with the remaining axes of x1 and then those of x2
   * @throws IllegalArgumentException if the summed axes differ in length, or an operand holds
   *     strings or float8
   */
  @Op
  public static Value dot(Value x1, Value x2) {
    return overOneAxis(x1, x2, x2.rank() > 1 ? -2 : -1);
  }

  /**
   * Computes inner products over the last axes of two tensors.
   *
   * <p>Nothing is conjugated, and a scalar multiplies. 16-bit floats accumulate in float32.
   *
   * @param x1 a numeric tensor of shape {@code [..., n]}, or a scalar
   * @param x2 a numeric tensor of shape {@code [..., n]}, or a scalar
   * @return a tensor of the promoted dtype, with the leading axes of x1 and then those of x2
   * @throws IllegalArgumentException if the last axes differ in length, or an operand holds strings
   *     or float8
   */
  @Op
  public static Value inner(Value x1, Value x2) {
    return overOneAxis(x1, x2, -1);
  }

  private static Value overOneAxis(Value x1, Value x2, int second) {
    return x1.rank() == 0 || x2.rank() == 0
        ? tensordot(x1, x2, 0)
        : tensordot(x1, x2, new int[] {-1}, new int[] {second});
  }

  /**
   * Computes the dot product of two flattened tensors, conjugating the first.
   *
   * <p>16-bit floats accumulate in float32.
   *
   * @param x1 a numeric tensor of any shape
   * @param x2 a numeric tensor with as many elements
   * @return a scalar of the promoted dtype
   * @throws IllegalArgumentException if the numbers of elements differ, or an operand holds strings
   *     or float8
   */
  @Op
  public static Value vdot(Value x1, Value x2) {
    return inner(ComplexNumbers.conj(x1).flatten(), x2.flatten());
  }

  /**
   * Computes the outer product, the matrix of {@code x1[i] * x2[j]}.
   *
   * @param x1 a numeric tensor of m elements, which is flattened
   * @param x2 a numeric tensor of n elements, which is flattened
   * @return a matrix of shape {@code [m, n]}, in the promoted dtype
   * @throws IllegalArgumentException if an operand holds strings or float8
   */
  @Op
  public static Value outer(Value x1, Value x2) {
    return Arithmetic.multiply(x1.flatten().withAxis(1), x2.flatten());
  }

  /**
   * Sums products over the last axes of one tensor and the first axes of another.
   *
   * <p>16-bit floats accumulate in float32.
   *
   * <pre>{@code
   * k.tensordot(k.ones(2, 3, 4), k.ones(3, 4, 5), 2); // shape [2, 5]
   * }</pre>
   *
   * @param x1 a numeric tensor
   * @param x2 a numeric tensor whose first axes match the last axes of x1
   * @param axes the number of axes to sum over, where 0 gives the outer product; 2 by default
   * @return a tensor of the promoted dtype, with the remaining axes of x1 and then those of x2
   * @throws IllegalArgumentException if axes is negative or above either rank, the summed axes
   *     differ in length, or an operand holds strings or float8
   */
  @Op
  public static Value tensordot(Value x1, Value x2, @Default("2") int axes) {
    if (axes < 0 || axes > Math.min(x1.rank(), x2.rank())) {
      throw invalid("cannot sum over " + axes + " axes of " + x1.type() + " and " + x2.type());
    }
    return tensordot(
        x1, x2, IntStream.range(-axes, 0).toArray(), IntStream.range(0, axes).toArray());
  }

  /**
   * Sums products over the given pairs of axes of two tensors.
   *
   * <p>16-bit floats accumulate in float32.
   *
   * @param x1 a numeric tensor
   * @param x2 a numeric tensor
   * @param axes1 the axes of x1 to sum over, where a negative one counts from the end
   * @param axes2 the axis of x2 that pairs with each of them
   * @return a tensor of the promoted dtype, with the remaining axes of x1 and then those of x2
   * @throws IllegalArgumentException if an axis is out of range, repeated or unpaired, paired axes
   *     differ in length, or an operand holds strings or float8
   */
  @Op
  public static Value tensordot(Value x1, Value x2, int[] axes1, int[] axes2) {
    DType dtype = Checks.arithmetic(Promotion.of(x1.dtype(), x2.dtype()));
    int count = axes1.length;
    if (count != axes2.length) {
      throw invalid(
          "the axes "
              + Arrays.toString(axes1)
              + " and "
              + Arrays.toString(axes2)
              + " do not pair up");
    }
    Value a = Reshaping.moveaxis(x1, axes1, IntStream.range(-count, 0).toArray());
    Value b = Reshaping.moveaxis(x2, axes2, IntStream.range(0, count).toArray());
    int free = a.rank() - count;
    if (!Arrays.equals(a.dims(), free, a.rank(), b.dims(), 0, count)) {
      throw invalid(
          "the axes "
              + Arrays.toString(axes1)
              + " of "
              + x1.type()
              + " and "
              + Arrays.toString(axes2)
              + " of "
              + x2.type()
              + " differ in length");
    }
    long[] dims = Shapes.splice(b.dims(), 0, count, Arrays.copyOf(a.dims(), free));
    a.context().withinLimit(TensorType.of(dtype, dims));
    long terms = b.type().size(0, count);
    return a.cast(dtype)
        .reshape(a.type().size(0, free), terms)
        .matmul(b.cast(dtype).reshape(terms, b.type().size(count, b.rank())))
        .reshape(dims);
  }

  /**
   * Computes the Kronecker product: a copy of x2 for each element of x1, multiplied by that
   * element.
   *
   * @param x1 a numeric tensor of any shape
   * @param x2 a numeric tensor of any shape; ones are put in front of the shorter shape
   * @return a tensor of the promoted dtype, each of whose dimensions is the product of theirs
   * @throws IllegalArgumentException if an operand holds strings or float8
   */
  @Op
  public static Value kron(Value x1, Value x2) {
    long[] a = Shapes.withRank(x1.dims(), x2.rank());
    long[] b = Shapes.withRank(x2.dims(), x1.rank());
    int[] used =
        IntStream.range(0, a.length).filter(axis -> a[axis] != 1 || b[axis] != 1).toArray();
    Value left =
        x1.reshape(
            Arrays.stream(used).boxed().flatMapToLong(axis -> LongStream.of(a[axis], 1)).toArray());
    Value right =
        x2.reshape(
            Arrays.stream(used).boxed().flatMapToLong(axis -> LongStream.of(1, b[axis])).toArray());
    return Arithmetic.multiply(left, right)
        .reshape(
            IntStream.range(0, a.length)
                .mapToLong(axis -> Shapes.product(a[axis], b[axis]))
                .toArray());
  }

  /**
   * Sums a diagonal of the matrices that two axes span.
   *
   * @param x a numeric tensor of rank 2 or more
   * @param offset the diagonal: 0, the default, is the main one, a positive one is above it and a
   *     negative one below
   * @param axis1 the axis of the rows, where a negative one counts from the end; 0 by default
   * @param axis2 the axis of the columns; 1 by default
   * @return a tensor of x's shape without the two axes, in the dtype of {@code sum}: x's, but int32
   *     or uint32 for bools and narrower integers
   * @throws IllegalArgumentException if an axis is out of range, the two are the same, or x holds
   *     strings or float8
   */
  @Op
  public static Value trace(
      Value x, @Default("0") long offset, @Default("0") int axis1, @Default("1") int axis2) {
    return Reductions.sum(Diagonals.diagonal(x, offset, axis1, axis2), new int[] {-1}, false);
  }
}
