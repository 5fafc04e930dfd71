package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.host.Elements;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.math.BigInteger;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Draws from the uniform and normal distributions. */
@Ops(Family.RANDOM)
public final class Distributions {

  private Distributions() {}

  /**
   * Draws floats uniformly from minval up to, but not including, maxval.
   *
   * <p>The values are JAX's, apart from rounding when the width is not a power of two, and rounding
   * never reaches maxval. An empty range gives minval. Gradients flow to tensor bounds.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param shape the shape of the result
   * @param dtype float16, bfloat16, float32 or float64; null, the default, means float32
   * @param minval the lower bound, a real literal or tensor that broadcasts to the shape; 0 by
   *     default
   * @param maxval the excluded upper bound, which broadcasts likewise; 1 by default
   * @return a tensor of that shape and dtype, on the key's device
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, dtype is
   *     not one of those floats, or a bound is not real or does not broadcast to the shape
   */
  @Op
  public static Value uniform(
      Value key,
      @Dims @Keras(byDefault = "Shape.scalar()") long[] shape,
      @Default("null") @Nullable DType dtype,
      @Default("0") Input minval,
      @Default("1") Input maxval) {
    Operands ends = Operands.of(minval, maxval);
    DType target = Objects.requireNonNullElse(dtype, DType.FLOAT32);
    Value[] range = fitted(ends, TensorType.of(RandomKeys.floating(target), shape));
    Value low = range[0];
    Value high = range[1];
    Value fraction = RandomKeys.fraction(key, shape, target);
    Value drawn;
    if (literal(ends, 1) - literal(ends, 0) < Formulas.largest(target) / 2) {
      drawn = scaled(fraction, low, high);
    } else {
      // Half of the range has a finite width.
      Value factor = low.constant(0.5).unless(high.minus(low).isFinite(), 1);
      drawn = scaled(fraction, low.times(factor), high.times(factor)).dividedBy(factor);
    }
    // Rounding may have reached the end. The gradient is that of the end.
    Value below = high.minus(high.detached()).plus(nextDown(high.detached()));
    drawn = below.isLess(drawn).select(below, drawn);
    return drawn.isLess(low).select(low, drawn);
  }

  private static Value scaled(Value fraction, Value low, Value high) {
    return fraction.times(high.minus(low)).plus(low);
  }

  /** NaN for a tensor. */
  static double literal(Operands operands, int index) {
    return operands.get(index) instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  /**
   * Draws integers uniformly from minval up to, but not including, maxval.
   *
   * <p>The values are those of {@code jax.random.randint}. An empty range gives minval. A tensor
   * bound is clipped to the range of the dtype.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param shape the shape of the result
   * @param minval the lowest value, an integer literal or tensor that broadcasts to the shape
   * @param maxval one more than the highest value, which broadcasts likewise
   * @param dtype an integer dtype; null, the default, means int32
   * @return a tensor of that shape and dtype, on the key's device
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, dtype or a
   *     bound is not an integer, a literal bound is out of range for the dtype, or a bound does not
   *     broadcast to the shape
   */
  @Op
  public static Value randint(
      Value key,
      @Dims long[] shape,
      Input minval,
      Input maxval,
      @Default("null") @Nullable DType dtype) {
    Operands ends = Operands.of(minval, maxval);
    DType target = Objects.requireNonNullElse(dtype, DType.INT32);
    Checks.integer(target, "dtype");
    Shapes.requireBroadcastsTo(ends.shape(), TensorType.of(target, shape));
    // JAX draws narrow integers as int32, which spares them the bias of so few bits.
    DType drawn = target.itemSize() < Integer.BYTES ? DType.INT32 : target;
    DType word = RandomKeys.unsigned(drawn);
    Value low = end(ends, 0, target, BigInteger.ZERO).cast(drawn);
    Value last = end(ends, 1, target, BigInteger.ONE).cast(drawn).maximum(low);
    // The whole range of the dtype has a span that wraps to 0.
    Value span = last.minus(low).cast(word).plus(1);
    Value keys = RandomKeys.split(key, 2);
    Value higher = RandomKeys.bits(RandomKeys.row(keys, 0), shape, word);
    Value lower = RandomKeys.bits(RandomKeys.row(keys, 1), shape, word);
    Value root = span.constant(1L << (4 * word.itemSize())).mod(span);
    Value offset =
        higher.mod(span).times(root.times(root).mod(span)).plus(lower.mod(span)).mod(span);
    return low.plus(span.isEqual(0).select(lower, offset).cast(drawn)).cast(target);
  }

  /** One end, less 0 or 1. A literal must then fit the dtype; a tensor is clipped to it. */
  private static Value end(Operands ends, int which, DType dtype, BigInteger less) {
    String name = which == 0 ? "minval" : "maxval";
    if (!(ends.get(which) instanceof Value tensor)) {
      Object literal = ends.get(which);
      Checks.integer(Literals.javaType(literal), name);
      BigInteger whole = Literals.truncated((Number) literal);
      if (whole.compareTo(Literals.lowest(dtype)) < 0
          || whole.subtract(less).compareTo(Literals.highest(dtype)) > 0) {
        throw invalid(name + " " + literal + " is out of range for " + dtype);
      }
      return Constants.scalar(
          ends.context(), dtype, whole.subtract(less).max(Literals.lowest(dtype)));
    }
    DType own = Checks.integer(tensor.dtype(), name);
    Value least = tensor.constant(Literals.lowest(own).max(Literals.lowest(dtype)).add(less));
    Value most = tensor.constant(Literals.highest(own).min(Literals.highest(dtype).add(less)));
    return tensor.maximum(least).minimum(most).minus(tensor.constant(less)).cast(dtype);
  }

  /**
   * Draws floats from the standard normal distribution, with mean 0 and standard deviation 1.
   *
   * <p>In float32 and float64 the values are JAX's, apart from rounding. 16-bit floats are drawn in
   * float32 and rounded, so that they keep their tails.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param shape the shape of the result
   * @param dtype float16, bfloat16, float32 or float64; null, the default, means float32
   * @return a tensor of that shape and dtype, on the key's device
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, a
   *     dimension is negative, or dtype is not one of those floats
   */
  @Op
  public static Value normal(
      Value key,
      @Dims @Keras(byDefault = "Shape.scalar()") long[] shape,
      @Default("null") @Nullable DType dtype) {
    DType target = Objects.requireNonNullElse(dtype, DType.FLOAT32);
    Value fraction = RandomKeys.fineFraction(key, shape, RandomKeys.floating(target));
    return gaussian(scaled(fraction, belowOne(fraction).negative(), fraction.constant(1)))
        .cast(target);
  }

  private static Value belowOne(Value like) {
    return like.constant(Elements.nextTowardsZero(1, like.dtype()));
  }

  private static Value gaussian(Value uniform) {
    return InverseErf.of(uniform).times(Math.sqrt(2));
  }

  /**
   * Draws floats from the standard normal distribution, restricted to lie strictly between two
   * bounds.
   *
   * <p>The bounds may be far out in a tail, and equal bounds give that value. The result is not
   * rescaled, so its variance is below 1. Keras's {@code truncated_normal} corresponds to bounds of
   * -2 and 2.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param lower the lower bound, a real literal or tensor that broadcasts to the shape
   * @param upper the upper bound, which broadcasts likewise
   * @param shape the shape of the result; if the bounds are {@code Operand}s, null means the one
   *     that they broadcast to
   * @param dtype float16, bfloat16, float32 or float64; null, the default, means float32
   * @return a tensor of that shape and dtype, on the key's device
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, lower is
   *     above upper, dtype is not one of those floats, or a bound is not real or does not broadcast
   *     to the shape
   */
  @Op
  public static Value truncatedNormal(
      Value key,
      Input lower,
      Input upper,
      @Dims @Default("null") long @Nullable [] shape,
      @Default("null") @Nullable DType dtype) {
    // The quantile of JAX's fraction between the ends.
    Operands ends = Operands.of(lower, upper);
    DType target = Objects.requireNonNullElse(dtype, DType.FLOAT32);
    long[] dims = shape != null ? shape : ends.shape().dims();
    Value[] range = fitted(ends, TensorType.of(RandomKeys.floating(target), dims));
    boolean literals = ends.get(0) instanceof Number && ends.get(1) instanceof Number;
    String disorder = "lower must not be above upper";
    if (!literals) {
      Guards.throwIfAny(range[1].isLess(range[0]), disorder);
    } else if (literal(ends, 1) < literal(ends, 0)) {
      throw invalid(disorder);
    }
    Value fraction = RandomKeys.fineFraction(key, dims, target);
    Value low = Formulas.working(range[0]);
    Value high = Formulas.working(range[1]);
    Value drawn = nearTheCentre(fraction, low, high);
    Value above = low.isGreater(NormalTail.START);
    Value inTail = above.or(high.isLess(-NormalTail.START));
    if (literals
        ? Math.max(literal(ends, 0), -literal(ends, 1)) > NormalTail.START
        : !Batch.isNever(inTail)) {
      // The lower tail is the mirror image of the upper. A fraction of 0 stands for its whole step.
      Value share = fraction.maximum(fraction.constant(Promotion.epsilon(target) / 2));
      Value size =
          NormalTail.quantile(
              above.select(low, high.negative()).unless(inTail.not(), 3).cast(DType.FLOAT64),
              above.select(high, low.negative()).unless(inTail.not(), 4).cast(DType.FLOAT64),
              above.select(fraction.negative().plus(1), share).cast(DType.FLOAT64));
      drawn = inTail.select(above.select(size, size.negative()).cast(drawn.dtype()), drawn);
    }
    return drawn
        .cast(target)
        .maximum(nextUp(range[0].detached()))
        .minimum(nextDown(range[1].detached()).maximum(range[0].detached()));
  }

  /** It stays off -1 and 1, whose inverse would be infinite, and so come out as an end. */
  private static Value nearTheCentre(Value fraction, Value low, Value high) {
    UnaryOperator<Value> erf = end -> SpecialFunctions.erf(end.dividedBy(Math.sqrt(2)));
    Value most = belowOne(fraction);
    return gaussian(
        scaled(fraction, erf.apply(low), erf.apply(high)).minimum(most).maximum(most.negative()));
  }

  private static Value nextDown(Value x) {
    return nextUp(x.negative()).negative();
  }

  /** The next float. Above 0 that is the smallest normal one, which no backend flushes. */
  private static Value nextUp(Value x) {
    Value bits = x.view(RandomKeys.unsigned(x.dtype()), x.dims());
    Value next =
        x.isLess(0).select(bits.minus(bits.constant(1)), bits.plus(1)).view(x.dtype(), x.dims());
    return x.isEqual(0).select(smallestNormal(x), next);
  }

  static Value smallestNormal(Value like) {
    return like.constant(
        like.dtype() == DType.FLOAT64
            ? Double.MIN_NORMAL
            : like.dtype() == DType.FLOAT16 ? 0x1p-14 : Float.MIN_NORMAL);
  }

  /** Real operands in the dtype of a result that they broadcast to. */
  static Value[] fitted(Operands operands, TensorType result) {
    Checks.real(operands.promoted());
    Shapes.requireBroadcastsTo(operands.shape(), operands.context().withinLimit(result));
    return operands.as(result.dtype());
  }
}
