package io.isomer.internal.dense;

import io.isomer.internal.host.JavaData;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs an op that an engine lacks: reads its inputs, computes in doubles, and hands the result
 * back.
 */
public final class OnHost {
  private OnHost() {}

  public static List<Value> run(Operation op, Value[] inputs) {
    Checks.indexable(2 * Math.max(op.result().size(), inputs[0].size()));
    List<DoubleBuffer> results =
        Lists.map(op.results(), type -> DoubleBuffer.allocate((int) type.size() * parts(type)));
    TensorType first = op.input(0);
    boolean byRows =
        op.code() == OpCode.REAL_FFT
            || op.code() == OpCode.INVERSE_REAL_FFT
            || (op.code() == OpCode.FFT && op.axes().length == 1);
    int rows = byRows ? 1 : (int) first.dim(-2);
    List<DoubleBuffer> given = Stream.of(inputs).map(OnHost::read).toList();
    Map<Integer, Fourier> plans = new HashMap<>();
    while (given.get(0).hasRemaining()) {
      List<Matrix> matrices =
          IntStream.range(0, inputs.length)
              .mapToObj(i -> next(given.get(i), rows, op.input(i)))
              .toList();
      List<Matrix> computed =
          compute(op, matrices, x -> plans.computeIfAbsent(x.columns, Fourier::new).ofRows(x));
      for (int i = 0; i < results.size(); i++) {
        put(computed.get(i), results.get(i), parts(op.results().get(i)));
      }
    }
    return IntStream.range(0, results.size())
        .mapToObj(i -> upload(inputs[0].context(), results.get(i), op.results().get(i)))
        .toList();
  }

  private static int parts(TensorType type) {
    return type.dtype().isComplex() ? 2 : 1;
  }

  private static Value upload(OpContext context, DoubleBuffer values, TensorType type) {
    Value flat = JavaData.of(context, values.array(), null).make().cast(type.dtype().realPart());
    return parts(type) == 1 ? flat.reshape(type.dims()) : flat.view(type.dtype(), type.dims());
  }

  private static List<Matrix> compute(
      Operation op, List<Matrix> inputs, UnaryOperator<Matrix> transform) {
    Matrix a = inputs.get(0);
    int length = (int) op.result().dim(-1);
    return switch (op.code()) {
      case LU -> Triangles.lu(a);
      case CHOLESKY -> List.of(Triangles.cholesky(a));
      case TRIANGULAR_SOLVE ->
          List.of(
              Triangles.solve(a, inputs.get(1), op.attributes(Attributes.Triangle.class).lower()));
      case QR -> Triangles.qr(a);
      case SVD -> Jacobi.svd(a);
      case EIGH -> Jacobi.eigh(a);
      case EIG -> Schur.eig(a);
      case FFT ->
          List.of(
              a.rows == 1
                  ? transform.apply(a)
                  : transform.apply(transform.apply(a).transposed()).transposed());
      case REAL_FFT ->
          List.of(
              transform.apply(new Matrix(0, 0, true).like(1, a.columns, a::get)).like(1, length));
      default ->
          List.of(
              transform
                  .apply(a.like(1, length, (i, j) -> mirrored(a, j, length)))
                  .times(1.0 / length));
    };
  }

  /** The whole spectrum backwards, so that the forward transform inverts it. */
  private static Scalar mirrored(Matrix half, int position, int length) {
    return 2 * position % length == 0
        ? Scalar.of(half.get(0, position).re())
        : position < half.columns ? half.get(0, position).conj() : half.get(0, length - position);
  }

  private static DoubleBuffer read(Value x) {
    Value parts = x.dtype().isComplex() ? x.view(x.dtype().realPart(), 2 * x.size()) : x;
    return DoubleBuffer.wrap(new Reader(parts).doubles());
  }

  private static Matrix next(DoubleBuffer values, int rows, TensorType type) {
    boolean complex = type.dtype().isComplex();
    return new Matrix(0, 0, complex)
        .like(
            rows,
            (int) type.dim(-1),
            (i, j) -> new Scalar(values.get(), complex ? values.get() : 0));
  }

  private static void put(Matrix x, DoubleBuffer values, int parts) {
    for (int i = 0; i < x.rows; i++) {
      for (int j = 0; j < x.columns; j++) {
        values.put(x.re[i][j]);
        if (parts == 2) {
          values.put(x.im[i][j]);
        }
      }
    }
  }
}
