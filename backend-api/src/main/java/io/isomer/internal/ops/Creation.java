package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.GridOrder;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Constant tensors, identity matrices and grids. */
@Ops(Family.CREATION)
public final class Creation {

  private Creation() {}

  /**
   * Creates a tensor filled with zeros.
   *
   * <p>The zero of the string dtype is the empty string.
   *
   * @param shape the shape of the result
   * @param dtype the dtype of the result; null, the default, means float32
   * @return a tensor of the given shape, float32 unless another dtype is given
   * @throws IllegalArgumentException if a dimension is negative, or the tensor would exceed the
   *     backend's size limit
   */
  @Op
  public static Value zeros(
      OpContext context,
      @Dims(varargs = true) long[] shape,
      @Default("null") @Nullable DType dtype) {
    return Constants.zeros(context, TensorType.of(orFloat32(dtype), shape));
  }

  /**
   * Creates a tensor filled with ones.
   *
   * @param shape the shape of the result
   * @param dtype the dtype of the result; null, the default, means float32
   * @return a tensor of the given shape, float32 unless another dtype is given
   * @throws IllegalArgumentException if a dimension is negative, the dtype is string, or the tensor
   *     would exceed the backend's size limit
   */
  @Op
  public static Value ones(
      OpContext context,
      @Dims(varargs = true) long[] shape,
      @Default("null") @Nullable DType dtype) {
    return Constants.full(context, TensorType.of(orFloat32(dtype), shape), 1);
  }

  /**
   * Creates a tensor filled with a given value.
   *
   * <p>An integer dtype drops the fraction of the fill.
   *
   * <pre>{@code
   * k.full(Shape.of(2, 2), new int[] {1, 2}); // [[1, 2], [1, 2]]
   * }</pre>
   *
   * @param shape the shape of the result
   * @param fillValue a number, boolean or string, or any data that {@code array} takes and that
   *     broadcasts to the shape
   * @param dtype the dtype of the result; null, the default, follows the fill's Java type, so
   *     {@code 7} gives int32, {@code 7f} float32 and {@code 7.0} float64
   * @return a tensor of the given shape
   * @throws IllegalArgumentException if a dimension is negative, or the fill does not broadcast to
   *     the shape, is a number that does not fit the dtype, would be converted between strings and
   *     numbers, or is a tensor of another backend or device
   */
  @Op
  public static Value full(
      OpContext context,
      @Dims long[] shape,
      Object fillValue,
      @Default("null") @Nullable DType dtype) {
    return Core.filled(context, shape, fillValue, dtype);
  }

  /**
   * Creates a tensor of zeros; unlike NumPy's {@code empty}, it never leaves values uninitialised.
   *
   * @param shape the shape of the result
   * @param dtype any dtype; null, the default, means float32
   * @return a tensor of zeros, or of empty strings
   * @throws IllegalArgumentException if a dimension is negative or unknown, or the result would
   *     exceed the backend's largest tensor
   */
  @Op
  public static Value empty(
      OpContext context, @Dims long[] shape, @Default("null") @Nullable DType dtype) {
    return zeros(context, shape, dtype);
  }

  /**
   * Creates a tensor of ones with the shape of another.
   *
   * <p>No gradient flows to x.
   *
   * @param x the tensor whose shape and device the result takes
   * @param dtype the dtype of the result; null, the default, keeps x's
   * @return a tensor of x's shape, on x's device
   * @throws IllegalArgumentException if the dtype of the result would be string
   */
  @Op
  public static Value onesLike(Value x, @Default("null") @Nullable DType dtype) {
    return Constants.full(x.context(), Core.typeLike(x, dtype), 1);
  }

  /**
   * Creates zeros with the shape of another tensor; it is another name for {@code zerosLike}.
   *
   * @param x a tensor of any shape and dtype
   * @param dtype any dtype; null, the default, means x's
   * @return a tensor of x's shape that holds zeros, or empty strings
   * @throws IllegalArgumentException if x belongs to another backend
   */
  @Op
  public static Value emptyLike(Value x, @Default("null") @Nullable DType dtype) {
    return Core.zerosLike(x, dtype);
  }

  /**
   * Creates a matrix with ones on one diagonal and zeros elsewhere, by default the identity.
   *
   * @param n the number of rows
   * @param m the number of columns; n by default
   * @param k the diagonal: 0, the default, is the main one, a positive one lies above it and a
   *     negative one below
   * @param dtype the dtype of the result; null, the default, means float32
   * @return a matrix of shape (n, m), float32 unless another dtype is given
   * @throws IllegalArgumentException if n or m is negative, or the dtype is string
   */
  @Op
  public static Value eye(
      OpContext context,
      @Keras("N") long n,
      @Default("n") @Keras("M") long m,
      @Default("0") long k,
      @Default("null") @Nullable DType dtype) {
    TensorType type = context.withinLimit(TensorType.of(Checks.numeric(orFloat32(dtype)), n, m));
    return type.size() == 0
        ? Constants.zeros(context, type)
        : Diagonals.diagonalMask(context, n, m, k, OpCode.EQUAL).cast(type.dtype());
  }

  /**
   * Creates an identity matrix.
   *
   * @param n the number of rows and of columns
   * @param dtype any dtype but string; null, the default, means float32
   * @return a matrix of shape {@code [n, n]}, with ones on the main diagonal and zeros elsewhere
   * @throws IllegalArgumentException if n is negative, or dtype is string
   */
  @Op
  public static Value identity(OpContext context, long n, @Default("null") @Nullable DType dtype) {
    return eye(context, n, n, 0, dtype);
  }

  /**
   * Creates a matrix with ones on and below a diagonal, and zeros above it.
   *
   * @param n the number of rows
   * @param m the number of columns; null, the default, means n
   * @param k the highest diagonal of ones: 0, the default, is the main one, a positive one is above
   *     it and a negative one below
   * @param dtype any dtype but string; null, the default, means float32
   * @return a matrix of shape {@code [n, m]}
   * @throws IllegalArgumentException if n or m is negative, or dtype is string
   */
  @Op
  public static Value tri(
      OpContext context,
      @Keras("N") long n,
      @Default("null") @Keras("M") @Nullable Long m,
      @Default("0") long k,
      @Default("null") @Nullable DType dtype) {
    return Diagonals.tril(ones(context, new long[] {n, m == null ? n : m}, dtype), k);
  }

  /**
   * Builds a Vandermonde matrix, whose columns are powers of a vector.
   *
   * <pre>{@code
   * k.vander(k.arange(1, 4)); // [[1, 1, 1], [4, 2, 1], [9, 3, 1]]
   * }</pre>
   *
   * @param x a numeric vector of length m
   * @param n the number of columns; null, the default, means m
   * @param increasing whether the powers rise from 0 to n - 1; by default they fall from n - 1 to 0
   * @return a matrix of shape {@code [m, n]} and x's dtype, or int32 for bools; integers wrap
   * @throws IllegalArgumentException if x is not a vector, n is negative, or x holds strings or
   *     float8
   */
  @Op
  public static Value vander(
      Value x,
      @Default("null") @Keras("N") @Nullable Long n,
      @Default("false") boolean increasing) {
    Formulas.requireRank(x, 1, 1, "x");
    long columns = Formulas.atLeast(0, n == null ? x.size() : n, "N");
    Value base = x.cast(Promotion.boolAsInt32(Checks.arithmetic(x.dtype())));
    Value factors =
        base.withAxis(1)
            .broadcastTo(x.size(), Math.max(0, columns - 1))
            .pad(new long[] {0, 1}, new long[] {x.size(), columns}, base.constant(1));
    Value powers = Accumulations.cumprod(factors, 1, null);
    return increasing ? powers : powers.flip(1);
  }

  /**
   * Builds coordinate grids by repeating each vector along the axes of all the others.
   *
   * <pre>{@code
   * k.meshgrid(List.of(k.arange(3), k.arange(2))); // [[0, 1, 2], [0, 1, 2]], [[0, 0, 0], [1, 1, 1]]
   * }</pre>
   *
   * @param x one or more vectors of any dtype, of lengths n1, n2, n3 and so on; a tensor of another
   *     rank is flattened
   * @param indexing {@code XY}, the default as in NumPy, for grids of shape {@code [n2, n1, n3,
   *     ...]}; or {@code IJ}, PyTorch's default, for {@code [n1, n2, n3, ...]}
   * @return one grid for each vector, in order and in that vector's dtype
   * @throws IllegalArgumentException if x is empty
   */
  @Op
  public static List<Value> meshgrid(List<Value> x, @Default("GridOrder.XY") GridOrder indexing) {
    Joining.requireSome(x);
    boolean swaps = indexing == GridOrder.XY && x.size() > 1;
    IntUnaryOperator axisOf = i -> swaps && i < 2 ? 1 - i : i;
    long[] dims =
        IntStream.range(0, x.size())
            .mapToLong(axis -> x.get(axisOf.applyAsInt(axis)).size())
            .toArray();
    long[] ones = Shapes.withRank(new long[0], dims.length);
    return IntStream.range(0, x.size())
        .mapToObj(
            i ->
                x.get(i)
                    .reshape(Shapes.splice(ones, axisOf.applyAsInt(i), 1, x.get(i).size()))
                    .broadcastTo(dims))
        .toList();
  }

  static DType orFloat32(@Nullable DType dtype) {
    return dtype != null ? dtype : DType.FLOAT32;
  }
}
