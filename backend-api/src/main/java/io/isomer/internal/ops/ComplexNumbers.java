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

  /**
   * Takes the real part of each element.
   *
   * <p>A real tensor keeps its values.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; complex64 gives float32, and complex128 float64
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value real(Value x) {
    return arithmetic(x.dtype()).isComplex() ? x.unary(OpCode.REAL) : x;
  }

  /**
   * Takes the imaginary part of each element.
   *
   * <p>A real tensor gives zeros.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; complex64 gives float32, and complex128 float64
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value imag(Value x) {
    return arithmetic(x.dtype()).isComplex()
        ? x.unary(OpCode.IMAG)
        : Constants.zeros(x.context(), x.type());
  }

  /**
   * Computes the complex conjugate of each element.
   *
   * <p>A real tensor keeps its values.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value conj(Value x) {
    return arithmetic(x.dtype()).isComplex()
        ? x.unary(OpCode.REAL).binary(OpCode.COMPLEX, x.unary(OpCode.IMAG).negative())
        : x;
  }

  /**
   * Computes the complex conjugate of each element. This is another name for {@code conj}.
   *
   * <p>A real tensor keeps its values.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value conjugate(Value x) {
    return conj(x);
  }

  /**
   * Builds complex numbers from their real and imaginary parts.
   *
   * @param real the real parts: a real tensor or a number
   * @param imag the imaginary parts: a real tensor that broadcasts with real, or a number
   * @return a tensor of the broadcast shape: complex128 if the promoted dtype has 64 bits, and
   *     complex64 otherwise
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value complex(Input real, Input imag) {
    Operands operands = Operands.of(real, imag);
    DType result = Promotion.complexOf(Checks.real(operands.promoted()));
    return operands.run(OpCode.COMPLEX, result.realPart(), result);
  }

  /**
   * Computes the phase angle of each complex number, in radians from -pi to pi.
   *
   * <p>A real gives pi if it is negative or -0.0, and 0 if it is positive or 0.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; complex64 gives float32, and complex128 float64; bools
   *     and integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value angle(Value x) {
    return x.dtype().isComplex()
        ? Trigonometry.atan2(imag(x), real(x))
        : rounded(x, a -> Trigonometry.atan2(a.constant(0), a));
  }

  /**
   * Builds complex numbers from their magnitudes and phase angles.
   *
   * <p>The result is {@code abs * cos(angle) + i * abs * sin(angle)}.
   *
   * @param abs the magnitudes: a real tensor or a number
   * @param angle the angles in radians: a real tensor that broadcasts with abs, or a number
   * @return a tensor of the broadcast shape: complex128 if the promoted dtype has 64 bits, and
   *     complex64 otherwise
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value polar(@Keras("abs_") Input abs, Input angle) {
    Operands operands = Operands.of(abs, angle);
    Value[] both = operands.as(Promotion.complexOf(Checks.real(operands.promoted())).realPart());
    return ofParts(both[0].times(both[1].cos()), both[0].times(both[1].sin()));
  }

  /**
   * Converts pairs of reals along the last axis to complex numbers.
   *
   * <p>This is the inverse of {@code viewAsReal}.
   *
   * <pre>{@code
   * k.viewAsComplex(k.array(new float[][] {{1, 2}, {3, 4}})); // [1+2j, 3+4j]
   * }</pre>
   *
   * @param x a real tensor of shape (..., 2), with each real part before its imaginary part
   * @return a tensor of x's shape without the last axis: complex128 if x's dtype has 64 bits, and
   *     complex64 otherwise
   * @throws IllegalArgumentException if x is a scalar, its last dimension is not 2, or it holds
   *     complex numbers, strings or float8
   */
  @Op
  public static Value viewAsComplex(Value x) {
    if (x.rank() == 0 || x.dim(-1) != 2) {
      throw invalid("the last axis of " + x.type() + " must hold 2 parts");
    }
    Value parts = x.cast(Promotion.complexOf(Checks.real(x.dtype())).realPart());
    return ofParts(parts.part(-1, 0, 1), parts.part(-1, 1, 1))
        .reshape(Arrays.copyOf(x.dims(), x.rank() - 1));
  }

  /**
   * Splits complex numbers into their real and imaginary parts, along a new last axis.
   *
   * <p>This is the inverse of {@code viewAsComplex}. A real tensor gets imaginary parts of 0.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape with a new last axis of length 2: float32 for complex64, float64
   *     for complex128, and otherwise of x's dtype
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value viewAsReal(Value x) {
    return Joining.stack(List.of(real(x), imag(x)), -1);
  }

  /** Of two parts of one dtype, float32 or float64. */
  static Value ofParts(Value real, Value imag) {
    return real.binary(OpCode.COMPLEX, imag);
  }
}
