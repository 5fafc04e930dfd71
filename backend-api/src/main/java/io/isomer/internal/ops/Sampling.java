package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.roundedOnce;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;

/** Random choices: masks, permutations and categories. */
@Ops(Family.RANDOM)
public final class Sampling {
  /** Below this chance, a step of float32's fraction is more than a thousandth of it. */
  private static final double RARE = 0x1p-13;

  /** Beyond this, a float32 logit would round away the noise that is added to it. */
  private static final int LARGE_LOGIT = 256;

  private Sampling() {}

  /**
   * Draws bools, each of which is true with probability p.
   *
   * <p>The values are JAX's, except that very small probabilities and 16-bit floats are sampled
   * with more bits. A p of 0 or less is never true, and one of 1 or more always is.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param p the probability, a literal or a float tensor that broadcasts to the shape
   * @param shape the shape of the result; if p is an {@code Operand}, null means its shape
   * @return a bool tensor of that shape, on the key's device
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, p does not
   *     broadcast to the shape, or a tensor p is not a float of 16 bits or more
   */
  @Op
  public static Value bernoulli(
      Value key,
      @Keras(byDefault = "0.5") Input p,
      @Dims @Default("null") long @Nullable [] shape) {
    Operands chance = Operands.of(p);
    DType dtype =
        chance.get(0) instanceof Value tensor ? RandomKeys.floating(tensor.dtype()) : DType.FLOAT32;
    long[] dims = shape != null ? shape : chance.shape().dims();
    return trials(
        key,
        dims,
        Distributions.fitted(chance, TensorType.of(dtype, dims))[0],
        Distributions.literal(chance, 0));
  }

  /** JAX rounds a chance up to a step of its fraction. Where that matters, 32 bits are compared. */
  private static Value trials(Value key, long[] dims, Value chance, double literal) {
    if (chance.dtype() == DType.FLOAT64 || literal >= RARE) {
      return RandomKeys.fraction(key, dims, chance.dtype()).isLess(chance);
    }
    Value p = chance.detached().cast(DType.FLOAT32);
    Value stepped = p.times(0x1p23).unary(OpCode.CEIL).times(0x1p9);
    Value count = p.isLess(RARE).select(p.times(0x1p32).unary(OpCode.ROUND), stepped);
    return RandomKeys.fineBits(key, dims, chance.dtype())
        .cast(DType.INT64)
        .isLess(count.cast(DType.INT64));
  }

  /**
   * Sets each element to zero with probability rate, and divides the others by {@code 1 - rate} to
   * keep the expected value.
   *
   * <p>The kept elements are those of {@code bernoulli(key, 1 - rate, noiseShape)}. There is no
   * training flag: for inference, skip the call or pass a rate of 0.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param x a float tensor of any shape
   * @param rate the probability of dropping an element, at least 0 and below 1
   * @param noiseShape the shape of the mask, which broadcasts to x's, so that an axis of length 1
   *     shares one draw; null, the default, means x's shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, rate is
   *     out of range, noiseShape does not broadcast to x's shape, or x is not a float of 16 bits or
   *     more
   */
  @Op
  public static Value dropout(
      Value key, Value x, double rate, @Dims @Default("null") long @Nullable [] noiseShape) {
    if (!(rate >= 0 && rate < 1)) {
      throw invalid("rate is " + rate + ", but must be at least 0 and below 1");
    }
    long[] dims = noiseShape != null ? noiseShape : x.dims();
    Shapes.requireBroadcastsTo(
        TensorType.of(DType.BOOL, dims), TensorType.of(RandomKeys.floating(x.dtype()), x.dims()));
    Value kept =
        trials(key, dims, Constants.scalar(key.context(), DType.FLOAT32, 1 - rate), 1 - rate);
    return roundedOnce(x, wide -> wide.dividedBy(wide.constant(1 - rate))).onlyWhere(kept);
  }

  /**
   * Draws a random order of the integers from 0 to n - 1, as PyTorch's {@code randperm} does.
   *
   * <p>The order is that of {@code jax.random.permutation}.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param n the number of integers
   * @return an int32 vector of length n, on the key's device
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, or n is
   *     negative or above 2<sup>31</sup> - 1
   */
  @Op(keras = "axis=0|-1")
  public static Value permutation(Value key, @Keras("x") long n) {
    Checks.indexable(n);
    OpContext context = key.context();
    context.withinLimit(TensorType.of(DType.INT32, n));
    int rounds =
        (int)
            Math.ceil(
                3 * Math.log((double) Math.max(1, n)) / Math.log((double) RandomKeys.LARGEST_WORD));
    Value order = Constants.iota(context, 0, n).cast(DType.INT32);
    Value keys = RandomKeys.split(key, 2);
    for (int round = 0; round < rounds; round++) {
      order =
          order.take(
              Sorting.argsort(
                  RandomKeys.bits(RandomKeys.row(keys, 1), order.dims(), DType.UINT32), 0),
              0);
      keys = round + 1 < rounds ? RandomKeys.split(RandomKeys.row(keys, 0), 2) : keys;
    }
    return order;
  }

  /**
   * Shuffles the slices of a tensor along an axis.
   *
   * <p>Each slice moves whole. The same key shuffles axes of the same length in the same way, which
   * keeps features and labels aligned.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param x a tensor of any dtype and of rank 1 or more
   * @param axis the axis to shuffle, where a negative one counts from the end; 0 by default
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, or the
   *     axis is out of range
   */
  @Op
  public static Value permutation(Value key, Value x, @Default("0") int axis) {
    int at = Shapes.axis(axis, x.rank());
    return x.take(permutation(key, x.dim(at)), at);
  }

  /**
   * Draws class indices with the probabilities {@code softmax(logits)}.
   *
   * <p>A logit of -inf masks its class. For several draws from each row, put their number in front
   * of the shape.
   *
   * <pre>{@code
   * k.random().categorical(k.random().key(0), k.zeros(8, 100), -1, Shape.of(5, 8)); // shape [5, 8]
   * }</pre>
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param logits unnormalised log-probabilities, as floats, usually of shape {@code [batch,
   *     classes]}
   * @param axis the axis of the classes, where a negative one counts from the end; -1 by default
   * @param shape the shape of the result, which the other axes of logits broadcast to; null, the
   *     default, means theirs
   * @return an int32 tensor of that shape
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, the axis
   *     is out of range or empty, the other axes do not broadcast to the shape, a logit is NaN, or
   *     logits is not a float of 16 bits or more
   */
  @Op
  public static Value categorical(
      Value key,
      Value logits,
      @Default("-1") int axis,
      @Dims @Default("null") long @Nullable [] shape) {
    DType dtype = RandomKeys.floating(logits.dtype());
    int at = Shapes.axis(axis, logits.rank());
    long[] batch = Shapes.splice(logits.dims(), at, 1);
    long[] dims = shape != null ? shape : batch;
    Shapes.requireBroadcastsTo(TensorType.of(dtype, batch), TensorType.of(dtype, dims));
    int classes = at + dims.length - batch.length;
    Value fraction =
        RandomKeys.fineFraction(key, Shapes.splice(dims, classes, 0, logits.dim(at)), dtype);
    Value uniform = fraction.maximum(Distributions.smallestNormal(fraction));
    Value scores = Formulas.working(logits.detached());
    if (scores.size() > 0) {
      Value top = Reductions.amax(scores, new int[] {at}, true);
      Guards.throwIfAny(top.isNaN(), "a logit is NaN");
      scores = scores.minus(top.onlyWhere(top.abs().isGreater(LARGE_LOGIT).and(top.isFinite())));
    }
    return Sorting.argmax(scores.minus(uniform.log().negative().log()), classes, false);
  }
}
