package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.host.Elements;
import io.isomer.internal.host.JavaData;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rules of random numbers, which are those of jax.random on a partitionable Threefry. */
public final class RandomRules {
  private static final TensorType KEY = TensorType.of(DType.UINT32, 2);
  private static final long LARGEST_WORD = 0xffffffffL;

  /** Below this chance, a step of float32's fraction is more than a thousandth of it. */
  private static final double RARE = 0x1p-13;

  /** Beyond this, a float32 logit would round away the noise that is added to it. */
  private static final int LARGE_LOGIT = 256;

  private RandomRules() {}

  public static Value key(OpContext context, long seed) {
    return JavaData.of(context, List.of(seed >>> 32, seed & LARGEST_WORD), DType.UINT32).make();
  }

  public static Value split(Value key, long num) {
    key.context().withinLimit(TensorType.of(DType.UINT32, num, 2));
    return words(key, Constants.counting(key.context(), 0, num)).transposed();
  }

  public static Value foldIn(Value key, long data) {
    if (data < 0 || data > LARGEST_WORD) {
      throw invalid("data is " + data + ", but must be from 0 to 2^32 - 1");
    }
    return words(key, Constants.counting(key.context(), data, 1)).flatten();
  }

  public static Value foldIn(Value key, Value data) {
    Checks.integer(data.dtype(), "data");
    if (data.rank() != 0) {
      throw invalid("data is " + data.type() + ", but must be a scalar");
    }
    return words(key, data.cast(DType.UINT32).cast(DType.INT64).flatten()).flatten();
  }

  /** The two words of each counter, as the rows of a matrix. */
  private static Value words(Value key, Value counters) {
    if (!key.type().equals(KEY)) {
      throw invalid(
          "the key is "
              + key.type()
              + ", but must be "
              + KEY
              + ", as random.key and a row of random.split are");
    }
    return key.context()
        .run(
            OpCode.THREEFRY,
            TensorType.of(DType.UINT32, 2, counters.size()),
            OpContext.NONE,
            key,
            counters);
  }

  public static Value bits(Value key, long[] dims, DType dtype) {
    if (!dtype.isUnsignedInteger()) {
      throw invalid("dtype must be an unsigned integer, not " + dtype);
    }
    OpContext context = key.context();
    long size = context.withinLimit(TensorType.of(dtype, dims)).size();
    return context.nested(
        () -> {
          Value words = context.nested(() -> words(key, Constants.counting(context, 0, size)));
          if (dtype == DType.UINT64) {
            return words.flip(0).transposed().view(dtype, size, 1).reshape(dims);
          }
          return words.slice(0, 0, 1, 1).xor(words.slice(0, 1, 1, 1)).cast(dtype).reshape(dims);
        });
  }

  public static Value uniform(Value key, long[] dims, DType dtype, Operands ends) {
    Value[] range = fitted(ends, TensorType.of(floating(dtype), dims));
    Value low = range[0];
    Value high = range[1];
    Value fraction = fraction(key, dims, dtype);
    Value drawn;
    if (literal(ends, 1) - literal(ends, 0) < Formulas.largest(dtype) / 2) {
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
  private static double literal(Operands operands, int index) {
    return operands.get(index) instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  /** Random bits as the fraction of a float from 1 to 2, less 1. */
  private static Value fraction(Value key, long[] dims, DType dtype) {
    DType drawn = dtype == DType.BFLOAT16 ? DType.UINT8 : unsigned(dtype);
    return key.context().nested(() -> fraction(bits(key, dims, drawn), dtype));
  }

  private static Value fraction(Value drawn, DType dtype) {
    long one = Literals.bits(1, dtype);
    Value bits = drawn.cast(unsigned(dtype));
    Value top =
        bits.binary(
            OpCode.RIGHT_SHIFT,
            bits.constant(8 * drawn.dtype().itemSize() - Long.numberOfTrailingZeros(one)));
    return top.or(bits.constant(one)).view(dtype, bits.dims()).plus(-1);
  }

  /**
   * As {@link #fraction}, but in float32 for a half, whose 7 or 10 bits cannot make a rare event.
   * Those bits come first, so it is JAX's number with more digits.
   */
  private static Value fineFraction(Value key, long[] dims, DType dtype) {
    return dtype.isHalf()
        ? key.context().nested(() -> fraction(fineBits(key, dims, dtype), DType.FLOAT32))
        : fraction(key, dims, dtype);
  }

  /** Random uint32s, rotated so that they start with the bits of this float's fraction. */
  private static Value fineBits(Value key, long[] dims, DType dtype) {
    Value bits = bits(key, dims, DType.UINT32);
    int width = dtype == DType.BFLOAT16 ? 8 : 16;
    return dtype.isHalf()
        ? bits.binary(OpCode.LEFT_SHIFT, bits.constant(32 - width))
            .or(bits.binary(OpCode.RIGHT_SHIFT, bits.constant(width)))
        : bits;
  }

  public static Value randint(Value key, long[] dims, Operands ends, DType dtype) {
    Checks.integer(dtype, "dtype");
    Shapes.requireBroadcastsTo(ends.shape(), TensorType.of(dtype, dims));
    // JAX draws narrow integers as int32, which spares them the bias of so few bits.
    DType drawn = dtype.itemSize() < Integer.BYTES ? DType.INT32 : dtype;
    DType word = unsigned(drawn);
    Value low = end(ends, 0, dtype, BigInteger.ZERO).cast(drawn);
    Value last = end(ends, 1, dtype, BigInteger.ONE).cast(drawn).maximum(low);
    // The whole range of the dtype has a span that wraps to 0.
    Value span = last.minus(low).cast(word).plus(1);
    Value keys = split(key, 2);
    Value higher = bits(row(keys, 0), dims, word);
    Value lower = bits(row(keys, 1), dims, word);
    Value root = span.constant(1L << (4 * word.itemSize())).mod(span);
    Value offset =
        higher.mod(span).times(root.times(root).mod(span)).plus(lower.mod(span)).mod(span);
    return low.plus(span.isEqual(0).select(lower, offset).cast(drawn)).cast(dtype);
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

  public static Value bernoulli(Value key, Operands p, long @Nullable [] shape) {
    DType dtype = p.get(0) instanceof Value tensor ? floating(tensor.dtype()) : DType.FLOAT32;
    long[] dims = shape != null ? shape : p.shape().dims();
    return trials(key, dims, fitted(p, TensorType.of(dtype, dims))[0], literal(p, 0));
  }

  /** JAX rounds a chance up to a step of its fraction. Where that matters, 32 bits are compared. */
  private static Value trials(Value key, long[] dims, Value chance, double literal) {
    if (chance.dtype() == DType.FLOAT64 || literal >= RARE) {
      return fraction(key, dims, chance.dtype()).isLess(chance);
    }
    Value p = chance.detached().cast(DType.FLOAT32);
    Value stepped = p.times(0x1p23).unary(OpCode.CEIL).times(0x1p9);
    Value count = p.isLess(RARE).select(p.times(0x1p32).unary(OpCode.ROUND), stepped);
    return fineBits(key, dims, chance.dtype()).cast(DType.INT64).isLess(count.cast(DType.INT64));
  }

  public static Value dropout(Value key, Value x, double rate, long @Nullable [] noiseShape) {
    if (!(rate >= 0 && rate < 1)) {
      throw invalid("rate is " + rate + ", but must be at least 0 and below 1");
    }
    long[] dims = noiseShape != null ? noiseShape : x.dims();
    Shapes.requireBroadcastsTo(
        TensorType.of(DType.BOOL, dims), TensorType.of(floating(x.dtype()), x.dims()));
    Value kept =
        trials(key, dims, Constants.scalar(key.context(), DType.FLOAT32, 1 - rate), 1 - rate);
    return MathRules.roundedOnce(x, wide -> wide.dividedBy(wide.constant(1 - rate)))
        .onlyWhere(kept);
  }

  public static Value permutation(Value key, long n) {
    Checks.indexable(n);
    OpContext context = key.context();
    context.withinLimit(TensorType.of(DType.INT32, n));
    int rounds =
        (int) Math.ceil(3 * Math.log((double) Math.max(1, n)) / Math.log((double) LARGEST_WORD));
    Value order = Constants.counting(context, 0, n).cast(DType.INT32);
    Value keys = split(key, 2);
    for (int round = 0; round < rounds; round++) {
      order = order.take(OrderRules.argsort(bits(row(keys, 1), order.dims(), DType.UINT32), 0), 0);
      keys = round + 1 < rounds ? split(row(keys, 0), 2) : keys;
    }
    return order;
  }

  public static Value permutation(Value key, Value x, int axis) {
    int at = Shapes.axis(axis, x.rank());
    return x.take(permutation(key, x.dim(at)), at);
  }

  public static Value normal(Value key, long[] dims, DType dtype) {
    Value fraction = fineFraction(key, dims, floating(dtype));
    return gaussian(scaled(fraction, belowOne(fraction).negative(), fraction.constant(1)))
        .cast(dtype);
  }

  private static Value belowOne(Value like) {
    return like.constant(Elements.nextTowardsZero(1, like.dtype()));
  }

  private static Value gaussian(Value uniform) {
    return InverseErf.of(uniform).times(Math.sqrt(2));
  }

  /** The quantile of JAX's fraction between the ends. */
  public static Value truncatedNormal(
      Value key, Operands ends, long @Nullable [] shape, DType dtype) {
    long[] dims = shape != null ? shape : ends.shape().dims();
    Value[] range = fitted(ends, TensorType.of(floating(dtype), dims));
    boolean literals = ends.get(0) instanceof Number && ends.get(1) instanceof Number;
    String disorder = "lower must not be above upper";
    if (!literals) {
      Guards.refuseAny(range[1].isLess(range[0]), disorder);
    } else if (literal(ends, 1) < literal(ends, 0)) {
      throw invalid(disorder);
    }
    Value fraction = fineFraction(key, dims, dtype);
    Value low = Formulas.working(range[0]);
    Value high = Formulas.working(range[1]);
    Value drawn = nearTheCentre(fraction, low, high);
    Value above = low.isGreater(NormalTail.START);
    Value inTail = above.or(high.isLess(-NormalTail.START));
    if (literals
        ? Math.max(literal(ends, 0), -literal(ends, 1)) > NormalTail.START
        : !Batch.isNever(inTail)) {
      // The lower tail is the mirror image of the upper. A fraction of 0 stands for its whole step.
      Value share = fraction.maximum(fraction.constant(Formulas.epsilon(dtype) / 2));
      Value size =
          NormalTail.quantile(
              above.select(low, high.negative()).unless(inTail.not(), 3).cast(DType.FLOAT64),
              above.select(high, low.negative()).unless(inTail.not(), 4).cast(DType.FLOAT64),
              above.select(fraction.negative().plus(1), share).cast(DType.FLOAT64));
      drawn = inTail.select(above.select(size, size.negative()).cast(drawn.dtype()), drawn);
    }
    return drawn
        .cast(dtype)
        .maximum(nextUp(range[0].detached()))
        .minimum(nextDown(range[1].detached()));
  }

  /** It stays off -1 and 1, whose inverse would be infinite, and so come out as an end. */
  private static Value nearTheCentre(Value fraction, Value low, Value high) {
    UnaryOperator<Value> erf = end -> MathRules.erf(end.dividedBy(Math.sqrt(2)));
    Value most = belowOne(fraction);
    return gaussian(
        scaled(fraction, erf.apply(low), erf.apply(high)).minimum(most).maximum(most.negative()));
  }

  private static Value nextDown(Value x) {
    return nextUp(x.negative()).negative();
  }

  /** The next float. Above 0 that is the smallest normal one, which no backend flushes. */
  private static Value nextUp(Value x) {
    Value bits = x.view(unsigned(x.dtype()), x.dims());
    Value next =
        x.isLess(0).select(bits.minus(bits.constant(1)), bits.plus(1)).view(x.dtype(), x.dims());
    return x.isEqual(0).select(smallestNormal(x), next);
  }

  public static Value categorical(Value key, Value logits, int axis, long @Nullable [] shape) {
    DType dtype = floating(logits.dtype());
    int at = Shapes.axis(axis, logits.rank());
    long[] batch = Shapes.splice(logits.dims(), at, 1);
    long[] dims = shape != null ? shape : batch;
    Shapes.requireBroadcastsTo(TensorType.of(dtype, batch), TensorType.of(dtype, dims));
    int classes = at + dims.length - batch.length;
    Value fraction = fineFraction(key, Shapes.splice(dims, classes, 0, logits.dim(at)), dtype);
    Value uniform = fraction.maximum(smallestNormal(fraction));
    Value scores = Formulas.working(logits.detached());
    if (scores.size() > 0) {
      Value top = ReductionRules.max(scores, new int[] {at}, true);
      scores = scores.minus(top.onlyWhere(top.abs().isGreater(LARGE_LOGIT).and(top.isFinite())));
    }
    return OrderRules.argmax(scores.minus(uniform.log().negative().log()), classes, false);
  }

  private static Value smallestNormal(Value like) {
    return like.constant(
        like.dtype() == DType.FLOAT64
            ? Double.MIN_NORMAL
            : like.dtype() == DType.FLOAT16 ? 0x1p-14 : Float.MIN_NORMAL);
  }

  private static Value row(Value keys, int index) {
    return keys.slice(0, index, 1, 1).flatten();
  }

  /** Real operands in the dtype of a result that they broadcast to. */
  private static Value[] fitted(Operands operands, TensorType result) {
    Checks.real(operands.promoted());
    Shapes.requireBroadcastsTo(operands.shape(), operands.context().withinLimit(result));
    return operands.as(result.dtype());
  }

  private static DType floating(DType dtype) {
    if (!dtype.isFloat() || dtype.isFloat8()) {
      throw invalid("needs float16, bfloat16, float32 or float64, not " + dtype);
    }
    return dtype;
  }

  private static DType unsigned(DType dtype) {
    return dtype.itemSize() == 8
        ? DType.UINT64
        : dtype.itemSize() == 4 ? DType.UINT32 : DType.UINT16;
  }
}
