package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.PRIMITIVE;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.OTHER_INPUT;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Matrix products. A transpose that feeds one is deferred, and may never run. */
public final class Products {
  /** Below this many elements a transpose costs less than deferring it. */
  private static final int MIN_DEFERRED_SIZE = 256;

  /** By this factor the other matrix must be smaller, for transposing that instead to pay. */
  private static final int MUCH_SMALLER = 16;

  private Products() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case MATMUL ->
          define(
              ACCUMULATES,
              (none, x) -> List.of(product(x, x[0].dtype())),
              PRIMITIVE,
              vjp(OTHER_INPUT, Products::matmulVjp),
              Products::batch);
      case MATMUL_TRANSPOSED ->
          define(
              ACCUMULATES,
              ResultTypes.GIVEN,
              Products::decompose,
              vjp(OTHER_INPUT, Products::transposedVjp),
              Batcher::broadcasting);
      default -> throw new AssertionError(code);
    };
  }

  static TensorType product(Value[] x, DType dtype) {
    return TensorType.of(dtype, Objects.requireNonNull(Shapes.ofProduct(x[0].dims(), x[1].dims())));
  }

  private static Value matmulVjp(VjpContext s, int input) {
    Value g = s.g();
    if (input == 0) {
      return summedProduct(g, s.input(1), s.dims(0));
    }
    Value a = s.x();
    if (s.operation.input(1).size(0, s.operation.input(1).rank() - 2) > 1 || a.rank() == 2) {
      return isShared(s.dims(1), g)
          ? summedProduct(a.transposed(), g.transposed(), s.dims(1))
          : a.transposed().matmul(g);
    }
    // With one right matrix, a tall product saves a gradient for each matrix of the batch.
    long rows = a.size() / a.dim(-1);
    return a.reshape(rows, a.dim(-1))
        .transposed()
        .matmul(g.reshape(rows, g.dim(-1)))
        .reshape(s.dims(1));
  }

  /** Whether the matrices of a factor are each used for several of the result. */
  private static boolean isShared(long[] factor, Value result) {
    return TensorType.of(DType.BOOL, factor).size(0, factor.length - 2)
        < result.type().size(0, result.rank() - 2);
  }

  /**
   * The product of a and the transpose of b, for the gradient of a factor with this shape. The axes
   * that the factor was broadcast along join the sum, where a matrix for each would take more
   * memory.
   */
  private static Value summedProduct(Value a, Value b, long[] dims) {
    int rank = Math.max(a.rank(), b.rank());
    long[] own = Shapes.withRank(dims, rank);
    long[] left = Shapes.withRank(a.dims(), rank);
    long[] right = Shapes.withRank(b.dims(), rank);
    int[] joined =
        IntStream.range(0, rank - 2)
            .filter(axis -> own[axis] == 1 && left[axis] > 1 && right[axis] > 1)
            .toArray();
    if (joined.length == 0
        || (double) a.dim(-2) * (double) b.dim(-2)
            <= (double) (a.dim(-2) + b.dim(-2)) * (double) a.dim(-1)) {
      return a.matmul(b.transposed());
    }
    return withAxesInRows(a.reshape(left), joined)
        .matmul(withAxesInRows(b.reshape(right), joined).transposed());
  }

  /** Moves some leading axes into the last one, and leaves axes of length 1 in their places. */
  private static Value withAxesInRows(Value x, int[] axes) {
    int last = x.rank() - 1;
    long[] dims = x.dims();
    for (int axis : axes) {
      dims[last] *= dims[axis];
      dims[axis] = 1;
    }
    IntStream others = IntStream.range(0, last).filter(axis -> Arrays.binarySearch(axes, axis) < 0);
    return x.transpose(
            IntStream.concat(IntStream.concat(others, IntStream.of(axes)), IntStream.of(last))
                .toArray())
        .reshape(dims);
  }

  /** A shared matrix times a vector for each entry is one product of matrices. */
  private static List<Value> batch(Batcher b) {
    Value vectors = b.input(1).value();
    return !b.input(0).varies() && b.op.result().rank() == 2 && vectors.dim(-1) == 1
        ? List.of(
            vectors
                .reshape(b.count, vectors.dim(-2))
                .matmul(b.first().transposed())
                .reshape(b.dims()))
        : b.broadcasting();
  }

  /** Whether an op is a transpose that a product could absorb. */
  public static boolean canAbsorb(Operation op) {
    if (op.code() != OpCode.TRANSPOSE
        || !op.dtype().isFloat()
        || op.dtype().isFloat8()
        || op.result().size() < MIN_DEFERRED_SIZE) {
      return false;
    }
    int[] order = op.axes();
    int last = order.length - 1;
    return order[last] == last - 1
        && order[last - 1] == last
        && IntStream.range(0, last - 1).allMatch(axis -> order[axis] == axis);
  }

  /**
   * A {@link OpCode#MATMUL} on what its factors are transposes of, or null if that gains nothing.
   */
  public static @Nullable Value absorb(Operation product, Value a, Value b) {
    Value left = untransposed(a);
    Value right = untransposed(b);
    if (left == null && right == null) {
      return null;
    }
    OpContext context = a.context();
    Value[] factors = {
      (left != null ? left : a).detached(), (right != null ? right : b).detached()
    };
    Attributes which = new Attributes.Transposed(left != null, right != null);
    DType working = Promotion.working(product.dtype());
    if (context.supports(
        new Operation(
            OpCode.MATMUL_TRANSPOSED,
            List.of(factors[0].type().withDtype(working), factors[1].type().withDtype(working)),
            product.result().withDtype(working),
            which))) {
      return context.run(OpCode.MATMUL_TRANSPOSED, product.result(), which, factors);
    }
    if (right == null || right.rank() > 2 || a.size() > right.size() / MUCH_SMALLER) {
      return null;
    }
    Value columns = asRows(a.detached()).transposed();
    return factors[1].matmul(columns).transposed().reshape(product.result().dims());
  }

  private static @Nullable Value untransposed(Value x) {
    Pending pending = x.pending();
    return pending != null && !pending.needed() && canAbsorb(pending.operation())
        ? pending.inputs().get(0)
        : null;
  }

  private static Value decompose(Operation op, Value[] inputs) {
    return asRead(op, 0, inputs[0]).matmul(asRead(op, 1, inputs[1]));
  }

  private static Value transposedVjp(VjpContext s, int input) {
    Value other = asRead(s.operation, 1 - input, s.input(1 - input)).transposed();
    return asRead(s.operation, input, input == 0 ? s.g().matmul(other) : other.matmul(s.g()));
  }

  private static Value asRead(Operation op, int input, Value factor) {
    Attributes.Transposed which = op.attributes(Attributes.Transposed.class);
    return (input == 0 ? which.left() : which.right()) ? factor.transposed() : factor;
  }

  /** The result of a transpose that undoes a deferred one, or else null. */
  public static @Nullable Value undo(Operation op, Value x) {
    Value source = canAbsorb(op) ? untransposed(x) : null;
    return source == null ? null : source.detached();
  }

  /**
   * The gradient of {@code x @ transpose(w)}, made in the layout of w, which saves a transpose of
   * as many elements as w has.
   */
  public static Vjp inLayoutOfSource(Vjp usual) {
    return vjp(
        usual.saves(),
        (s, input) ->
            input == 0
                ? matmulVjp(s, 0)
                : asRows(s.g()).transposed().matmul(asRows(s.x())).transposed());
  }

  private static Value asRows(Value x) {
    return x.reshape(x.type().size(0, x.rank() - 1), x.dim(-1));
  }
}
