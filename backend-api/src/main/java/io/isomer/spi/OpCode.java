package io.isomer.spi;

import java.util.EnumSet;
import java.util.Set;

/**
 * What an {@link Engine} can be asked to do. The specification gives the values.
 *
 * <p>An engine writes the {@linkplain #isPrimitive() primitives}. Those that move data are needed
 * for every dtype; those that compute, for the integers, float32 and float64 as each one says.
 * Bool, float16, bfloat16 and complex arithmetic is offered too, and is decomposed if the engine
 * declines. So is every other code, and every code added later.
 *
 * <p>Element-wise inputs have one dtype, and broadcast to the result's shape as in NumPy.
 */
public enum OpCode {
  /** The same elements under the result's shape, without a copy. */
  RESHAPE,
  /** The same bytes as the result's type, without a copy. The result is never bool. */
  VIEW,
  /** Converts between two different dtypes. Complex ones may be declined. */
  CAST,
  /** Repeats an {@link Attributes.Element}; no inputs. The result may be empty. */
  FILL,
  /**
   * An {@link Attributes.IntegerRange} as int64 or an {@link Attributes.FloatRange} as float64; no
   * inputs. Any other result dtype is a cast of that, and may be declined.
   */
  RANGE,
  /** Permutes by {@link Attributes.Axes}. */
  TRANSPOSE,
  /** Repeats the input to the result's shape. */
  BROADCAST,
  /** Joins two or more inputs along an {@link Attributes.Axis}. */
  CONCATENATE,
  /** Copies the elements that {@link Attributes.Strided} selects. */
  SLICE,
  /**
   * Picks along an {@link Attributes.Axis} by the second input: int32 or int64 indices, perhaps
   * negative, which the engine checks.
   */
  TAKE,
  /** As {@link #TAKE}, with indices of the result's shape, which is the input's on other axes. */
  TAKE_ALONG_AXIS,
  /** Takes the second input where the first, a bool, is true, and the third elsewhere. */
  WHERE,

  /** The negation, of integers and floats. */
  NEGATIVE,
  /** The absolute value, of signed integers and floats. */
  ABS,
  /** Rounds floats down. */
  FLOOR,
  /** Rounds floats to whole numbers, ties to even. */
  ROUND,
  /** The square root of floats. */
  SQRT,
  /** The exponential of floats. */
  EXP,
  /** Computes {@code exp(x) - 1} of floats. */
  EXPM1,
  /** The logarithm of floats. */
  LOG,
  /** The logarithm of one plus floats. */
  LOG1P,
  /** The sine of floats. */
  SIN,
  /** The cosine of floats. */
  COS,
  /** The hyperbolic tangent of floats. */
  TANH,
  /** The error function of floats. */
  ERF,

  /** Adds integers or floats. */
  ADD,
  /** Subtracts integers or floats. */
  SUBTRACT,
  /** Multiplies integers or floats. */
  MULTIPLY,
  /** Divides floats. */
  DIVIDE,
  /** Divides integers or floats, rounding down; an integer by zero gives 0. */
  FLOOR_DIVIDE,
  /** The remainder of {@link #FLOOR_DIVIDE}; an integer by zero gives 0. */
  MOD,
  /** The power of integers or floats. The engine checks for a negative integer exponent. */
  POWER,
  /** The angle of the float64 point (second input, first input). */
  ATAN2,
  /** The larger of integers or floats; NaN wins. */
  MAXIMUM,
  /** The smaller of integers or floats; NaN wins. */
  MINIMUM,
  /** Compares integers, floats or strings, giving bool. */
  EQUAL,
  /** Compares integers or floats, giving bool. */
  LESS,
  /** Compares integers or floats, giving bool. */
  LESS_EQUAL,
  /** The bitwise and of integers. */
  AND,
  /** The bitwise or of integers. */
  OR,
  /** The bitwise exclusive or of integers. */
  XOR,
  /** Shifts integers left; a count outside the width gives 0. */
  LEFT_SHIFT,
  /** Shifts integers right; a count outside the width leaves only the sign. */
  RIGHT_SHIFT,

  /** Sums integers or floats over {@link Attributes.Axes}, which the result drops or keeps as 1. */
  SUM,
  /** The product, laid out as {@link #SUM}. */
  PROD,
  /** The largest value, laid out as {@link #SUM}; NaN wins. */
  MAX,
  /** The smallest value, laid out as {@link #SUM}; NaN wins. */
  MIN,
  /**
   * The int32 index of the first largest value along an {@link Attributes.Axis}, which is dropped.
   */
  ARGMAX,
  /** As {@link #ARGMAX}, for the smallest. NaN wins in both. */
  ARGMIN,
  /** The cumulative sum of integers or floats along an {@link Attributes.Axis}. */
  CUMSUM,
  /** The int32 indices that sort the last axis, stably, with NaN last. */
  ARGSORT,
  /** Multiplies integer or float matrices of rank 2 or more, whose leading axes broadcast. */
  MATMUL,

  /** Copies the input, which is on another device, to this one. */
  TRANSFER,
  /** Surrounds the first input, placed by {@link Attributes.Offsets}, with the second, a scalar. */
  PAD,
  /** Repeats the input along each axis up to the result's shape, which has the same rank. */
  TILE,
  /** The real part of complex numbers. */
  REAL,
  /** The imaginary part of complex numbers. */
  IMAG,
  /** Complex numbers from float32 or float64 parts. */
  COMPLEX,
  /** Rounds floats up. */
  CEIL,
  /** The sign of integers or floats; NaN stays. */
  SIGN,
  /** One over the square root of floats. */
  RSQRT,
  /** The logistic function of floats. */
  SIGMOID,
  /** The larger of the input and 0; NaN stays. */
  RELU,
  /** The negation of {@link #EQUAL}. */
  NOT_EQUAL,
  /** Flips the bits of integers, or negates bools. */
  NOT,
  /** Whether floats are NaN. */
  IS_NAN,
  /** Whether floats are infinite. */
  IS_INF,
  /** Whether floats are finite. */
  IS_FINITE,
  /** The mean of floats, laid out as {@link #SUM}. */
  MEAN,
  /** The int32 indices of the largest values of the last axis, descending, NaN first, stable. */
  TOP_K,
  /** The softmax of floats over {@link Attributes.Axes}. */
  SOFTMAX,
  /** The logarithm of {@link #SOFTMAX}. */
  LOG_SOFTMAX,
  /**
   * Convolves channels-last inputs with a kernel, perhaps grouped, by an {@link Attributes.Window}.
   */
  CONV,
  /** The largest value in each {@link Attributes.Window} of channels-last inputs; NaN wins. */
  MAX_POOL,
  /** The mean of the elements that are not padding, for each {@link Attributes.Window}. */
  AVERAGE_POOL,
  /** Computes {@code 1 - erf(x)} of floats, accurately even where that is small. */
  ERFC,
  /**
   * Combines the rows of the first input, a matrix, into those rows of the result that the second
   * names: an int64 vector, with every index from 0 to the last row. The {@link
   * Attributes.Reduction} says how. A row that no index names is 0, which happens only in a sum.
   */
  SCATTER,
  /** The gradient of {@link #CONV}'s inputs, from the cotangent and the kernel. */
  CONV_INPUT_GRADIENT,
  /** The gradient of {@link #CONV}'s kernel, from the inputs and the cotangent. */
  CONV_KERNEL_GRADIENT,
  /**
   * The gradient of {@link #MAX_POOL}, from the inputs and the cotangent. All goes to the first
   * largest element of a window, or to its first NaN.
   */
  MAX_POOL_GRADIENT,
  /** The gradient of {@link #AVERAGE_POOL}, from the cotangent. */
  AVERAGE_POOL_GRADIENT,
  /**
   * Twenty rounds of Threefry-2x32 on a key of two uint32 and a vector of n int64 counters. The
   * result is uint32 of shape (2, n).
   */
  THREEFRY,
  /** As {@link #TAKE}, with indices that are known to be from 0 to the last, and need no check. */
  GATHER,
  /** As {@link #TAKE_ALONG_AXIS}, with the indices of {@link #GATHER}. */
  GATHER_ALONG_AXIS,
  /**
   * The first input, with a block replaced by the second. The third is an int64 vector: the block's
   * corner, known to leave it inside.
   */
  UPDATE,
  /**
   * As {@link #MATMUL}, with the last two axes exchanged in the inputs that {@link
   * Attributes.Transposed} names.
   */
  MATMUL_TRANSPOSED,
  /**
   * The factors of square matrices, with partial pivoting: L below its diagonal of ones and U in
   * one matrix, then for each of its rows the int32 index of the input row that it came from. Where
   * a pivot is 0, the factors may be all zeros.
   *
   * <p>This code and the next six take float32, float64 and the complex dtypes, with the matrices
   * in the last two axes. The inputs of factorizations are finite. An op with several results goes
   * to {@link Engine#executeAll}.
   */
  LU,
  /**
   * The lower factor of Hermitian matrices. One that is not positive definite gives NaN on its
   * diagonal.
   */
  CHOLESKY,
  /**
   * Solves the {@link Attributes.Triangle} of the first input for the second, which has the same
   * leading axes. No diagonal element is 0.
   */
  TRIANGULAR_SOLVE,
  /** Q, in the input's shape, and then a square R, of matrices that are not wide. */
  QR,
  /**
   * The descending singular values of matrices that are not wide; then, unless it has {@link
   * Attributes.ValuesOnly}, U in the input's shape, and V.
   */
  SVD,
  /** The ascending eigenvalues of Hermitian matrices, and then their eigenvectors as columns. */
  EIGH,
  /** The eigenvalues of complex matrices in any order, and then their eigenvectors as columns. */
  EIG,
  /**
   * The discrete Fourier transform of complex numbers over {@link Attributes.Axes}: the last one or
   * two.
   */
  FFT,
  /** The first half of the transform of real rows, with its middle: n / 2 + 1 complex numbers. */
  REAL_FFT,
  /**
   * The real rows whose {@link #REAL_FFT} is the input. Imaginary parts that must be 0 are ignored.
   */
  INVERSE_REAL_FFT,
  /**
   * Resizes channels-last images bilinearly, with pixels at their centres, and without
   * antialiasing.
   */
  RESIZE,
  /**
   * Returns its input, a bool scalar. The engine throws {@link InvalidValueException} if it is
   * false.
   */
  ASSERT,
  /** As {@link #MATMUL}, of int8 matrices, which it adds up in int32. */
  MATMUL_INT8,
  /** The exact GELU of floats: x times the standard normal distribution function of x. */
  GELU,
  /** The approximation of {@link #GELU} by tanh. */
  GELU_TANH,
  /**
   * Normalizes floats to mean 0 and variance 1, by an {@link Attributes.Normalization}. Any further
   * inputs are a scale and then an offset, which broadcast to the first.
   */
  LAYER_NORM,
  /** As {@link #LAYER_NORM}, but divides by the root mean square, and subtracts no mean. */
  RMS_NORM,
  /**
   * Scaled dot-product attention, by an {@link Attributes.Attention}. The first inputs are the
   * query, key and value, as {@code [batch, sequence, heads, headDim]}; the query's heads are a
   * multiple of the key's. Any further ones are a float bias and then a bool mask that is true
   * where a key is seen. Those have rank 4, and broadcast to {@code [batch, heads, queries, keys]}.
   */
  ATTENTION,
  /** The gradient of {@link #SOFTMAX}, from its result and the cotangent. */
  SOFTMAX_GRADIENT,
  /** The gradient of {@link #GELU}, from its input and the cotangent. */
  GELU_GRADIENT,
  /** The gradient of {@link #GELU_TANH}, from its input and the cotangent. */
  GELU_TANH_GRADIENT,
  /**
   * The gradient of {@link #LAYER_NORM}'s first input, from that, the cotangent and any scale. Its
   * second result is the normalized input, without scale or offset.
   */
  LAYER_NORM_GRADIENT,
  /** As {@link #LAYER_NORM_GRADIENT}, for {@link #RMS_NORM}. */
  RMS_NORM_GRADIENT,
  /**
   * The gradients of {@link #ATTENTION}'s query, key and value, from the cotangent and then all its
   * inputs.
   */
  ATTENTION_GRADIENT,
  /**
   * As {@link #MATMUL_TRANSPOSED}, of floats and an int8 matrix, which alone may be transposed. It
   * is cast, and multiplied by any third input: a vector with a scale for each column of the
   * result.
   */
  MATMUL_QUANTIZED;

  private static final Set<OpCode> MOVES =
      EnumSet.of(
          RESHAPE,
          VIEW,
          TRANSPOSE,
          BROADCAST,
          CONCATENATE,
          SLICE,
          TAKE,
          TAKE_ALONG_AXIS,
          WHERE,
          TRANSFER,
          PAD,
          TILE,
          GATHER,
          GATHER_ALONG_AXIS,
          UPDATE);

  /** Whether a complete engine must write it. The set never grows. */
  public boolean isPrimitive() {
    // The primitives are declared first.
    return compareTo(MATMUL) <= 0;
  }

  /** Whether it only moves elements, so that it keeps their bits and takes every dtype. */
  public boolean movesData() {
    return MOVES.contains(this);
  }
}
