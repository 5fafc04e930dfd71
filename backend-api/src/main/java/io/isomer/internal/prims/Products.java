package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Products of matrices whose transposes were put off, and so need never be made. */
public final class Products {
  /** Below this many elements a transpose costs less than putting it off. */
  private static final int LEAST_PUT_OFF = 256;

  /** By this factor the other matrix must be smaller, for transposing that instead to pay. */
  private static final int MUCH_SMALLER = 16;

  private Products() {}

  /** Whether a step is a transpose that a product could absorb. */
  public static boolean canAbsorb(Operation step) {
    if (step.code() != OpCode.TRANSPOSE
        || !step.dtype().isFloat()
        || step.dtype().isFloat8()
        || step.result().size() < LEAST_PUT_OFF) {
      return false;
    }
    int[] order = step.axes();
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

  static Value spelledOut(Operation step, Value[] inputs) {
    return asRead(step, 0, inputs[0]).matmul(asRead(step, 1, inputs[1]));
  }

  static Value gradient(VjpContext s, int input) {
    Value other = asRead(s.operation, 1 - input, s.input(1 - input)).transposed();
    return asRead(s.operation, input, input == 0 ? s.g().matmul(other) : other.matmul(s.g()));
  }

  private static Value asRead(Operation step, int input, Value factor) {
    Attributes.Transposed which = step.attributes(Attributes.Transposed.class);
    return (input == 0 ? which.left() : which.right()) ? factor.transposed() : factor;
  }

  /** What a transpose gives that undoes one which was put off, or else null. */
  public static @Nullable Value undo(Operation step, Value x) {
    Value source = canAbsorb(step) ? untransposed(x) : null;
    return source == null ? null : source.detached();
  }

  /**
   * The gradient of {@code x @ transpose(w)}, made in the layout of w, which spares a transpose of
   * as many elements as w has.
   */
  public static Vjp inLayoutOfSource(Vjp usual) {
    return new Vjp(
        usual.saves(),
        (s, input) ->
            input == 0
                ? usual.rule().of(s, 0)
                : asRows(s.g()).transposed().matmul(asRows(s.x())).transposed());
  }

  private static Value asRows(Value x) {
    return x.reshape(x.type().size(0, x.rank() - 1), x.dim(-1));
  }
}
