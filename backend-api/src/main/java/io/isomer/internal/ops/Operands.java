package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Operand;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Objects;

/** The operands of an element-wise operation: tensors that broadcast, and literals. */
public final class Operands {
  private final OpContext context;

  /** Each is a {@link Value} or a literal. */
  private final Object[] operands;

  private final TensorType shape;

  private Operands(OpContext context, Object[] operands) {
    this.context = context;
    this.operands = operands;
    TensorType common = null;
    for (Object operand : operands) {
      if (operand instanceof Value value) {
        common = common == null ? value.type() : Shapes.broadcast(common, value.type());
      }
    }
    this.shape = common != null ? common : TensorType.of(DType.BOOL);
  }

  /** The arguments of a public method. */
  public static Operands of(OpContext context, Operand... given) {
    Object[] operands = new Object[given.length];
    for (int i = 0; i < given.length; i++) {
      operands[i] =
          given[i] instanceof Literal literal
              ? Checks.required(literal.value(), "an operand")
              : context.use((Tensor) given[i], "an operand");
    }
    return new Operands(context, operands);
  }

  /** For one rule to call another: a value, and a value or a literal. */
  static Operands of(Value first, Object second) {
    return new Operands(first.context(), new Object[] {first, second});
  }

  OpContext context() {
    return context;
  }

  /** The shape that they broadcast to, under any dtype. */
  TensorType shape() {
    return shape;
  }

  Object get(int index) {
    return operands[index];
  }

  /**
   * The dtype of the tensors, raised by a literal of a higher kind. Literals alone count as arrays.
   */
  DType promoted() {
    DType tensors = null;
    DType literals = null;
    for (Object operand : operands) {
      if (operand instanceof Value value) {
        tensors = tensors == null ? value.dtype() : Promotion.of(tensors, value.dtype());
      } else {
        DType type = Literals.javaType(operand);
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
    for (Object operand : operands) {
      if (operand instanceof Value) {
        continue;
      }
      if (dtype == DType.STRING) {
        Literals.text(operand);
      } else {
        Literals.bits(operand, dtype);
      }
    }
    Value[] values = new Value[operands.length];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          operands[i] instanceof Value value
              ? value.cast(dtype)
              : Constants.scalar(context, dtype, operands[i]);
    }
    return values;
  }

  /** Runs one step on all of them in {@code dtype}. */
  Value run(OpCode code, DType dtype, DType result) {
    return context.run(
        code, context.withinLimit(shape.withDtype(result)), OpContext.NONE, as(dtype));
  }

  Value run(OpCode code, DType dtype) {
    return run(code, dtype, dtype);
  }
}
