package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.host.Elements;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.spi.OpCode;

/** The six comparisons, and how each meets a literal that the dtype cannot hold. */
enum Relation {
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_EQUAL,
  GREATER,
  GREATER_EQUAL;

  Value apply(Operands operands) {
    OpContext context = operands.context();
    DType dtype = operands.promoted();
    if (!isEquality() && (dtype.isComplex() || dtype == DType.STRING)) {
      throw Checks.invalid(dtype + " has no order");
    }
    Object left = operands.get(0);
    Object right = operands.get(1);
    if (dtype == DType.STRING || (left instanceof Value && right instanceof Value)) {
      context.withinLimit(operands.shape().withDtype(DType.BOOL));
      Value[] values = operands.as(dtype.isFloat8() ? DType.FLOAT32 : dtype);
      return between(values[0], values[1]);
    }
    if (right instanceof Value tensor) {
      return mirrored().against(tensor, rounded(Literals.number(left), tensor.dtype()));
    }
    return left instanceof Value tensor
        ? against(tensor, rounded(Literals.number(right), tensor.dtype()))
        : against(Constants.scalar(context, Literals.javaType(left), left), Literals.number(right));
  }

  /**
   * A literal is first rounded to the float that it meets, unless it is past that float's range.
   */
  private static Number rounded(Number literal, DType dtype) {
    double nearest =
        dtype.realPart().isFloat() ? Elements.nearest(literal, dtype.realPart()) : Double.NaN;
    return Double.isFinite(nearest) ? Double.valueOf(nearest) : literal;
  }

  private boolean isEquality() {
    return this == EQUAL || this == NOT_EQUAL;
  }

  private Relation mirrored() {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> this;
      case LESS -> GREATER;
      case LESS_EQUAL -> GREATER_EQUAL;
      case GREATER -> LESS;
      case GREATER_EQUAL -> LESS_EQUAL;
    };
  }

  private Value between(Value a, Value b) {
    return switch (this) {
      case EQUAL -> a.isEqual(b);
      case NOT_EQUAL -> a.binary(OpCode.NOT_EQUAL, b);
      case LESS -> a.isLess(b);
      case LESS_EQUAL -> a.binary(OpCode.LESS_EQUAL, b);
      case GREATER, GREATER_EQUAL -> mirrored().between(b, a);
    };
  }

  /** Compares with a neighbour of the literal instead: no value of the dtype lies between them. */
  private Value against(Value tensor, Number literal) {
    DType dtype =
        tensor.dtype() == DType.BOOL
            ? DType.UINT8
            : tensor.dtype().isFloat8() ? DType.FLOAT32 : tensor.dtype();
    if (Double.isNaN(literal.doubleValue())) {
      return everywhere(tensor);
    }
    Number neighbour =
        dtype.isInteger()
            ? Literals.truncated(literal).max(Literals.lowest(dtype)).min(Literals.highest(dtype))
            : (Number) Elements.nearest(literal, dtype.realPart());
    int side =
        Literals.isFinite(neighbour) && Literals.isFinite(literal)
            ? Literals.exact(neighbour).compareTo(Literals.exact(literal))
            : infinity(neighbour) - infinity(literal);
    if (side != 0 && isEquality()) {
      return everywhere(tensor);
    }
    if (dtype.isFloat() && side * neighbour.doubleValue() > 0) {
      // The neighbour nearer zero leaves zeros on their side of the literal, even if it is flushed.
      neighbour = Elements.nextTowardsZero(neighbour.doubleValue(), dtype);
      side = -side;
    }
    Relation comparison = this;
    if (side != 0) {
      boolean below = this == LESS || this == LESS_EQUAL;
      comparison = side > 0 ? (below ? LESS : GREATER_EQUAL) : (below ? LESS_EQUAL : GREATER);
    }
    Value values = tensor.cast(dtype);
    return comparison.between(values, values.constant(neighbour));
  }

  private static int infinity(Number number) {
    return Literals.isFinite(number) ? 0 : (int) Math.signum(number.doubleValue());
  }

  /** The answer when no element can equal the literal, nor be ordered with it. */
  private Value everywhere(Value tensor) {
    return Constants.full(tensor.context(), tensor.type().withDtype(DType.BOOL), this == NOT_EQUAL);
  }
}
