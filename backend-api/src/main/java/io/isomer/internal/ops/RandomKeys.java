package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.host.JavaData;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keys and random bits, which are those of jax.random on a partitionable Threefry. */
@Ops(Family.RANDOM)
public final class RandomKeys {
  private static final TensorType KEY = TensorType.of(DType.UINT32, 2);
  static final long LARGEST_WORD = 0xffffffffL;

  private RandomKeys() {}

  /**
   * Creates a random key from a seed, as {@code jax.random.PRNGKey} does.
   *
   * <p>There is no global random state: every random operation takes a key, and the same key gives
   * the same numbers on every backend. Use each key once, and derive new ones with {@code split} or
   * {@code foldIn}.
   *
   * <pre>{@code
   * Tensor keys = k.random().split(k.random().key(42));
   * k.random().normal(keys.get(0), Shape.of(3, 4)); // shape [3, 4]
   * }</pre>
   *
   * @param seed any number; all 64 bits count
   * @return a uint32 tensor of shape {@code [2]}
   * @throws IllegalStateException if the backend is closed
   */
  @Op
  public static Value key(OpContext context, long seed) {
    return JavaData.of(context, List.of(seed >>> 32, seed & LARGEST_WORD), DType.UINT32).make();
  }

  /**
   * Derives independent keys from a key, the same ones as {@code jax.random.split}.
   *
   * @param key a uint32 key of shape {@code [2]}, which should not be used again
   * @param num the number of keys; 2 by default
   * @return a uint32 tensor of shape {@code [num, 2]}, whose rows are the keys: {@code keys.get(i)}
   *     is one
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, or num is
   *     negative
   */
  @Op
  public static Value split(Value key, @Default("2") long num) {
    key.context().withinLimit(TensorType.of(DType.UINT32, num, 2));
    return words(key, Constants.iota(key.context(), 0, num)).transposed();
  }

  /**
   * Derives a new key from a key and an integer, such as the number of a training iteration.
   *
   * <p>It gives the same key as {@code jax.random.fold_in}. One key may be folded with many
   * different integers. In a compiled function, pass the integer as a tensor argument.
   *
   * @param key a uint32 key of shape {@code [2]}
   * @param data a number from 0 to 2<sup>32</sup> - 1, or an integer scalar tensor, of which the
   *     low 32 bits are used
   * @return a uint32 key of shape {@code [2]}
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, a number
   *     is out of that range, or a tensor is not an integer scalar
   */
  @Op
  public static Value foldIn(Value key, long data) {
    if (data < 0 || data > LARGEST_WORD) {
      throw invalid("data is " + data + ", but must be from 0 to 2^32 - 1");
    }
    return words(key, Constants.iota(key.context(), data, 1)).flatten();
  }

  /**
   * Derives a new key from a key and an integer, such as the number of a training iteration.
   *
   * <p>It gives the same key as {@code jax.random.fold_in}. One key may be folded with many
   * different integers. In a compiled function, pass the integer as a tensor argument.
   *
   * @param key a uint32 key of shape {@code [2]}
   * @param data a number from 0 to 2<sup>32</sup> - 1, or an integer scalar tensor, of which the
   *     low 32 bits are used
   * @return a uint32 key of shape {@code [2]}
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, a number
   *     is out of that range, or a tensor is not an integer scalar
   */
  @Op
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

  /**
   * Draws uniformly random bits as unsigned integers, the same ones as {@code jax.random.bits}.
   *
   * @param key a uint32 key of shape {@code [2]}, from {@code key}, {@code split} or {@code
   *     foldIn}; the same key always gives the same result
   * @param shape the shape of the result
   * @param dtype an unsigned integer dtype; null, the default, means uint32
   * @return a tensor of that shape and dtype, on the key's device
   * @throws IllegalArgumentException if key is not a uint32 tensor of shape {@code [2]}, a
   *     dimension is negative, or dtype is not an unsigned integer
   */
  @Op
  public static Value bits(
      Value key,
      @Dims @Keras(byDefault = "Shape.scalar()") long[] shape,
      @Default("null") @Nullable DType dtype) {
    DType target = Objects.requireNonNullElse(dtype, DType.UINT32);
    if (!target.isUnsignedInteger()) {
      throw invalid("dtype must be an unsigned integer, not " + target);
    }
    OpContext context = key.context();
    long size = context.withinLimit(TensorType.of(target, shape)).size();
    return context.nested(
        () -> {
          Value words = context.nested(() -> words(key, Constants.iota(context, 0, size)));
          if (target == DType.UINT64) {
            return words.flip(0).transposed().view(target, size, 1).reshape(shape);
          }
          return words.slice(0, 0, 1, 1).xor(words.slice(0, 1, 1, 1)).cast(target).reshape(shape);
        });
  }

  /** Random bits as the fraction of a float from 1 to 2, less 1. */
  static Value fraction(Value key, long[] dims, DType dtype) {
    DType drawn = dtype == DType.BFLOAT16 ? DType.UINT8 : unsigned(dtype);
    return key.context().nested(() -> fraction(bits(key, dims, drawn), dtype));
  }

  static Value fraction(Value drawn, DType dtype) {
    long one = Literals.bits(1, dtype);
    Value bits = drawn.cast(unsigned(dtype));
    Value top =
        bits.binary(
            OpCode.RIGHT_SHIFT,
            bits.constant(8 * drawn.dtype().itemSize() - Long.numberOfTrailingZeros(one)));
    return top.or(bits.constant(one)).view(dtype, bits.dims()).plus(-1);
  }

  /**
   * As {@link #fraction}, but in float32 for a 16-bit float, whose 7 or 10 bits cannot make a rare
   * event. Those bits come first, so it is JAX's number with more digits.
   */
  static Value fineFraction(Value key, long[] dims, DType dtype) {
    return dtype.isHalf()
        ? key.context().nested(() -> fraction(fineBits(key, dims, dtype), DType.FLOAT32))
        : fraction(key, dims, dtype);
  }

  /** Random uint32s, rotated so that they start with the bits of this float's fraction. */
  static Value fineBits(Value key, long[] dims, DType dtype) {
    Value bits = bits(key, dims, DType.UINT32);
    int width = dtype == DType.BFLOAT16 ? 8 : 16;
    return dtype.isHalf()
        ? bits.binary(OpCode.LEFT_SHIFT, bits.constant(32 - width))
            .or(bits.binary(OpCode.RIGHT_SHIFT, bits.constant(width)))
        : bits;
  }

  static Value row(Value keys, int index) {
    return keys.slice(0, index, 1, 1).flatten();
  }

  static DType floating(DType dtype) {
    if (!dtype.isFloat() || dtype.isFloat8()) {
      throw invalid("needs float16, bfloat16, float32 or float64, not " + dtype);
    }
    return dtype;
  }

  static DType unsigned(DType dtype) {
    return dtype.itemSize() == 8
        ? DType.UINT64
        : dtype.itemSize() == 4 ? DType.UINT32 : DType.UINT16;
  }
}
