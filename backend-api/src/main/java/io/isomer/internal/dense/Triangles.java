package io.isomer.internal.dense;

import java.util.List;

/** Elimination, and the factorizations into triangles. Each may change its input. */
final class Triangles {
  private Triangles() {}

  static List<Matrix> lu(Matrix a) {
    Matrix order = a.like(a.rows, 1, (i, j) -> Scalar.of(i));
    for (int k = 0; k < a.rows; k++) {
      int pivot = k;
      for (int i = k + 1; i < a.rows; i++) {
        pivot = a.get(i, k).abs() > a.get(pivot, k).abs() ? i : pivot;
      }
      a.swap(k, pivot);
      order.swap(k, pivot);
      for (int i = k + 1; i < a.rows && a.get(k, k).abs() > 0; i++) {
        a.set(i, k, a.get(i, k).over(a.get(k, k)));
        a.add(i, a.get(i, k).times(-1), a, k, k + 1);
      }
    }
    return List.of(a, order);
  }

  static Matrix cholesky(Matrix a) {
    Matrix l = new Matrix(a.rows, a.rows, a.complex);
    for (int i = 0; i < a.rows; i++) {
      for (int j = 0; j <= i; j++) {
        Scalar rest = a.get(i, j).minus(l.dot(j, l, i, 0, j));
        l.set(
            i,
            j,
            j < i
                ? rest.over(l.get(j, j))
                : Scalar.of(rest.re() > 0 ? Math.sqrt(rest.re()) : Double.NaN));
      }
    }
    return l;
  }

  static Matrix solve(Matrix a, Matrix b, boolean lower) {
    for (int done = 0; done < a.rows; done++) {
      int i = lower ? done : a.rows - 1 - done;
      for (int j = lower ? 0 : i + 1; j < (lower ? i : a.rows); j++) {
        b.add(i, a.get(i, j).times(-1), b, j, 0);
      }
      b.divide(i, a.get(i, i));
    }
    return b;
  }

  /** By Householder's reflections. The work is on the transpose, whose rows are the columns. */
  static List<Matrix> qr(Matrix a) {
    // Each column is scaled by itself, and so far up that its small elements have squares too.
    Matrix t = a.transposed();
    double[] scales = new double[t.rows];
    for (int k = 0; k < t.rows; k++) {
      scales[k] = Math.max(Double.MIN_NORMAL, t.scale(k) * 0x1p-400);
      t.divide(k, Scalar.of(scales[k]));
    }
    Scalar[] diagonal = new Scalar[t.rows];
    for (int k = 0; k < t.rows; k++) {
      double length = Math.sqrt(t.dot(k, t, k, k, t.columns).re());
      diagonal[k] = t.get(k, k).phase().times(-length);
      t.set(k, k, t.get(k, k).minus(diagonal[k]));
      reflect(t, k, t, k + 1);
    }
    Matrix q = a.identity(t.rows, t.columns);
    for (int k = t.rows - 1; k >= 0; k--) {
      reflect(t, k, q, k);
    }
    return List.of(
        q.transposed(),
        a.like(
            t.rows,
            t.rows,
            (i, j) ->
                (i == j ? diagonal[i] : i < j ? t.get(j, i) : Scalar.of(0)).times(scales[j])));
  }

  /** Reflects rows in the plane whose normal is row k of the mirrors, from column k on. */
  private static void reflect(Matrix mirrors, int k, Matrix x, int first) {
    double squared = mirrors.dot(k, mirrors, k, k, x.columns).re();
    for (int row = first; row < x.rows && squared > Double.MIN_NORMAL * 0x1p60; row++) {
      x.add(row, mirrors.dot(k, x, row, k, x.columns).times(-2 / squared), mirrors, k, k);
    }
  }
}
