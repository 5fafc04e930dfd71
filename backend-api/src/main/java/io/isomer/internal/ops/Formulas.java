package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the formulas of float functions share. */
final class Formulas {

  private Formulas() {}

  static Value elementary(Value x, OpCode code) {
    return x.cast(Promotion.inexact(Checks.arithmetic(x.dtype()))).unary(code);
  }

  /** A real tensor as the float that its functions return. */
  static Value realFloat(Value x) {
    return x.cast(Promotion.inexact(Checks.real(x.dtype())));
  }

  /**
   * Runs a formula on a float, in float32 if it has 16 bits, so that the result is rounded once.
   */
  static Value roundedOnce(Value x, UnaryOperator<Value> formula) {
    Value result = formula.apply(x.cast(Promotion.working(x.dtype())));
    return x.dtype().isHalf() ? result.cast(x.dtype()) : result;
  }

  /** A formula of a real tensor, in its float, and rounded once if that has 16 bits. */
  static Value rounded(Value x, UnaryOperator<Value> formula) {
    return roundedOnce(realFloat(x), formula);
  }

  /** For a formula that would lose digits in float32, or needs an op that only float64 has. */
  static Value inFloat64(Value x, UnaryOperator<Value> formula) {
    Value input = realFloat(x);
    return formula.apply(input.cast(DType.FLOAT64)).cast(input.dtype());
  }

  /** As {@link #rounded}, for two operands. */
  static Value ofTwo(Input x1, Input x2, BinaryOperator<Value> formula) {
    Operands operands = Operands.of(x1, x2);
    DType dtype = Promotion.inexact(Checks.real(operands.promoted()));
    Value[] both = operands.as(dtype);
    return formula.apply(working(both[0]), working(both[1])).cast(dtype);
  }

  static Value working(Value x) {
    return x.cast(Promotion.working(x.dtype()));
  }

  /**
   * An operand of a statistic whose result has the given dtype. Integers work in float64, since the
   * differences between large ones would be lost in float32.
   */
  static Value working(Value x, DType result) {
    return x.cast(workingType(result, x));
  }

  /** The dtype in which all of some operands keep their digits. Absent ones are skipped. */
  static DType workingType(DType result, @Nullable Value... operands) {
    boolean hasLargeIntegers =
        Arrays.stream(operands)
            .anyMatch(x -> x != null && x.dtype().isInteger() && x.dtype().itemSize() >= 4);
    return hasLargeIntegers ? Promotion.of(result, DType.FLOAT64) : Promotion.working(result);
  }

  /** Whether a gradient may be taken with respect to x, so that ops which guard it are needed. */
  private static boolean mayBeDifferentiated(Value x) {
    return x.node().isMarked() || x.isTraced();
  }

  /** The same values, with a gradient of exactly 0 where a condition holds, even if NaN arrives. */
  static Value stopGradientWhere(Value x, Supplier<Value> condition) {
    return mayBeDifferentiated(x) ? condition.get().select(x.detached(), x) : x;
  }

  /** The root of the sum of squares over {@code count}, with the axes kept. No square overflows. */
  static Value rootMeanSquare(Value x, int[] axes, Value count) {
    Value scale =
        x.size() == 0 ? count.constant(1) : Signs.abs(x.detached()).reduce(OpCode.MAX, axes, true);
    scale = scale.unless(scale.isGreater(0).and(scale.isFinite()).not(), 1);
    Value squares = Statistics.squaredSize(x.dividedBy(scale.cast(x.dtype())));
    return root(squares.reduce(OpCode.SUM, axes, true).dividedBy(count)).times(scale);
  }

  /** The float, real or complex, that some tensors promote to. Absent ones are skipped. */
  static DType commonFloat(@Nullable Value... values) {
    return Promotion.inexact(
        Arrays.stream(values)
            .filter(Objects::nonNull)
            .map(value -> Checks.arithmetic(value.dtype()))
            .reduce(Promotion::of)
            .orElseThrow());
  }

  /** A square root with gradient 0 at 0, so that a length of 0 has a gradient. */
  static Value root(Value x) {
    Value zero = x.isEqual(0);
    return x.unless(zero, 1).sqrt().unless(zero, 0);
  }

  /** Horner's rule, with the highest power first. */
  static Value polynomial(Value x, double[] coefficients) {
    return x.context()
        .fold(
            x.constant(coefficients[0]),
            1,
            coefficients.length,
            (sum, i) -> sum.times(x).plus(coefficients[i.intValue()]));
  }

  /** The numbers from 0 up to, and without, {@code count}. */
  static Value iota(OpContext context, long count, DType dtype) {
    return Constants.iota(context, 0, count).cast(dtype);
  }

  /** The largest finite value of a real float. */
  static double largest(DType dtype) {
    return switch (dtype) {
      case FLOAT64 -> Double.MAX_VALUE;
      case FLOAT32 -> Float.MAX_VALUE;
      case BFLOAT16 -> 0x1.FEp127;
      case FLOAT16 -> 65504;
      case FLOAT8_E5M2 -> 57344;
      default -> 448;
    };
  }

  static void requireRank(Value x, int least, int most, String name) {
    if (x.rank() < least || x.rank() > most) {
      throw invalid(
          name
              + " must have rank "
              + least
              + (most == least ? "" : most == TensorType.MAX_RANK ? " or more" : " to " + most)
              + ", not "
              + x.type());
    }
  }

  static void requireSameShape(Value a, Value b) {
    if (!a.type().hasShapeOf(b.type())) {
      throw invalid(a.type() + " and " + b.type() + " differ in shape");
    }
  }

  static long atLeast(long least, long value, String name) {
    if (value < least) {
      throw invalid(name + " is " + value + ", but must be at least " + least);
    }
    return value;
  }

  /** Checks weights for some ascending axes of x, and shapes them to broadcast along those. */
  static Value alongAxes(Value weights, Value x, int[] axes, String name) {
    long[] wanted = Arrays.stream(axes).mapToLong(x::dim).toArray();
    if (!Arrays.equals(weights.dims(), wanted)) {
      throw invalid(
          name
              + " is "
              + weights.type()
              + ", but its axes of "
              + x.type()
              + " have the shape "
              + Arrays.toString(wanted));
    }
    int first = Arrays.stream(axes).min().orElse(x.rank());
    long[] dims = Shapes.withRank(new long[0], x.rank() - first);
    for (int axis : axes) {
      dims[axis - first] = x.dim(axis);
    }
    int[] ascending =
        IntStream.range(0, axes.length)
            .boxed()
            .sorted(Comparator.comparingInt(i -> axes[i]))
            .mapToInt(i -> i)
            .toArray();
    return weights.transpose(ascending).reshape(dims);
  }
}
