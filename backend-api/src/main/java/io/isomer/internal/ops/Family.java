package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The families of operations. Each is a public interface, whose Javadoc is that of its constant.
 */
enum Family {
  /** The seven core operations, which move data in, reinterpret it and convert it. */
  @Interface(name = "CoreOps")
  CORE,
  /** Makes tensors from a description, as NumPy's array creation routines and windows do. */
  @Interface(name = "CreationOps")
  CREATION,
  /** Reshapes, transposes, joins, splits, repeats and pads: NumPy's array manipulation routines. */
  @Interface(name = "ManipulationOps")
  MANIPULATION,
  /** Reads and writes elements by index: takes, slices, scatters, segments and diagonals. */
  @Interface(name = "IndexingOps")
  INDEXING,
  /**
   * Element-wise math: arithmetic, rounding, and exponential, trigonometric and special functions.
   */
  @Interface(name = "MathOps")
  MATH,
  /** Comparisons, tests for NaN and infinity, and logical and bitwise operations. */
  @Interface(name = "LogicOps")
  LOGIC,
  /**
   * Reductions and statistics: sums, extremes, means, quantiles and histograms, with NaN or
   * without.
   */
  @Interface(name = "StatisticsOps")
  STATISTICS,
  /** Sorting, searching and sets. */
  @Interface(name = "SortingOps")
  SORTING,
  /** Products of vectors, matrices and tensors. */
  @Interface(name = "ProductOps")
  PRODUCT,
  /**
   * Keras's {@code ops.nn}: activations, convolution, pooling, normalisation, attention and losses.
   */
  @Interface(name = "NetworkOps")
  NETWORK,
  /** Keras's {@code ops.linalg}. Get it from {@link Backend#linalg()}. */
  @Interface(name = "LinalgOps")
  LINALG,
  /** Fourier transforms. Get them from {@link Backend#fft()}. */
  @Interface(name = "FftOps")
  FFT,
  /** Keras's {@code ops.image}. Get it from {@link Backend#image()}. */
  @Interface(name = "ImageOps", prefix = "image.")
  IMAGE,
  /** Random numbers from keys, as in {@code jax.random}. Get them from {@link Backend#random()}. */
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
