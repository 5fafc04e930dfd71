package io.isomer.internal.rules;

import static io.isomer.internal.rules.Formulas.root;
import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.ConvOptions;
import io.isomer.CorrelateMode;
import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The rules of the products that are composed from matmul. */
public final class ProductRules {

  /** Elements that one block of differences may have, beyond those of the result. */
  private static final long MOST_DIFFERENCES = 1 << 20;

  private ProductRules() {}

  public static Value dot(Value x1, Value x2) {
    return overOneAxis(x1, x2, x2.rank() > 1 ? -2 : -1);
  }

  public static Value inner(Value x1, Value x2) {
    return overOneAxis(x1, x2, -1);
  }

  private static Value overOneAxis(Value x1, Value x2, int second) {
    return x1.rank() == 0 || x2.rank() == 0
        ? tensordot(x1, x2, 0)
        : tensordot(x1, x2, new int[] {-1}, new int[] {second});
  }

  public static Value vdot(Value x1, Value x2) {
    return inner(ArithmeticRules.conj(x1).flatten(), x2.flatten());
  }

  public static Value outer(Value x1, Value x2) {
    return ArithmeticRules.multiply(Operands.of(x1.flatten().withAxis(1), x2.flatten()));
  }

  public static Value tensordot(Value x1, Value x2, int axes) {
    if (axes < 0 || axes > Math.min(x1.rank(), x2.rank())) {
      throw refuse("cannot sum over " + axes + " axes of " + x1.type() + " and " + x2.type());
    }
    return tensordot(
        x1, x2, IntStream.range(-axes, 0).toArray(), IntStream.range(0, axes).toArray());
  }

  public static Value tensordot(Value x1, Value x2, int[] axes1, int[] axes2) {
    DType dtype = Checks.arithmetic(Promotion.of(x1.dtype(), x2.dtype()));
    int count = required(axes1, "axes1").length;
    if (count != required(axes2, "axes2").length) {
      throw refuse(
          "the axes "
              + Arrays.toString(axes1)
              + " and "
              + Arrays.toString(axes2)
              + " do not pair up");
    }
    Value a = ArrangingRules.moveaxis(x1, axes1, IntStream.range(-count, 0).toArray());
    Value b = ArrangingRules.moveaxis(x2, axes2, IntStream.range(0, count).toArray());
    int free = a.rank() - count;
    if (!Arrays.equals(a.dims(), free, a.rank(), b.dims(), 0, count)) {
      throw refuse(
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
    a.frame().withinLimit(TensorType.of(dtype, dims));
    long terms = b.type().size(0, count);
    return a.cast(dtype)
        .reshape(a.type().size(0, free), terms)
        .matmul(b.cast(dtype).reshape(terms, b.type().size(count, b.rank())))
        .reshape(dims);
  }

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
    return ArithmeticRules.multiply(Operands.of(left, right))
        .reshape(
            IntStream.range(0, a.length)
                .mapToLong(axis -> Shapes.product(a[axis], b[axis]))
                .toArray());
  }

  public static Value cross(Value x1, Value x2, int axisa, int axisb, int axisc) {
    DType dtype = Checks.notBool(Checks.arithmetic(Promotion.of(x1.dtype(), x2.dtype())));
    Value a = inSpace(x1.cast(dtype), axisa);
    Value b = inSpace(x2.cast(dtype), axisb);
    Value product =
        turned(a, 1).times(turned(b, 2)).minus(turned(a, 2).times(turned(b, 1))).cast(dtype);
    int last = product.rank() - 1;
    return x1.dim(axisa) == 2 && x2.dim(axisb) == 2
        ? product.part(last, 2, 1).reshape(Arrays.copyOf(product.dims(), last))
        : product.moveAxis(last, Shapes.axis(axisc, product.rank()));
  }

  private static Value inSpace(Value x, int axis) {
    Value vectors = Formulas.working(x).moveAxis(Shapes.axis(axis, x.rank()), x.rank() - 1);
    if (vectors.dim(-1) != 2 && vectors.dim(-1) != 3) {
      throw refuse("axis " + axis + " of " + x.type() + " must have length 2 or 3");
    }
    return resized(vectors, x.rank() - 1, 0, 3);
  }

  private static Value turned(Value vectors, long places) {
    return ArrangingRules.roll(vectors, new long[] {-places}, new int[] {-1});
  }

  /** So many places of an axis from a start on, with zeros for those that lie outside it. */
  static Value resized(Value x, int axis, long start, long count) {
    long first = Math.max(0, Math.min(start, x.dim(axis)));
    long[] before = new long[x.rank()];
    before[axis] = Math.min(count, Math.max(0, -start));
    return x.part(axis, first, Math.min(count - before[axis], x.dim(axis) - first))
        .pad(
            before,
            Shapes.splice(x.dims(), axis, 1, count),
            Constants.zeros(x.frame(), TensorType.of(x.dtype())));
  }

  public static Value correlate(Value x1, Value x2, CorrelateMode mode) {
    if (x1.rank() != 1 || x2.rank() != 1 || x1.size() == 0 || x2.size() == 0) {
      throw refuse("needs two vectors that are not empty, not " + x1.type() + " and " + x2.type());
    }
    DType dtype = Formulas.commonFloat(x1, x2);
    DType wide = Formulas.workingType(dtype, x1, x2);
    return correlated(x1.cast(wide), x2.cast(wide), mode).cast(dtype);
  }

  private static Value correlated(Value a, Value v, CorrelateMode mode) {
    if (a.dtype().isComplex()) {
      UnaryOperator<Value> with =
          part ->
              ArithmeticRules.complex(
                  correlated(ArithmeticRules.real(a), part, mode),
                  correlated(ArithmeticRules.imag(a), part, mode));
      Value first = with.apply(ArithmeticRules.real(v));
      Value second = with.apply(ArithmeticRules.imag(v));
      return first.plus(
          ArithmeticRules.complex(
              ArithmeticRules.imag(second), ArithmeticRules.real(second).negative()));
    }
    if (a.size() < v.size()) {
      return correlated(v, a, mode).flip(0);
    }
    long padding =
        switch (required(mode, "mode")) {
          case VALID -> 0;
          case SAME -> v.size() - 1;
          case FULL -> 2 * (v.size() - 1);
        };
    Value padded = resized(a, 0, -((padding + 1) / 2), a.size() + padding);
    return LayerRules.conv(
            padded.reshape(1, padded.size(), 1), v.reshape(v.size(), 1, 1), ConvOptions.defaults())
        .flatten();
  }

  /** From differences, since a product of matrices would cancel between near points. */
  public static Value cdist(Value x, Value y) {
    if (x.rank() < 2 || y.rank() < 2 || x.dim(-1) != y.dim(-1)) {
      throw refuse(x.type() + " and " + y.type() + " must be rows of one length");
    }
    DType dtype = Checks.real(Formulas.commonFloat(x, y));
    // In float64, large integers keep their digits and no square of a float32 leaves the range.
    Value a = x.cast(DType.FLOAT64).withAxis(-2);
    Value b = y.cast(DType.FLOAT64).withAxis(-3);
    Value zeros = a.part(-1, 0, 0).minus(b.part(-1, 0, 0)).sum(-1);
    long width = x.dim(-1);
    long block = Math.max(1, MOST_DIFFERENCES / Math.max(1, zeros.size()));
    return root(x.frame()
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
