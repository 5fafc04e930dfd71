package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Objects;

/** The operands of an element-wise operation: tensors that broadcast, and literals. */
final class Operands {
  private final Input[] operands;
  private final TensorType shape;

  private Operands(Input[] operands) {
    this.operands = operands;
    TensorType common = null;
    for (Input operand : operands) {
      if (operand instanceof Value value) {
        common = common == null ? value.type() : Shapes.broadcast(common, value.type());
      }
    }
    this.shape = common != null ? common : TensorType.of(DType.BOOL);
  }

  static Operands of(Input... operands) {
    return new Operands(operands);
  }

  OpContext context() {
    return operands[0].context();
  }

  /** The shape that they broadcast to, under any dtype. */
  TensorType shape() {
    return shape;
  }

  /** A {@link Value}, or the number, boolean or string of a literal. */
  Object get(int index) {
    return operands[index] instanceof Input.Literal literal ? literal.value() : operands[index];
  }

  /**
   * The dtype of the tensors, raised by a literal of a higher kind. Literals alone count as arrays.
   */
  DType promoted() {
    DType tensors = null;
    DType literals = null;
    for (int i = 0; i < operands.length; i++) {
      if (operands[i] instanceof Value value) {
        tensors = tensors == null ? value.dtype() : Promotion.of(tensors, value.dtype());
      } else {
        DType type = Literals.javaType(get(i));
        literals = literals == null ? type : Promotion.widest(literals, type);
      }
    }
    if (tensors == null) {
      return Objects.requireNonNull(literals);
    }
    return literals == null ? tensors : Promotion.withLiteral(tensors, literals);
  }

  /** All of them in one dtype. Every literal is checked before anything is made. */
  Value[] as(DType dtype) {
    if (operands.length == 2
        && operands[0] instanceof Value left
        && operands[1] instanceof Value right) {
      return new Value[] {left.cast(dtype), right.cast(dtype)};
    }
    for (Input operand : operands) {
      if (operand instanceof Input.Literal literal) {
        if (dtype == DType.STRING) {
          Literals.text(literal.value());
        } else {
          Literals.bits(literal.value(), dtype);
        }
      }
    }
    Value[] values = new Value[operands.length];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          operands[i] instanceof Value value
              ? value.cast(dtype)
              : Constants.scalar(context(), dtype, get(i));
    }
    return values;
  }

  /** Runs one op on all of them in {@code dtype}. */
  Value run(OpCode code, DType dtype, DType result) {
    return context()
        .run(code, context().withinLimit(shape.withDtype(result)), OpContext.NONE, as(dtype));
  }

  Value run(OpCode code, DType dtype) {
    return run(code, dtype, dtype);
  }
}
