package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Complex ops in terms of real ones, so that an engine needs no complex arithmetic. */
final class ComplexDecompositions {
  private ComplexDecompositions() {}

  /** The op on real parts, or null if its own decomposition serves complex numbers too. */
  static @Nullable Value decompose(Operation op, Value[] inputs) {
    Value x = inputs[0];
    DType result = op.result().dtype();
    return switch (op.code()) {
      case CAST -> cast(x, result);
      case NEGATIVE, ROUND -> interleaved(x).unary(op.code()).view(result, x.dims());
      case ADD, SUBTRACT, SUM, MEAN, CUMSUM -> eachPart(op, inputs, OpCode.COMPLEX);
      case EQUAL, IS_FINITE -> eachPart(op, inputs, OpCode.AND);
      case IS_NAN, IS_INF -> eachPart(op, inputs, OpCode.OR);
      case MATMUL -> Complex.of(x).product(Complex.of(inputs[1]), Value::matmul).join(result);
      case PROD -> product(op, x);
      case ABS -> Complex.wide(x).modulus().cast(result);
      case NOT_EQUAL, SCATTER, MATMUL_TRANSPOSED -> null;
      default -> function(op, inputs).join(result);
    };
  }

  private static Complex function(Operation op, Value[] inputs) {
    Complex z = Complex.wide(inputs[0]);
    return switch (op.code()) {
      case MULTIPLY -> z.times(Complex.wide(inputs[1]));
      case DIVIDE -> z.dividedBy(Complex.wide(inputs[1]));
      case POWER -> z.power(Complex.wide(inputs[1]));
      case SIGN -> z.sign();
      case SQRT -> z.sqrt();
      case RSQRT -> z.one().dividedBy(z.sqrt());
      case EXP -> z.exp();
      case EXPM1 -> z.expm1();
      case LOG -> z.log();
      case LOG1P -> z.log1p();
      case SIN -> z.sin();
      case COS -> z.cos();
      case TANH -> z.tanh();
      default -> throw new IllegalStateException("no complex decomposition for  " + op);
    };
  }

  private static Value interleaved(Value x) {
    return x.view(x.dtype().realPart(), 2 * x.size());
  }

  static Value part(Operation op, Value[] inputs) {
    Value x = inputs[0];
    return interleaved(x).slice(0, op.code() == OpCode.REAL ? 0 : 1, x.size(), 2).reshape(x.dims());
  }

  static Value join(Operation op, Value[] inputs) {
    TensorType result = op.result();
    List<Value> columns =
        Stream.of(inputs)
            .map(part -> part.broadcastTo(result.dims()).reshape(result.size(), 1))
            .toList();
    return Value.concatenate(columns, 1).view(result.dtype(), result.dims());
  }

  private static Value cast(Value x, DType target) {
    if (!x.dtype().isComplex()) {
      Value real = x.cast(target.realPart());
      return real.binary(OpCode.COMPLEX, real.constant(0));
    }
    if (target.isComplex()) {
      return interleaved(x).cast(target.realPart()).view(target, x.dims());
    }
    Value real = x.unary(OpCode.REAL).cast(target);
    return target == DType.BOOL ? real.or(x.unary(OpCode.IMAG).cast(target)) : real;
  }

  /** Runs the op on the real parts and on the imaginary parts, and combines the two. */
  private static Value eachPart(Operation op, Value[] inputs, OpCode combine) {
    DType result = op.result().dtype();
    List<Value> results = new ArrayList<>();
    for (OpCode part : List.of(OpCode.REAL, OpCode.IMAG)) {
      Value[] parts = Arrays.stream(inputs).map(input -> input.unary(part)).toArray(Value[]::new);
      results.add(
          inputs[0]
              .context()
              .run(op.code(), op.result().withDtype(result.realPart()), op.attributes(), parts));
    }
    return results.get(0).binary(combine, results.get(1));
  }

  /** Multiplies the two halves of each reduced axis, until one element is left. */
  private static Value product(Operation op, Value x) {
    Value partial = x.cast(DType.COMPLEX128);
    for (int axis : op.axes()) {
      while (partial.dim(axis) > 1) {
        long half = partial.dim(axis) / 2;
        Value pairs = partial.slice(axis, 0, half, 1).times(partial.slice(axis, half, half, 1));
        partial =
            Value.concatenate(
                List.of(pairs, partial.slice(axis, 2 * half, partial.dim(axis) % 2, 1)), axis);
      }
    }
    return partial.cast(x.dtype()).reshape(op.result().dims());
  }
}
