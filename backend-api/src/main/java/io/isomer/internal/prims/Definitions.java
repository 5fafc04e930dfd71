package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.Kind.CONVERTS;
import static io.isomer.internal.prims.OpDefinition.Kind.CREATES;
import static io.isomer.internal.prims.OpDefinition.Kind.DECIDES;
import static io.isomer.internal.prims.OpDefinition.Kind.ELEMENTWISE;
import static io.isomer.internal.prims.OpDefinition.Kind.MOVES;
import static io.isomer.internal.prims.OpDefinition.Kind.SELECTS;
import static io.isomer.internal.prims.Vjp.Saves.DIVISOR;
import static io.isomer.internal.prims.Vjp.Saves.EVERYTHING;
import static io.isomer.internal.prims.Vjp.Saves.FIRST_INPUT;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.Saves.OTHER_INPUT;
import static io.isomer.internal.prims.Vjp.Saves.RESULT;

import io.isomer.DType;
import io.isomer.internal.dense.OnHost;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import org.jspecify.annotations.Nullable;

/** The table of steps. Its switch has no default, so a code without a row does not compile. */
public final class Definitions {
  /** Filled on demand, since linking every row's functions would slow the first call. */
  private static final @Nullable OpDefinition[] ROWS = new OpDefinition[OpCode.values().length];

  private Definitions() {}

  @SuppressWarnings("EnumOrdinal") // An EnumMap is not safe to fill from many threads.
  public static OpDefinition of(OpCode code) {
    OpDefinition row = ROWS[code.ordinal()];
    if (row == null) {
      row = define(code);
      ROWS[code.ordinal()] = row;
    }
    return row;
  }

  /** Whether an engine checks the values of a step's second input. */
  public static boolean mayThrow(Operation step) {
    return step.code() == OpCode.TAKE
        || step.code() == OpCode.TAKE_ALONG_AXIS
        || (step.code() == OpCode.POWER && step.dtype().isSignedInteger());
  }

  private static OpDefinition define(OpCode code) {
    return switch (code) {
      case FILL, RANGE -> primitive(CREATES);
      case THREEFRY -> optional(ELEMENTWISE, Threefry::compose);
      case RESHAPE -> moves((s, i) -> s.g().reshape(s.dims(0)));
      case VIEW -> primitive(MOVES);
      case TRANSPOSE -> moves(MoveGradients::transpose);
      case BROADCAST -> moves((s, i) -> s.g());
      case CONCATENATE -> moves(MoveGradients::concatenate);
      case SLICE -> moves(MoveGradients::slice);
      case TAKE -> moves(MoveGradients::take).withIndexInput(1);
      case TAKE_ALONG_AXIS -> moves(MoveGradients::takeAlongAxis).withIndexInput(1);
      case GATHER -> gathers(OpCode.TAKE, MoveGradients::take);
      case GATHER_ALONG_AXIS -> gathers(OpCode.TAKE_ALONG_AXIS, MoveGradients::takeAlongAxis);
      case UPDATE -> moves(Blocks::update, Blocks::gradient).withIndexInput(2);
      case WHERE -> moves(MoveGradients::where).withIndexInput(0);
      case TRANSFER -> moves(Fallbacks::transfer, (s, i) -> s.g());
      case PAD -> moves(Fallbacks::pad, MoveGradients::pad);
      case TILE -> moves(Fallbacks::tile, MoveGradients::tile);

      case CAST -> primitive(CONVERTS).with(NOTHING, (s, i) -> s.g());
      case REAL -> converts(ComplexFallbacks::part, (s, i) -> s.g());
      case IMAG -> converts(ComplexFallbacks::part, ElementwiseGradients::imag);
      case COMPLEX -> converts(ComplexFallbacks::join, ElementwiseGradients::complex);

      case FLOOR, ROUND, FLOOR_DIVIDE, AND, OR, XOR, LEFT_SHIFT, RIGHT_SHIFT ->
          primitive(ELEMENTWISE);
      case CEIL ->
          optional(ELEMENTWISE, (step, x) -> x[0].negative().unary(OpCode.FLOOR).negative());
      case SIGN -> optional(ELEMENTWISE, Fallbacks::sign);
      case NOT -> optional(ELEMENTWISE, Fallbacks::not);
      case NEGATIVE -> function(NOTHING, (s, i) -> s.g().negative());
      case ABS -> function(INPUTS, ElementwiseGradients::abs);
      case SQRT -> function(RESULT, (s, i) -> s.g().dividedBy(s.y().times(2)));
      case EXP -> function(RESULT, (s, i) -> s.g().times(s.y()));
      case EXPM1 -> function(INPUTS, (s, i) -> s.g().times(s.x().exp()));
      case LOG -> function(INPUTS, (s, i) -> s.g().dividedBy(s.x()));
      case LOG1P -> function(INPUTS, (s, i) -> s.g().dividedBy(s.x().plus(1)));
      case SIN -> function(INPUTS, (s, i) -> s.g().times(s.x().cos()));
      case COS -> function(INPUTS, (s, i) -> s.g().times(s.x().sin()).negative());
      case TANH -> function(RESULT, ElementwiseGradients::tanh);
      case ERF -> function(INPUTS, ElementwiseGradients::erf);
      case ADD -> function(NOTHING, (s, i) -> s.g());
      case SUBTRACT -> function(NOTHING, ElementwiseGradients::subtract);
      case MULTIPLY -> function(OTHER_INPUT, (s, i) -> s.g().times(s.input(1 - i)));
      case DIVIDE -> function(DIVISOR, ElementwiseGradients::divide);
      case MOD -> function(INPUTS, ElementwiseGradients::mod);
      case POWER -> function(EVERYTHING, ElementwiseGradients::power);
      case ATAN2 -> function(INPUTS, ElementwiseGradients::atan2);
      case MAXIMUM, MINIMUM -> function(INPUTS, ElementwiseGradients::extreme);
      case ERFC -> function(Fallbacks::erfc, INPUTS, ElementwiseGradients::erf);
      case SIGMOID -> function(Fallbacks::sigmoid, RESULT, ElementwiseGradients::sigmoid);
      case RSQRT -> function(Fallbacks::rsqrt, EVERYTHING, ElementwiseGradients::rsqrt);
      case RELU -> function(Fallbacks::relu, RESULT, ElementwiseGradients::relu);

      case EQUAL, LESS, LESS_EQUAL, ARGMAX, ARGMIN, ARGSORT -> primitive(DECIDES);
      case NOT_EQUAL -> optional(DECIDES, (step, x) -> x[0].isEqual(x[1]).not());
      case IS_NAN ->
          optional(DECIDES, (step, x) -> x[0].binary(OpCode.NOT_EQUAL, x[0], DType.BOOL));
      case IS_INF -> optional(DECIDES, (step, x) -> x[0].abs().isEqual(Double.POSITIVE_INFINITY));
      case IS_FINITE -> optional(DECIDES, (step, x) -> x[0].abs().isLess(Double.POSITIVE_INFINITY));
      case TOP_K -> optional(DECIDES, Fallbacks::topK);

      case MAX, MIN -> primitive(SELECTS).with(EVERYTHING, ReductionGradients::extreme);
      case MAX_POOL ->
          optional(SELECTS, PoolSteps::maxPool)
              .with(INPUTS, (s, i) -> s.run(OpCode.MAX_POOL_GRADIENT, 0, s.x(), s.g()));

      case SUM -> primitive(ACCUMULATES).with(NOTHING, ReductionGradients::sum);
      case PROD -> primitive(ACCUMULATES).with(INPUTS, ReductionGradients::prod);
      case CUMSUM -> primitive(ACCUMULATES).with(NOTHING, ReductionGradients::cumsum);
      case MATMUL -> primitive(ACCUMULATES).with(OTHER_INPUT, ReductionGradients::matmul);
      case MATMUL_TRANSPOSED -> sums(Products::spelledOut, OTHER_INPUT, Products::gradient);
      case MEAN -> sums(Fallbacks::mean, NOTHING, ReductionGradients::mean);
      case SOFTMAX -> sums(Fallbacks::softmax, RESULT, ReductionGradients::softmax);
      case LOG_SOFTMAX -> sums(Fallbacks::softmax, INPUTS, ReductionGradients::logSoftmax);
      case SCATTER ->
          sums(Segments::scatter, INPUTS, ReductionGradients::scatter).withIndexInput(1);
      case RESIZE -> sums(Resampling::resize, NOTHING, Resampling::gradientOfResize);
      case CONV, CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT -> overWindows(code);
      case MAX_POOL_GRADIENT, AVERAGE_POOL, AVERAGE_POOL_GRADIENT -> overWindows(code);
      case LU, CHOLESKY, TRIANGULAR_SOLVE, QR, SVD, EIGH, EIG -> overWholeAxes(code);
      case FFT, REAL_FFT, INVERSE_REAL_FFT -> overWholeAxes(code);
    };
  }

  private static OpDefinition overWindows(OpCode code) {
    return switch (code) {
      case CONV -> sums(ConvSteps::conv, OTHER_INPUT, ConvSteps::gradientOfConv);
      case CONV_INPUT_GRADIENT ->
          sums(ConvSteps::inputGradient, OTHER_INPUT, ConvSteps::gradientOfInputGradient);
      case CONV_KERNEL_GRADIENT ->
          sums(ConvSteps::kernelGradient, OTHER_INPUT, ConvSteps::gradientOfKernelGradient);
      case MAX_POOL_GRADIENT ->
          sums(PoolSteps::maxPoolGradient, FIRST_INPUT, PoolSteps::gradientOfMaxPoolGradient);
      case AVERAGE_POOL -> sums(PoolSteps::averagePool, NOTHING, PoolSteps::gradientOfAveragePool);
      case AVERAGE_POOL_GRADIENT ->
          sums(PoolSteps::averagePoolGradient, NOTHING, PoolSteps::gradientOfAveragePoolGradient);
      default -> throw new AssertionError(code);
    };
  }

  private static OpDefinition overWholeAxes(OpCode code) {
    return switch (code) {
      case LU -> dense(RESULT, MatrixGradients::lu);
      case CHOLESKY -> dense(RESULT, MatrixGradients::cholesky);
      case TRIANGULAR_SOLVE -> dense(EVERYTHING, MatrixGradients::triangularSolve);
      case QR -> dense(RESULT, MatrixGradients::qr);
      case SVD -> dense(EVERYTHING, MatrixGradients::svd);
      case EIGH -> dense(RESULT, MatrixGradients::eigh);
      case EIG -> dense(RESULT, MatrixGradients::eig);
      case FFT -> dense(NOTHING, (s, i) -> s.run(OpCode.FFT, 0, s.g()));
      case REAL_FFT -> dense(NOTHING, Spectra::gradientOfReal);
      case INVERSE_REAL_FFT -> dense(NOTHING, Spectra::gradientOfInverse);
      default -> throw new AssertionError(code);
    };
  }

  private static OpDefinition function(Vjp.Saves saves, Vjp.Rule rule) {
    return primitive(ELEMENTWISE).with(saves, rule);
  }

  private static OpDefinition function(
      OpDefinition.Decomposition decomposition, Vjp.Saves saves, Vjp.Rule rule) {
    return optional(ELEMENTWISE, decomposition).with(saves, rule);
  }

  private static OpDefinition moves(Vjp.Rule rule) {
    return primitive(MOVES).with(NOTHING, rule);
  }

  private static OpDefinition moves(OpDefinition.Decomposition decomposition, Vjp.Rule rule) {
    return optional(MOVES, decomposition).with(NOTHING, rule);
  }

  private static OpDefinition gathers(OpCode checked, Vjp.Rule rule) {
    return moves(
            (step, x) -> x[0].context().run(checked, step.result(), step.attributes(), x), rule)
        .withIndexInput(1);
  }

  private static OpDefinition converts(OpDefinition.Decomposition decomposition, Vjp.Rule rule) {
    return optional(CONVERTS, decomposition).with(NOTHING, rule);
  }

  private static OpDefinition sums(
      OpDefinition.Decomposition decomposition, Vjp.Saves saves, Vjp.Rule rule) {
    return optional(ACCUMULATES, decomposition).with(saves, rule);
  }

  private static OpDefinition dense(Vjp.Saves saves, Vjp.Rule rule) {
    return optional(OpDefinition.Kind.DENSE, OnHost::run).with(saves, rule);
  }

  private static OpDefinition primitive(OpDefinition.Kind kind) {
    return new OpDefinition(kind, -1, null, null);
  }

  private static OpDefinition optional(
      OpDefinition.Kind kind, OpDefinition.Decomposition decomposition) {
    return new OpDefinition(kind, -1, decomposition, null);
  }
}
