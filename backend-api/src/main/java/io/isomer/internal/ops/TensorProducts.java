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

  @Op
  public static Value dot(Value x1, Value x2) {
    return overOneAxis(x1, x2, x2.rank() > 1 ? -2 : -1);
  }

  @Op
  public static Value inner(Value x1, Value x2) {
    return overOneAxis(x1, x2, -1);
  }

  private static Value overOneAxis(Value x1, Value x2, int second) {
    return x1.rank() == 0 || x2.rank() == 0
        ? tensordot(x1, x2, 0)
        : tensordot(x1, x2, new int[] {-1}, new int[] {second});
  }

  @Op
  public static Value vdot(Value x1, Value x2) {
    return inner(ComplexNumbers.conj(x1).flatten(), x2.flatten());
  }

  @Op
  public static Value outer(Value x1, Value x2) {
    return Arithmetic.multiply(x1.flatten().withAxis(1), x2.flatten());
  }

  @Op
  public static Value tensordot(Value x1, Value x2, @Default("2") int axes) {
    if (axes < 0 || axes > Math.min(x1.rank(), x2.rank())) {
      throw invalid("cannot sum over " + axes + " axes of " + x1.type() + " and " + x2.type());
    }
    return tensordot(
        x1, x2, IntStream.range(-axes, 0).toArray(), IntStream.range(0, axes).toArray());
  }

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

  @Op
  public static Value trace(
      Value x, @Default("0") long offset, @Default("0") int axis1, @Default("1") int axis2) {
    return Reductions.sum(Diagonals.diagonal(x, offset, axis1, axis2), new int[] {-1}, false);
  }
}
