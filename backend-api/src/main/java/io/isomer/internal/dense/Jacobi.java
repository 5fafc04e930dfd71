package io.isomer.internal.dense;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Singular values, and the eigenvalues of Hermitian matrices, by rotating pairs of columns until
 * all are orthogonal.
 */
final class Jacobi {

  /** About ten are needed. */
  private static final int MAX_SWEEPS = 60;

  private Jacobi() {}

  static List<Matrix> svd(Matrix a) {
    double scale = a.scale();
    Matrix t = a.times(1 / scale).transposed();
    Matrix rotations = orthogonalise(t);
    int[] order = ascending(t.rows, row -> -t.squaredLength(row));
    // A QR gives columns of length 1, and new directions for those that have vanished.
    List<Matrix> qr = Triangles.qr(a.like(a.rows, t.rows, (i, j) -> t.get(order[j], i)));
    return List.of(
        a.like(1, t.rows, (i, j) -> Scalar.of(Math.sqrt(t.squaredLength(order[j])) * scale)),
        a.like(a.rows, t.rows, (i, j) -> qr.get(0).get(i, j).times(qr.get(1).get(j, j).phase())),
        a.like(t.rows, t.rows, (i, j) -> rotations.get(order[j], i)));
  }

  /** Shifted until it is positive, the matrix has its eigenvectors as singular vectors. */
  static List<Matrix> eigh(Matrix a) {
    double scale = a.scale();
    Matrix plain = a.times(1 / scale).transposed();
    int n = a.rows;
    double shift = 1.5 * Math.sqrt(IntStream.range(0, n).mapToDouble(plain::squaredLength).sum());
    Matrix rotations =
        orthogonalise(a.like(n, n, (i, j) -> plain.get(i, j).plus(Scalar.of(i == j ? shift : 0))));
    Matrix images = new Matrix(n, n, a.complex);
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        images.add(i, rotations.get(i, j), plain, j, 0);
      }
    }
    double[] values =
        IntStream.range(0, n)
            .mapToDouble(i -> rotations.dot(i, images, i, 0, n).re() * scale)
            .toArray();
    int[] order = ascending(n, i -> values[i]);
    return List.of(
        a.like(1, n, (i, j) -> Scalar.of(values[order[j]])),
        a.like(n, n, (i, j) -> rotations.get(order[j], i)));
  }

  private static int[] ascending(int count, IntToDoubleFunction key) {
    return IntStream.range(0, count)
        .boxed()
        .sorted(Comparator.comparingDouble(key::applyAsDouble))
        .mapToInt(i -> i)
        .toArray();
  }

  /** Makes the rows orthogonal, and returns what the same rotations make of the identity. */
  private static Matrix orthogonalise(Matrix t) {
    Matrix rotations = t.identity(t.rows, t.rows);
    double tolerance = Math.ulp(1.0) * Math.max(1, Math.sqrt(t.columns) / 2);
    boolean rotated = true;
    for (int sweep = 0; sweep < MAX_SWEEPS && rotated; sweep++) {
      rotated = false;
      double[] squares = IntStream.range(0, t.rows).mapToDouble(t::squaredLength).toArray();
      for (int p = 0; p < t.rows; p++) {
        for (int q = p + 1; q < t.rows; q++) {
          Scalar overlap = t.dot(p, t, q, 0, t.columns);
          double size = overlap.abs();
          if (size > tolerance * Math.sqrt(Math.abs(squares[p] * squares[q]))
              && size > Double.MIN_NORMAL) {
            double cotangent = (squares[q] - squares[p]) / (2 * size);
            double tangent =
                Math.copySign(1, cotangent) / (Math.abs(cotangent) + Math.hypot(1, cotangent));
            double c = 1 / Math.sqrt(1 + tangent * tangent);
            Scalar s = overlap.phase().conj().times(-c * tangent);
            t.rotate(p, q, c, s, 0);
            rotations.rotate(p, q, c, s, 0);
            squares[p] -= tangent * size;
            squares[q] += tangent * size;
            rotated = true;
          }
        }
      }
    }
    // Each rotation segments a row by up to a rounding, which adds up over many.
    for (int row = 0; row < t.rows; row++) {
      Scalar stretch = Scalar.of(Math.sqrt(rotations.squaredLength(row)));
      t.divide(row, stretch);
      rotations.divide(row, stretch);
    }
    return rotations;
  }
}
