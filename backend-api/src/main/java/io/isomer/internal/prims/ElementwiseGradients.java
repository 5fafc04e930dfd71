package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;

/**
 * The gradients of element-wise steps that do not fit a line of {@link Definitions}. Kinks follow
 * JAX.
 */
final class ElementwiseGradients {
  private ElementwiseGradients() {}

  static Value abs(VjpContext s, int input) {
    Value x = s.x();
    if (!x.dtype().isComplex()) {
      return x.isLess(0).select(s.g().negative(), s.g());
    }
    Value direction = x.unary(OpCode.SIGN);
    DType part = x.dtype().realPart();
    return direction
        .unary(OpCode.REAL, part)
        .times(s.g())
        .binary(
            OpCode.COMPLEX, direction.unary(OpCode.IMAG, part).times(s.g()).negative(), x.dtype());
  }

  static Value imag(VjpContext s, int input) {
    return s.g().constant(0).binary(OpCode.COMPLEX, s.g().negative(), s.operation.dtype());
  }

  static Value complex(VjpContext s, int input) {
    DType part = s.operation.dtype();
    return input == 0 ? s.g().unary(OpCode.REAL, part) : s.g().unary(OpCode.IMAG, part).negative();
  }

  static Value erf(VjpContext s, int input) {
    double scale = (s.operation.code() == OpCode.ERF ? 2 : -2) / Math.sqrt(Math.PI);
    return s.x().times(s.x()).negative().exp().times(scale).times(s.g());
  }

  static Value tanh(VjpContext s, int input) {
    Value y = s.y();
    return s.g().times(y.plus(1)).times(y.constant(1).minus(y));
  }

  static Value sigmoid(VjpContext s, int input) {
    Value y = s.y();
    return s.g().times(y.times(y.constant(1).minus(y)));
  }

  static Value relu(VjpContext s, int input) {
    return s.g().onlyWhere(s.g().constant(0).isLess(s.y()));
  }

  static Value rsqrt(VjpContext s, int input) {
    return s.g().times(s.y().dividedBy(s.x()).times(-0.5));
  }

  static Value subtract(VjpContext s, int input) {
    return input == 0 ? s.g() : s.g().sumTo(s.dims(1)).negative();
  }

  static Value divide(VjpContext s, int input) {
    Value share = s.g().dividedBy(s.input(1));
    return input == 0 ? share : share.times(s.y()).negative();
  }

  static Value mod(VjpContext s, int input) {
    return input == 0
        ? s.g()
        : s.g().times(s.x().binary(OpCode.FLOOR_DIVIDE, s.input(1))).negative();
  }

  /** The slope is 0 in a base whose exponent is 0, and in an exponent whose base is 0. */
  static Value power(VjpContext s, int input) {
    Value base = s.x();
    Value exponent = s.input(1);
    Value one = base.constant(1);
    if (input == 0) {
      return s.g()
          .times(
              exponent.times(
                  base.binary(
                      OpCode.POWER,
                      exponent.isEqual(0).select(exponent.detached(), exponent.minus(one)))));
    }
    Value zero = base.isEqual(0);
    return s.g().times(zero.select(base.constant(0), s.y()).times(zero.select(one, base).log()));
  }

  /** Scaled, since the squares overflow and underflow long before the gradient does. */
  static Value atan2(VjpContext s, int input) {
    Value scale = s.x().detached().abs().maximum(s.input(1).detached().abs());
    scale = scale.unless(scale.isFinite().not(), 1);
    Value y = s.x().dividedBy(scale);
    Value x = s.input(1).dividedBy(scale);
    return s.g()
        .times(input == 0 ? x : y.negative())
        .dividedBy(x.times(x).plus(y.times(y)))
        .dividedBy(scale);
  }

  /** A tie gives half to each side. */
  static Value extreme(VjpContext s, int input) {
    Value own = s.input(input);
    Value other = s.input(1 - input);
    Value wins = s.operation.code() == OpCode.MAXIMUM ? other.isLess(own) : own.isLess(other);
    return wins.select(s.g(), s.g().times(0.5).onlyWhere(own.isEqual(other)));
  }
}
