package io.isomer.benchmarks;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What the {@link Workloads} need of a library whose tensors are {@code T}. */
interface ModelLibrary<T> {
  T floats(float[] values, long... dims);

  T integers(int[] values, long... dims);

  long[] dims(T x);

  T reshape(T x, long... dims);

  T swapAxes(T x, int first, int second);

  T rows(T table, T indices);

  T equal(T a, T b);

  T atMost(T a, T b);

  T where(T condition, T a, T b);

  T plus(T a, T b);

  T times(T a, T b);

  T times(T x, double factor);

  T matmul(T a, T b);

  T mean(T x, int... axes);

  T tanh(T x);

  T relu(T x);

  T gelu(T x);

  T softmax(T x);

  T logSoftmax(T x);

  T normalize(T x, T scale, T shift);

  /** A convolution of channels-last images, relu, and the largest of each two by two. */
  T convolveAndPool(T images, T kernel);

  List<T> gradient(Function<List<T>, T> loss, List<T> weights);

  /**
   * Each call runs the step, reads its first result, and puts the others in place of the last
   * inputs.
   */
  Supplier<float[]> runner(UnaryOperator<List<T>> step, List<T> inputs);
}
