package io.isomer.internal.dense;

import io.isomer.internal.types.Checks;

/**
 * The discrete Fourier transform of one length, in n log n. A length that is no power of two
 * becomes a convolution of one that is, after Bluestein.
 */
final class Fourier {
  private static final int LONGEST = 1 << 28;

  private final int length;
  private final int size;

  /** The roots of unity for {@link #size}. */
  private final Matrix roots;

  /** The chirp, and the transform of its conjugate. */
  private final Matrix chirp;

  Fourier(int length) {
    if (length > LONGEST) {
      throw Checks.invalid(
          "a transform of " + length + " is past the limit of " + LONGEST + " on this backend");
    }
    this.length = length;
    this.size = Integer.bitCount(length) == 1 ? length : Integer.highestOneBit(length) * 4;
    this.roots = new Matrix(1, size / 2, true);
    this.chirp = new Matrix(2, size == length ? 0 : size, true);
    for (int i = 0; i < size / 2; i++) {
      roots.set(0, i, root(i, size));
    }
    if (size != length) {
      for (int i = 0; i < length; i++) {
        chirp.set(0, i, root((long) i * i % (2L * length), 2L * length));
        chirp.set(1, i, chirp.get(0, i).conj());
        chirp.set(1, (size - i) % size, chirp.get(0, i).conj());
      }
      butterflies(chirp.re[1], chirp.im[1]);
    }
  }

  /** Multiples of 90 degrees are exact. */
  private static Scalar root(long part, long whole) {
    double angle = -2 * Math.PI * (double) part / (double) whole;
    return 4 * part % whole == 0
        ? new Scalar(Math.rint(Math.cos(angle)), Math.rint(Math.sin(angle)))
        : new Scalar(Math.cos(angle), Math.sin(angle));
  }

  /** Transforms each row of a complex matrix, in place. */
  Matrix ofRows(Matrix x) {
    for (int row = 0; row < x.rows; row++) {
      if (size == length) {
        butterflies(x.re[row], x.im[row]);
      } else {
        convolve(x, row);
      }
    }
    return x;
  }

  private void convolve(Matrix x, int row) {
    Matrix work = new Matrix(1, size, true);
    for (int i = 0; i < length; i++) {
      work.set(0, i, x.get(row, i).times(chirp.get(0, i)));
    }
    butterflies(work.re[0], work.im[0]);
    for (int i = 0; i < size; i++) {
      work.set(0, i, work.get(0, i).times(chirp.get(1, i)));
    }
    // With its parts exchanged, the transform is its own inverse.
    butterflies(work.im[0], work.re[0]);
    for (int i = 0; i < length; i++) {
      x.set(row, i, work.get(0, i).times(chirp.get(0, i)).over(size));
    }
  }

  private void butterflies(double[] re, double[] im) {
    for (int i = 1; i < size; i++) {
      int mirrored = Integer.reverse(i) >>> (Integer.numberOfLeadingZeros(size) + 1);
      if (i < mirrored) {
        swap(re, i, mirrored);
        swap(im, i, mirrored);
      }
    }
    double[] cosines = roots.re[0];
    double[] sines = roots.im[0];
    for (int half = 1; half < size; half *= 2) {
      int step = size / (2 * half);
      for (int start = 0; start < size; start += 2 * half) {
        for (int i = start, root = 0; i < start + half; i++, root += step) {
          double real = re[i + half] * cosines[root] - im[i + half] * sines[root];
          double imaginary = re[i + half] * sines[root] + im[i + half] * cosines[root];
          re[i + half] = re[i] - real;
          im[i + half] = im[i] - imaginary;
          re[i] += real;
          im[i] += imaginary;
        }
      }
    }
  }

  private static void swap(double[] values, int i, int j) {
    double first = values[i];
    values[i] = values[j];
    values[j] = first;
  }
}
