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

  @Op
  public static Value zeros(
      OpContext context,
      @Dims(varargs = true) long[] shape,
      @Default("null") @Nullable DType dtype) {
    return Constants.zeros(context, TensorType.of(orFloat32(dtype), shape));
  }

  @Op
  public static Value ones(
      OpContext context,
      @Dims(varargs = true) long[] shape,
      @Default("null") @Nullable DType dtype) {
    return Constants.full(context, TensorType.of(orFloat32(dtype), shape), 1);
  }

  @Op
  public static Value full(
      OpContext context,
      @Dims long[] shape,
      Object fillValue,
      @Default("null") @Nullable DType dtype) {
    return Core.filled(context, shape, fillValue, dtype);
  }

  @Op
  public static Value empty(
      OpContext context, @Dims long[] shape, @Default("null") @Nullable DType dtype) {
    return zeros(context, shape, dtype);
  }

  @Op
  public static Value onesLike(Value x, @Default("null") @Nullable DType dtype) {
    return Constants.full(x.context(), Core.typeLike(x, dtype), 1);
  }

  @Op
  public static Value emptyLike(Value x, @Default("null") @Nullable DType dtype) {
    return Core.zerosLike(x, dtype);
  }

  @Op
  public static Value eye(
      OpContext context,
      long n,
      @Default("n") long m,
      @Default("0") long k,
      @Default("null") @Nullable DType dtype) {
    TensorType type = context.withinLimit(TensorType.of(Checks.numeric(orFloat32(dtype)), n, m));
    return type.size() == 0
        ? Constants.zeros(context, type)
        : Diagonals.diagonalMask(context, n, m, k, OpCode.EQUAL).cast(type.dtype());
  }

  @Op
  public static Value identity(OpContext context, long n, @Default("null") @Nullable DType dtype) {
    return eye(context, n, n, 0, dtype);
  }

  @Op
  public static Value tri(
      OpContext context,
      long n,
      @Default("null") @Nullable Long m,
      @Default("0") long k,
      @Default("null") @Nullable DType dtype) {
    return Diagonals.tril(ones(context, new long[] {n, m == null ? n : m}, dtype), k);
  }

  @Op
  public static Value vander(
      Value x, @Default("null") @Nullable Long n, @Default("false") boolean increasing) {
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
