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

  @Op
  public static Value bernoulli(
      Value key, Input p, @Dims @Default("null") long @Nullable [] shape) {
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

  @Op
  public static Value permutation(Value key, long n) {
    Checks.indexable(n);
    OpContext context = key.context();
    context.withinLimit(TensorType.of(DType.INT32, n));
    int rounds =
        (int)
            Math.ceil(
                3 * Math.log((double) Math.max(1, n)) / Math.log((double) RandomKeys.LARGEST_WORD));
    Value order = Constants.counting(context, 0, n).cast(DType.INT32);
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

  @Op
  public static Value permutation(Value key, Value x, @Default("0") int axis) {
    int at = Shapes.axis(axis, x.rank());
    return x.take(permutation(key, x.dim(at)), at);
  }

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
      scores = scores.minus(top.onlyWhere(top.abs().isGreater(LARGE_LOGIT).and(top.isFinite())));
    }
    return Sorting.argmax(scores.minus(uniform.log().negative().log()), classes, false);
  }
}
