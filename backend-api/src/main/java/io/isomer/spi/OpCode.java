package io.isomer.spi;

/**
 * What an {@link Engine} can be asked to do. The specification gives the values.
 *
 * <p>An engine writes the {@linkplain #isPrimitive() primitives}. Those that move data are needed
 * for every dtype; those that compute, for the integers, float32 and float64 as each one says.
 * Bool, float16, bfloat16 and complex arithmetic is offered too, and is composed from the rest if
 * the engine declines. So is every other code, and every code added later.
 *
 * <p>Element-wise inputs have one dtype, and broadcast to the result's shape as in NumPy.
 */
public enum OpCode {
  /** The same elements under the result's shape, without a copy. */
  RESHAPE(true),
  /** The same bytes as the result's type, without a copy. The result is never bool. */
  VIEW(true),
  /** Converts between two different dtypes. Complex ones may be declined. */
  CAST(true),
  /** Repeats an {@link Attributes.Element}; no inputs. The result may be empty. */
  FILL(true),
  /**
   * An {@link Attributes.IntegerRange} as int64 or an {@link Attributes.FloatRange} as float64; no
   * inputs. Any other result dtype is a cast of that, and may be declined.
   */
  RANGE(true),
  /** Permutes by {@link Attributes.Axes}. */
  TRANSPOSE(true),
  /** Repeats the input to the result's shape. */
  BROADCAST(true),
  /** Joins two or more inputs along an {@link Attributes.Axis}. */
  CONCATENATE(true),
  /** Copies the places that {@link Attributes.Strided} names. */
  SLICE(true),
  /**
   * Picks along an {@link Attributes.Axis} by the second input: int32 or int64 indices, perhaps
   * negative, which the engine checks.
   */
  TAKE(true),
  /** As {@link #TAKE}, with indices of the result's shape, which is the input's on other axes. */
  TAKE_ALONG_AXIS(true),
  /** Takes the second input where the first, a bool, is true, and the third elsewhere. */
  WHERE(true),

  /** The negation, of integers and floats. */
  NEGATIVE(true),
  /** The absolute value, of signed integers and floats. */
  ABS(true),
  /** Rounds floats down. */
  FLOOR(true),
  /** Rounds floats to whole numbers, ties to even. */
  ROUND(true),
  /** The square root of floats. */
  SQRT(true),
  /** The exponential of floats. */
  EXP(true),
  /** The exponential of floats, less one. */
  EXPM1(true),
  /** The logarithm of floats. */
  LOG(true),
  /** The logarithm of one plus floats. */
  LOG1P(true),
  /** The sine of floats. */
  SIN(true),
  /** The cosine of floats. */
  COS(true),
  /** The hyperbolic tangent of floats. */
  TANH(true),
  /** The error function of floats. */
  ERF(true),

  /** Adds integers or floats. */
  ADD(true),
  /** Subtracts integers or floats. */
  SUBTRACT(true),
  /** Multiplies integers or floats. */
  MULTIPLY(true),
  /** Divides floats. */
  DIVIDE(true),
  /** Divides integers or floats, rounding down; an integer by zero gives 0. */
  FLOOR_DIVIDE(true),
  /** The remainder of {@link #FLOOR_DIVIDE}; an integer by zero gives 0. */
  MOD(true),
  /** The power of integers or floats. The engine checks for a negative integer exponent. */
  POWER(true),
  /** The angle of the float64 point (second input, first input). */
  ATAN2(true),
  /** The larger of integers or floats; NaN wins. */
  MAXIMUM(true),
  /** The smaller of integers or floats; NaN wins. */
  MINIMUM(true),
  /** Compares integers, floats or strings, giving bool. */
  EQUAL(true),
  /** Compares integers or floats, giving bool. */
  LESS(true),
  /** Compares integers or floats, giving bool. */
  LESS_EQUAL(true),
  /** The bitwise and of integers. */
  AND(true),
  /** The bitwise or of integers. */
  OR(true),
  /** The bitwise exclusive or of integers. */
  XOR(true),
  /** Shifts integers left; a count outside the width gives 0. */
  LEFT_SHIFT(true),
  /** Shifts integers right; a count outside the width leaves only the sign. */
  RIGHT_SHIFT(true),

  /** Sums integers or floats over {@link Attributes.Axes}, which the result drops or keeps as 1. */
  SUM(true),
  /** The product, laid out as {@link #SUM}. */
  PROD(true),
  /** The largest value, laid out as {@link #SUM}; NaN wins. */
  MAX(true),
  /** The smallest value, laid out as {@link #SUM}; NaN wins. */
  MIN(true),
  /**
   * The int32 index of the first largest value along an {@link Attributes.Axis}, which is dropped.
   */
  ARGMAX(true),
  /** As {@link #ARGMAX}, for the smallest. NaN wins in both. */
  ARGMIN(true),
  /** The running sum of integers or floats along an {@link Attributes.Axis}. */
  CUMSUM(true),
  /** The int32 indices that sort the last axis, stably, with NaN last. */
  ARGSORT(true),
  /** Multiplies integer or float matrices of rank 2 or more, whose leading axes broadcast. */
  MATMUL(true),

  /** Copies the input, which is on another device, to this one. */
  TRANSFER(false),
  /** Surrounds the first input, placed by {@link Attributes.Offsets}, with the second, a scalar. */
  PAD(false),
  /** Repeats the input along each axis up to the result's shape, which has the same rank. */
  TILE(false),
  /** The real part of complex numbers. */
  REAL(false),
  /** The imaginary part of complex numbers. */
  IMAG(false),
  /** Complex numbers from float32 or float64 parts. */
  COMPLEX(false),
  /** Rounds floats up. */
  CEIL(false),
  /** The sign of integers or floats; NaN stays. */
  SIGN(false),
  /** One over the square root of floats. */
  RSQRT(false),
  /** The logistic function of floats. */
  SIGMOID(false),
  /** The larger of the input and 0; NaN stays. */
  RELU(false),
  /** The negation of {@link #EQUAL}. */
  NOT_EQUAL(false),
  /** Flips the bits of integers, or negates bools. */
  NOT(false),
  /** Whether floats are NaN. */
  IS_NAN(false),
  /** Whether floats are infinite. */
  IS_INF(false),
  /** Whether floats are finite. */
  IS_FINITE(false),
  /** The mean of floats, laid out as {@link #SUM}. */
  MEAN(false),
  /** The int32 indices of the largest values of the last axis, descending, NaN first, stable. */
  TOP_K(false),
  /** The softmax of floats over {@link Attributes.Axes}. */
  SOFTMAX(false),
  /** The logarithm of {@link #SOFTMAX}. */
  LOG_SOFTMAX(false),
  /**
   * Convolves channels-last inputs with a kernel, perhaps grouped, by an {@link Attributes.Window}.
   */
  CONV(false),
  /** The largest value in each {@link Attributes.Window} of channels-last inputs; NaN wins. */
  MAX_POOL(false),
  /** The mean of the places inside the input, for each {@link Attributes.Window}. */
  AVERAGE_POOL(false),
  /** One less the error function of floats, with all its digits where that is small. */
  ERFC(false);

  private final boolean primitive;

  OpCode(boolean primitive) {
    this.primitive = primitive;
  }

  /** Whether a complete engine must write it. The set never grows. */
  public boolean isPrimitive() {
    return primitive;
  }
}
