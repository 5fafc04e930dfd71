package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ELEMENTWISE;
import static io.isomer.internal.prims.OpDefinition.PRIMITIVE;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.DIVISOR;
import static io.isomer.internal.prims.Vjp.Saves.EVERYTHING;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.Saves.OTHER_INPUT;
import static io.isomer.internal.prims.Vjp.Saves.RESULT;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import org.jspecify.annotations.Nullable;

/** Element-wise arithmetic and functions. Where one has no derivative, its gradient is JAX's. */
final class MathPrims {
  private static final double ERFC_TAIL = 1.5;

  private MathPrims() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case NEGATIVE -> function(PRIMITIVE, NOTHING, (s, i) -> s.g().negative());
      case ABS ->
          define(
              ELEMENTWISE,
              ResultTypes.broadcastAs(DType::realPart),
              PRIMITIVE,
              vjp(INPUTS, MathPrims::absVjp),
              Batcher::broadcasting);
      case ADD -> function(PRIMITIVE, NOTHING, (s, i) -> s.g());
      case SUBTRACT ->
          function(
              PRIMITIVE, NOTHING, (s, i) -> i == 0 ? s.g() : s.g().sumTo(s.dims(1)).negative());
      case MULTIPLY -> function(PRIMITIVE, OTHER_INPUT, (s, i) -> s.g().times(s.input(1 - i)));
      case DIVIDE -> function(PRIMITIVE, DIVISOR, MathPrims::divideVjp);
      case FLOOR_DIVIDE -> ElementwisePrims.flat(PRIMITIVE);
      case MOD -> function(PRIMITIVE, INPUTS, MathPrims::modVjp);
      case POWER -> function(PRIMITIVE, EVERYTHING, MathPrims::powerVjp);
      case ATAN2 -> function(PRIMITIVE, INPUTS, MathPrims::atan2Vjp);
      case MAXIMUM, MINIMUM -> function(PRIMITIVE, INPUTS, MathPrims::extremeVjp);
      case SQRT -> function(PRIMITIVE, RESULT, (s, i) -> s.g().dividedBy(s.y().times(2)));
      case RSQRT ->
          function(
              (op, x) -> x[0].constant(1).dividedBy(x[0].sqrt()),
              EVERYTHING,
              (s, i) -> s.g().times(s.y().dividedBy(s.x()).times(-0.5)));
      case EXP -> function(PRIMITIVE, RESULT, (s, i) -> s.g().times(s.y()));
      case EXPM1 -> function(PRIMITIVE, INPUTS, (s, i) -> s.g().times(s.x().exp()));
      case LOG -> function(PRIMITIVE, INPUTS, (s, i) -> s.g().dividedBy(s.x()));
      case LOG1P -> function(PRIMITIVE, INPUTS, (s, i) -> s.g().dividedBy(s.x().plus(1)));
      case SIN -> function(PRIMITIVE, INPUTS, (s, i) -> s.g().times(s.x().cos()));
      case COS -> function(PRIMITIVE, INPUTS, (s, i) -> s.g().times(s.x().sin()).negative());
      case TANH -> function(PRIMITIVE, RESULT, MathPrims::tanhVjp);
      case ERF -> function(PRIMITIVE, INPUTS, MathPrims::erfVjp);
      case ERFC -> function(MathPrims::erfc, INPUTS, MathPrims::erfVjp);
      case SIGMOID -> function(MathPrims::sigmoid, RESULT, MathPrims::sigmoidVjp);
      case RELU ->
          function(
              (op, x) -> x[0].maximum(x[0].constant(0)),
              RESULT,
              (s, i) -> s.g().onlyWhere(s.y().isGreater(0)));
      default -> throw new AssertionError(code);
    };
  }

  static OpDefinition function(
      OpDefinition.@Nullable Decomposition decomposition, Vjp.Saves saves, Vjp.PerInput rule) {
    return define(
        ELEMENTWISE, ResultTypes.BROADCAST, decomposition, vjp(saves, rule), Batcher::broadcasting);
  }

  private static Value absVjp(VjpContext s, int input) {
    Value x = s.x();
    if (!x.dtype().isComplex()) {
      return x.isLess(0).select(s.g().negative(), s.g());
    }
    Value direction = x.unary(OpCode.SIGN);
    return direction
        .unary(OpCode.REAL)
        .times(s.g())
        .binary(OpCode.COMPLEX, direction.unary(OpCode.IMAG).times(s.g()).negative());
  }

  private static Value divideVjp(VjpContext s, int input) {
    Value share = s.g().dividedBy(s.input(1));
    return input == 0 ? share : share.times(s.y()).negative();
  }

  private static Value modVjp(VjpContext s, int input) {
    return input == 0
        ? s.g()
        : s.g().times(s.x().binary(OpCode.FLOOR_DIVIDE, s.input(1))).negative();
  }

  /** The gradient is 0 for a base whose exponent is 0, and for an exponent whose base is 0. */
  private static Value powerVjp(VjpContext s, int input) {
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
  private static Value atan2Vjp(VjpContext s, int input) {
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
  private static Value extremeVjp(VjpContext s, int input) {
    Value own = s.input(input);
    Value other = s.input(1 - input);
    Value wins = s.operation.code() == OpCode.MAXIMUM ? other.isLess(own) : own.isLess(other);
    return wins.select(s.g(), s.g().times(0.5).onlyWhere(own.isEqual(other)));
  }

  private static Value tanhVjp(VjpContext s, int input) {
    Value y = s.y();
    return s.g().times(y.plus(1).times(y.constant(1).minus(y)));
  }

  /** Where 1 - erf would cancel, Laplace's continued fraction takes over. */
  private static Value erfc(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Value far = x.maximum(x.constant(ERFC_TAIL));
    int terms = x.dtype() == DType.FLOAT64 ? 90 : 24;
    Value fraction =
        x.context()
            .fold(
                far,
                0,
                terms,
                (below, i) -> far.plus(x.constant((terms - i) / 2.0).dividedBy(below)));
    Value tail = far.times(far).negative().exp().dividedBy(fraction.times(Math.sqrt(Math.PI)));
    return x.isLess(ERFC_TAIL).select(x.constant(1).minus(x.unary(OpCode.ERF)), tail);
  }

  private static Value erfVjp(VjpContext s, int input) {
    double scale = (s.operation.code() == OpCode.ERF ? 2 : -2) / Math.sqrt(Math.PI);
    return s.x().times(s.x()).negative().exp().times(scale).times(s.g());
  }

  /** Exponentiates only what is not positive, so that nothing overflows. */
  private static Value sigmoid(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Value small = x.abs().negative().exp();
    return x.isLess(0).select(small, x.constant(1)).dividedBy(small.plus(1));
  }

  private static Value sigmoidVjp(VjpContext s, int input) {
    Value y = s.y();
    return s.g().times(y.times(y.constant(1).minus(y)));
  }
}
