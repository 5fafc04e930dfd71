package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.arithmetic;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import java.util.List;

/** Makes complex numbers, and takes them apart. */
@Ops(Family.MATH)
public final class ComplexNumbers {

  private ComplexNumbers() {}

  @Op
  public static Value real(Value x) {
    return arithmetic(x.dtype()).isComplex() ? x.unary(OpCode.REAL) : x;
  }

  @Op
  public static Value imag(Value x) {
    return arithmetic(x.dtype()).isComplex()
        ? x.unary(OpCode.IMAG)
        : Constants.zeros(x.context(), x.type());
  }

  @Op
  public static Value conj(Value x) {
    return arithmetic(x.dtype()).isComplex()
        ? x.unary(OpCode.REAL).binary(OpCode.COMPLEX, x.unary(OpCode.IMAG).negative())
        : x;
  }

  @Op
  public static Value conjugate(Value x) {
    return conj(x);
  }

  @Op
  public static Value complex(Input real, Input imag) {
    Operands operands = Operands.of(real, imag);
    DType result = Promotion.complexOf(Checks.real(operands.promoted()));
    return operands.run(OpCode.COMPLEX, result.realPart(), result);
  }

  @Op
  public static Value angle(Value x) {
    return x.dtype().isComplex()
        ? Trigonometry.atan2(imag(x), real(x))
        : rounded(x, a -> Trigonometry.atan2(a.constant(0), a));
  }

  @Op
  public static Value polar(Input abs, Input angle) {
    Operands operands = Operands.of(abs, angle);
    Value[] both = operands.as(Promotion.complexOf(Checks.real(operands.promoted())).realPart());
    return ofParts(both[0].times(both[1].cos()), both[0].times(both[1].sin()));
  }

  @Op
  public static Value viewAsComplex(Value x) {
    if (x.rank() == 0 || x.dim(-1) != 2) {
      throw invalid("the last axis of " + x.type() + " must hold 2 parts");
    }
    Value parts = x.cast(Promotion.complexOf(Checks.real(x.dtype())).realPart());
    return ofParts(parts.part(-1, 0, 1), parts.part(-1, 1, 1))
        .reshape(Arrays.copyOf(x.dims(), x.rank() - 1));
  }

  @Op
  public static Value viewAsReal(Value x) {
    return Joining.stack(List.of(real(x), imag(x)), -1);
  }

  /** Of two parts of one dtype, float32 or float64. */
  static Value ofParts(Value real, Value imag) {
    return real.binary(OpCode.COMPLEX, imag);
  }
}
