package io.isomer.internal.dense;

import java.util.List;

/** The eigenvalues of a complex matrix, by shifted QR iterations that make it triangular. */
final class Schur {
  /** For one eigenvalue. Two or three are usual. */
  private static final int MAX_STEPS = 300;

  private static final double EPSILON = Math.ulp(1.0);

  private final Matrix h;

  /** The basis, with a row for each of its vectors. */
  private final Matrix basis;

  private Schur(Matrix h) {
    this.h = h;
    this.basis = h.identity(h.rows, h.rows);
  }

  static List<Matrix> eig(Matrix a) {
    double scale = a.scale();
    Schur schur = new Schur(a.times(1 / scale));
    int n = a.rows;
    for (int column = 0; column < n; column++) {
      for (int row = n - 1; row > column + 1; row--) {
        schur.clear(row, column);
      }
    }
    for (int last = n - 1; last > 0; last--) {
      schur.isolate(last);
    }
    return List.of(
        a.like(1, n, (i, j) -> schur.h.get(j, j).times(scale)), schur.vectors().transposed());
  }

  /** Rotates an element into the one above it. */
  private void clear(int row, int column) {
    rotate(row - 1, h.get(row - 1, column), h.get(row, column), column);
    h.set(row, column, Scalar.of(0));
  }

  /** The change of basis, in p and p + 1, that rotates the pair (a, b) onto its first axis. */
  private void rotate(int p, Scalar a, Scalar b, int firstColumn) {
    if (b.abs() == 0) {
      return;
    }
    double length = Math.hypot(a.abs(), b.abs());
    double c = a.abs() / length;
    Scalar s = a.phase().times(b.conj().over(length));
    h.rotate(p, p + 1, c, s, firstColumn);
    for (int row = 0; row < h.rows; row++) {
      h.rotate(row, p, row, p + 1, c, s.conj());
    }
    basis.rotate(p, p + 1, c, s.conj(), 0);
  }

  private void isolate(int last) {
    for (int step = 1; step <= MAX_STEPS; step++) {
      int first = last;
      while (first > 0
          && h.get(first, first - 1).abs()
              > EPSILON
                  * Math.max(
                      EPSILON, h.get(first, first).abs() + h.get(first - 1, first - 1).abs())) {
        first--;
      }
      if (first > 0) {
        h.set(first, first - 1, Scalar.of(0));
      }
      if (first == last) {
        return;
      }
      // An odd shift now and then breaks a cycle.
      Scalar shift =
          step % 10 == 0
              ? h.get(last, last).plus(new Scalar(0.8, 0.6).times(h.get(last, last - 1).abs()))
              : nearerEigenvalue(last);
      rotate(first, h.get(first, first).minus(shift), h.get(first + 1, first), first);
      for (int row = first + 2; row <= last; row++) {
        clear(row, row - 2);
      }
    }
    h.set(last, last, Scalar.of(Double.NaN));
  }

  /** Of the two by two block that ends here, the one that is nearer its last element. */
  private Scalar nearerEigenvalue(int last) {
    Scalar half = h.get(last - 1, last - 1).minus(h.get(last, last)).times(0.5);
    Scalar product = h.get(last - 1, last).times(h.get(last, last - 1));
    Scalar root = half.times(half).plus(product).sqrt();
    Scalar larger = half.conj().times(root).re() < 0 ? half.minus(root) : half.plus(root);
    return larger.abs() == 0 ? h.get(last, last) : h.get(last, last).minus(product.over(larger));
  }

  /** As rows, by substitution in the triangle. Equal eigenvalues count as a rounding apart. */
  private Matrix vectors() {
    int n = h.rows;
    Matrix vectors = new Matrix(n, n, true);
    Matrix conjugate = h.like(n, n, (i, j) -> h.get(i, j).conj());
    for (int k = 0; k < n; k++) {
      Matrix y = new Matrix(1, n, true);
      y.set(0, k, Scalar.ONE);
      for (int i = k - 1; i >= 0; i--) {
        Scalar gap = h.get(k, k).minus(h.get(i, i));
        double least = EPSILON * Math.max(EPSILON, h.get(k, k).abs());
        y.set(
            0,
            i,
            conjugate.dot(i, y, 0, i + 1, k + 1).over(gap.abs() < least ? Scalar.of(least) : gap));
        if (y.get(0, i).abs() > 1) {
          y.divide(0, y.get(0, i));
        }
      }
      for (int i = 0; i <= k; i++) {
        vectors.add(k, y.get(0, i), basis, i, 0);
      }
    }
    return vectors;
  }
}
