package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The families of operations. Each is a public interface, whose Javadoc is that of its constant.
 */
enum Family {
  /**
   * The seven core operations, which move data in, reinterpret it and convert it, and the way in
   * for raw bytes. Part of {@link Backend}.
   */
  @Interface(name = "CoreOps")
  CORE,
  /**
   * Makes tensors from a description, as NumPy's array creation routines and windows do. Part of
   * {@link Backend}.
   *
   * <p>A null dtype means the default, which is float32 unless a method says otherwise.
   */
  @Interface(name = "CreationOps")
  CREATION,
  /**
   * Reshapes, transposes, joins, splits, repeats and pads: NumPy's array manipulation routines.
   * Part of {@link Backend}.
   *
   * <p>They take every dtype and keep every bit. A negative axis counts from the end; one out of
   * range throws.
   */
  @Interface(name = "ManipulationOps")
  MANIPULATION,
  /**
   * Reads and writes elements by index: takes, slices, scatters, segments and diagonals. Part of
   * {@link Backend}.
   *
   * <p>A negative axis or index counts from the end; one out of range throws.
   *
   * <p>In a scatter, the last axis of {@code indices} holds the first coordinates of a position,
   * and the remaining axes are written whole. So the values have, or broadcast to, the shape of the
   * other axes of the indices followed by those remaining axes.
   */
  @Interface(name = "IndexingOps")
  INDEXING,
  /**
   * Element-wise math: arithmetic, rounding, and exponential, trigonometric and special functions.
   * Part of {@link Backend}.
   *
   * <p>Operands broadcast and promote; a literal takes the tensor's dtype unless its kind (bool,
   * integer, float) is higher. Integers wrap. Float8 has no arithmetic: cast it first.
   *
   * <p>Where the result must be a float, integers and bools give float32, or float64 from 64 bits.
   * Angles are in radians. The specification states each error bound.
   */
  @Interface(name = "MathOps")
  MATH,
  /**
   * Comparisons, tests for NaN and infinity, and logical and bitwise operations. Part of {@link
   * Backend}.
   *
   * <p>A comparison takes any number as a literal. Against integers it is exact, so a uint8 is
   * greater than -1. Against floats it is first rounded to their dtype, so a float32 0.1 equals
   * {@code 0.1}; one past that dtype's range stays exact.
   *
   * <p>Logical operations read any non-zero number as true. Bitwise operations take integers and,
   * but for the shifts, bools.
   */
  @Interface(name = "LogicOps")
  LOGIC,
  /**
   * Reductions and statistics: sums, extremes, means, quantiles and histograms. Part of {@link
   * Backend}.
   *
   * <p>A null {@code axis} means every axis, and a negative one counts from the end. With {@code
   * keepdims} the reduced axes stay, as 1. Float16 and bfloat16 accumulate in float32. Where the
   * result must be a float, integers give float32, or float64 from 64 bits.
   *
   * <p>The methods whose names start with {@code nan} skip NaN. Where all elements are NaN, so is
   * the result, but for sums, products and indices.
   */
  @Interface(name = "StatisticsOps")
  STATISTICS,
  /**
   * Sorting, searching and sets. Part of {@link Backend}.
   *
   * <p>Indices and counts are int32, and ties go to the first. A null {@code axis} flattens the
   * tensor. The shapes of {@code nonzero} and, without a size, {@code unique} depend on values, so
   * they throw on a tensor that {@code compile} is tracing.
   */
  @Interface(name = "SortingOps")
  SORTING,
  /**
   * Products of vectors, matrices and tensors. Part of {@link Backend}.
   *
   * <p>Operands promote. Float16 and bfloat16 accumulate in float32.
   */
  @Interface(name = "ProductOps")
  PRODUCT,
  /**
   * Keras's {@code ops.nn}: activations, convolution, pooling, normalisation, attention and losses.
   * Part of {@link Backend}.
   *
   * <p>Float16 and bfloat16 are computed in float32 and rounded once. Where the result must be a
   * float, integers give float32, or float64 from 64 bits. Activations take real numbers, and NaN
   * stays NaN.
   *
   * <p>No loss takes a mean over the batch. Probabilities are kept 1e-7 away from 0 and 1; logits
   * are not clipped, and may be masked with -inf.
   */
  @Interface(name = "NetworkOps")
  NETWORK,
  /**
   * Linear algebra, on the matrices in the last two axes. Get it from {@link Backend#linalg()}. Do
   * not implement this interface: it grows.
   *
   * <p>It takes real and complex numbers. Where the result must be a float, integers give float32,
   * or float64 from 64 bits. A matrix that holds NaN or an infinity gives NaN throughout. It is
   * singular if elimination cancels a pivot to within rounding. Each eigenvector and column of U
   * has its first large element positive.
   *
   * <p>The vectors of equal singular values or eigenvalues have no derivative. A matrix gets a NaN
   * gradient if those are used; its values and its other vectors are not affected.
   */
  @Interface(name = "LinalgOps")
  LINALG,
  /**
   * Fourier transforms, of any length. Get them from {@link Backend#fft()}. Do not implement this
   * interface: it grows.
   *
   * <p>As in Keras, complex numbers come and go as a list of two tensors: the real and the
   * imaginary part.
   */
  @Interface(name = "FftOps")
  FFT,
  /**
   * Operations on one image or a batch. Get them from {@link Backend#image()}. Do not implement
   * this interface: it grows.
   */
  @Interface(name = "ImageOps", prefix = "image.")
  IMAGE,
  /**
   * Random numbers from keys, as in {@code jax.random}. Get it from {@link Backend#random()}.
   *
   * <p>There is no state: equal arguments give equal results, on every backend. So use a key once,
   * and derive new ones with {@code split} or {@code foldIn}. A key is a uint32 tensor of shape
   * (2), and results are on its device. They are JAX's bit for bit, except for the rounding of the
   * two normals, and of a uniform range whose width is not a power of two, and where JAX's
   * distribution is wrong: rare events, 16-bit floats, and a uniform that rounds up to {@code
   * maxval}. A null dtype is the default. Do not implement this interface: it grows.
   */
  @Interface(name = "RandomOps", prefix = "random.", exactBits = true)
  RANDOM;

  /** The interface of a family. */
  @Retention(RetentionPolicy.SOURCE)
  @Target(ElementType.FIELD)
  @interface Interface {
    String name();

    /** What stands before its operations' names in messages and case files. */
    String prefix() default "";

    /** Whether a compiled function must give the bits of eager code. */
    boolean exactBits() default false;
  }
}
