package io.isomer.internal.dense;

import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A matrix of doubles, real or complex, that changes in place. It works by rows, whose loops the
 * JIT vectorises.
 */
final class Matrix {
  final int rows;
  final int columns;
  final boolean complex;
  final double[][] re;

  /** Its rows are empty in a real matrix. */
  final double[][] im;

  Matrix(int rows, int columns, boolean complex) {
    this.rows = rows;
    this.columns = columns;
    this.complex = complex;
    this.re = new double[rows][columns];
    this.im = new double[rows][complex ? columns : 0];
  }

  interface Elements {
    Scalar at(int row, int column);
  }

  /** Another matrix of the same kind. */
  Matrix like(int height, int width, Elements elements) {
    Matrix made = new Matrix(height, width, complex);
    for (int i = 0; i < height; i++) {
      for (int j = 0; j < width; j++) {
        made.set(i, j, elements.at(i, j));
      }
    }
    return made;
  }

  /** Its first rows and columns. */
  Matrix like(int height, int width) {
    return like(height, width, this::get);
  }

  Matrix identity(int height, int width) {
    return like(height, width, (i, j) -> Scalar.of(i == j ? 1 : 0));
  }

  Matrix transposed() {
    return like(columns, rows, (i, j) -> get(j, i));
  }

  Matrix times(double factor) {
    return like(rows, columns, (i, j) -> get(i, j).times(factor));
  }

  Scalar get(int row, int column) {
    return new Scalar(re[row][column], complex ? im[row][column] : 0);
  }

  void set(int row, int column, Scalar value) {
    re[row][column] = value.re();
    if (complex) {
      im[row][column] = value.im();
    }
  }

  /**
   * A power of two near its largest element. Dividing by it is exact, and keeps squares in range.
   */
  double scale() {
    return IntStream.range(0, rows).mapToDouble(this::scale).max().orElse(1);
  }

  /** The same for one row. */
  double scale(int row) {
    double largest =
        Stream.of(re[row], im[row]).flatMapToDouble(Arrays::stream).map(Math::abs).max().orElse(0);
    return Math.scalb(1.0, Math.max(Double.MIN_EXPONENT, Math.getExponent(largest)));
  }

  void swap(int first, int second) {
    Collections.swap(Arrays.asList(re), first, second);
    Collections.swap(Arrays.asList(im), first, second);
  }

  /** Adds a multiple of another row, from a column on. */
  void add(int row, Scalar factor, Matrix source, int sourceRow, int from) {
    add(re[row], factor.re(), source.re[sourceRow], from);
    if (complex) {
      add(re[row], -factor.im(), source.im[sourceRow], from);
      add(im[row], factor.re(), source.im[sourceRow], from);
      add(im[row], factor.im(), source.re[sourceRow], from);
    }
  }

  private static void add(double[] target, double factor, double[] source, int from) {
    for (int i = from; i < target.length; i++) {
      target[i] += factor * source[i];
    }
  }

  void divide(int row, Scalar divisor) {
    for (int j = 0; j < columns; j++) {
      set(row, j, get(row, j).over(divisor));
    }
  }

  /** The conjugate of a row times another, over some columns. */
  Scalar dot(int row, Matrix other, int otherRow, int from, int to) {
    double real = dot(re[row], other.re[otherRow], from, to);
    return complex
        ? new Scalar(
            real + dot(im[row], other.im[otherRow], from, to),
            dot(re[row], other.im[otherRow], from, to) - dot(im[row], other.re[otherRow], from, to))
        : Scalar.of(real);
  }

  /** Four sums, so that no addition waits for the one before. */
  private static double dot(double[] x, double[] y, int from, int to) {
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    int i = from;
    for (; i < to - 3; i += 4) {
      a += x[i] * y[i];
      b += x[i + 1] * y[i + 1];
      c += x[i + 2] * y[i + 2];
      d += x[i + 3] * y[i + 3];
    }
    for (; i < to; i++) {
      a += x[i] * y[i];
    }
    return (a + b) + (c + d);
  }

  double squaredLength(int row) {
    return dot(row, this, row, 0, columns).re();
  }

  /** Row p becomes c p + s q, and row q becomes c q - conj(s) p. */
  void rotate(int p, int q, double c, Scalar s, int from) {
    if (!complex) {
      rotate(re[p], re[q], c, s.re(), from);
      return;
    }
    for (int j = from; j < columns; j++) {
      rotate(p, j, q, j, c, s);
    }
  }

  private static void rotate(double[] x, double[] y, double c, double s, int from) {
    for (int i = from; i < x.length; i++) {
      double first = x[i];
      double second = y[i];
      x[i] = c * first + s * second;
      y[i] = c * second - s * first;
    }
  }

  /** The same for two complex elements. */
  void rotate(int i, int j, int k, int l, double c, Scalar s) {
    Scalar first = get(i, j);
    Scalar second = get(k, l);
    set(i, j, first.times(c).plus(s.times(second)));
    set(k, l, second.times(c).minus(s.conj().times(first)));
  }
}
