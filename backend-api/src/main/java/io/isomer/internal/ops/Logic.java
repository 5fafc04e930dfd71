package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.List;

/** Logical operations, and selection by a condition. */
@Ops(Family.LOGIC)
public final class Logic {

  private Logic() {}

  /**
   * Computes the logical and of two tensors element-wise.
   *
   * <p>Any number but 0 counts as true, NaN included.
   *
   * @param x1 the first operand: a bool or numeric tensor, or a {@code Literal}
   * @param x2 the second operand, which broadcasts with x1
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings
   */
  @Op
  public static Value logicalAnd(Input x1, Input x2) {
    return logical(x1, x2, OpCode.AND);
  }

  /**
   * Computes the logical or of two tensors element-wise.
   *
   * <p>Any number but 0 counts as true, NaN included.
   *
   * @param x1 the first operand: a bool or numeric tensor, or a {@code Literal}
   * @param x2 the second operand, which broadcasts with x1
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings
   */
  @Op
  public static Value logicalOr(Input x1, Input x2) {
    return logical(x1, x2, OpCode.OR);
  }

  /**
   * Computes the logical exclusive or of two tensors element-wise.
   *
   * <p>The result is true where exactly one operand is. Any number but 0 counts as true, NaN
   * included.
   *
   * @param x1 the first operand: a bool or numeric tensor, or a {@code Literal}
   * @param x2 the second operand, which broadcasts with x1
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings
   */
  @Op
  public static Value logicalXor(Input x1, Input x2) {
    return logical(x1, x2, OpCode.XOR);
  }

  /**
   * Computes the logical negation of each element.
   *
   * <p>Any number but 0 counts as true, NaN included.
   *
   * @param x a bool or numeric tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds strings
   */
  @Op
  public static Value logicalNot(Value x) {
    return truth(x).not();
  }

  /**
   * Takes elements from x1 where a condition is true, and from x2 elsewhere.
   *
   * <p>The operand that is not chosen gets a gradient of exactly 0. A function before it can still
   * turn that 0 into NaN, as {@code sqrt} does at 0, so mask the input of such a function too. If
   * x1 and x2 are both numbers, their Java types decide the dtype: {@code 1.0} gives float64, and
   * {@code 1f} float32.
   *
   * <pre>{@code
   * Tensor x = k.array(new float[] {-1, 2, -3});
   * k.where(k.greater(x, 0), x, 0); // [0, 2, 0]
   * }</pre>
   *
   * @param condition a bool tensor, or a numeric one in which any number but 0 is true
   * @param x1 the values where the condition is true: a tensor of any dtype, or a number
   * @param x2 the values where it is false: a tensor of any dtype, or a number
   * @return a tensor of the broadcast shape of all three, in the promoted dtype of x1 and x2
   * @throws IllegalArgumentException if the shapes do not broadcast, the condition holds strings, a
   *     number does not fit the promoted integer dtype, or strings or float8 are mixed with another
   *     dtype
   */
  @Op
  public static Value where(Value condition, Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Checks.numeric(condition.dtype());

    DType dtype = operands.promoted();
    condition
        .context()
        .withinLimit(Shapes.broadcast(operands.shape().withDtype(dtype), condition.type()));
    Value[] values = operands.as(dtype);
    return truth(condition).select(values[0], values[1]);
  }

  /**
   * Finds the coordinates of the elements that are true or not zero; it is another name for {@code
   * nonzero}.
   *
   * @param condition a numeric or bool tensor of rank 1 or more
   * @return one int32 vector for each axis, with an entry for each such element in row-major order
   * @throws IllegalArgumentException if condition is a scalar, holds strings or has more than
   *     2<sup>31</sup> - 1 elements
   * @throws IllegalStateException if condition is traced by {@code compile}, since its values
   *     decide the shape
   */
  @Op
  public static List<Value> where(Value condition) {
    return Searching.nonzero(condition);
  }

  private static Value logical(Input x1, Input x2, OpCode code) {
    Operands operands = Operands.of(x1, x2);
    for (int i = 0; i < 2; i++) {
      if (operands.get(i) instanceof Value value) {
        Checks.numeric(value.dtype());
      }
    }
    return operands.run(code, DType.BOOL);
  }

  static Value truth(Value x) {
    Checks.numeric(x.dtype());
    return x.cast(DType.BOOL);
  }

  /**
   * Takes each element from the first choice whose condition is true there.
   *
   * <p>All conditions and choices broadcast together.
   *
   * <pre>{@code
   * Tensor x = k.arange(5);
   * k.select(List.of(k.less(x, 2), k.less(x, 4)), List.of(x, x.times(10)), -1);
   * // [0, 1, 20, 30, -1]
   * }</pre>
   *
   * @param condlist the conditions, in order of priority: bool tensors, or numeric ones in which
   *     any number but 0 is true
   * @param choicelist one numeric tensor for each condition
   * @param otherwise the value where no condition is true, which NumPy calls {@code default}; 0 by
   *     default
   * @return a tensor of the broadcast shape, in the promoted dtype of the choices and otherwise;
   *     bool choices with an integer otherwise give int32
   * @throws IllegalArgumentException if the lists are empty or differ in length, the shapes do not
   *     broadcast, a tensor holds strings, float8 choices are mixed with another dtype, or
   *     otherwise does not fit the dtype
   */
  @Op
  public static Value select(
      List<Value> condlist,
      List<Value> choicelist,
      @Default("0") @Keras("default") Number otherwise) {
    if (condlist.isEmpty() || condlist.size() != choicelist.size()) {
      throw Checks.invalid(
          "needs one choice for each condition, and at least one, not "
              + choicelist.size()
              + " for "
              + condlist.size());
    }
    DType dtype =
        Promotion.withLiteral(
            choicelist.stream().map(Value::dtype).reduce(Promotion::of).orElseThrow(),
            Literals.javaType(otherwise));
    OpContext context = choicelist.get(0).context();
    return context.fold(
        Constants.scalar(context, Checks.numeric(dtype), otherwise),
        0,
        choicelist.size(),
        (later, back) -> {
          int i = choicelist.size() - 1 - back.intValue();
          return truth(condlist.get(i)).select(choicelist.get(i).cast(dtype), later);
        });
  }
}
