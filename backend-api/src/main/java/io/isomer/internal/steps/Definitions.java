package io.isomer.internal.steps;

import static io.isomer.internal.steps.Definition.Kind.ACCUMULATES;
import static io.isomer.internal.steps.Definition.Kind.CONVERTS;
import static io.isomer.internal.steps.Definition.Kind.CREATES;
import static io.isomer.internal.steps.Definition.Kind.DECIDES;
import static io.isomer.internal.steps.Definition.Kind.ELEMENTWISE;
import static io.isomer.internal.steps.Definition.Kind.MOVES;
import static io.isomer.internal.steps.Definition.Kind.SELECTS;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import org.jspecify.annotations.Nullable;

/** The table of steps. Its switch has no default, so a code without a row does not compile. */
public final class Definitions {
  /** Filled on demand, since linking every row's functions would slow the first call. */
  private static final @Nullable Definition[] ROWS = new Definition[OpCode.values().length];

  private Definitions() {}

  public static Definition of(OpCode code) {
    Definition row = ROWS[code.ordinal()];
    if (row == null) {
      row = define(code);
      ROWS[code.ordinal()] = row;
    }
    return row;
  }

  private static Definition define(OpCode code) {
    return switch (code) {
      case FILL, RANGE -> primitive(CREATES);
      case RESHAPE, VIEW, TRANSPOSE, BROADCAST, CONCATENATE, SLICE -> primitive(MOVES);
      case TAKE, TAKE_ALONG_AXIS -> primitive(MOVES).withIndexInput(1);
      case WHERE -> primitive(MOVES).withIndexInput(0);
      case TRANSFER -> optional(MOVES, Fallbacks::transfer);
      case PAD -> optional(MOVES, Fallbacks::pad);
      case TILE -> optional(MOVES, Fallbacks::tile);
      case CAST -> primitive(CONVERTS);
      case REAL, IMAG -> optional(CONVERTS, ComplexFallbacks::part);
      case COMPLEX -> optional(CONVERTS, ComplexFallbacks::join);
      case NEGATIVE,
          ABS,
          FLOOR,
          ROUND,
          SQRT,
          EXP,
          EXPM1,
          LOG,
          LOG1P,
          SIN,
          COS,
          TANH,
          ERF,
          ADD,
          SUBTRACT,
          MULTIPLY,
          DIVIDE,
          FLOOR_DIVIDE,
          MOD,
          POWER,
          ATAN2,
          MAXIMUM,
          MINIMUM,
          AND,
          OR,
          XOR,
          LEFT_SHIFT,
          RIGHT_SHIFT ->
          primitive(ELEMENTWISE);
      case CEIL ->
          optional(ELEMENTWISE, (step, x) -> x[0].negative().unary(OpCode.FLOOR).negative());
      case SIGN -> optional(ELEMENTWISE, Fallbacks::sign);
      case RSQRT -> optional(ELEMENTWISE, (step, x) -> x[0].constant(1).dividedBy(x[0].sqrt()));
      case SIGMOID -> optional(ELEMENTWISE, Fallbacks::sigmoid);
      case ERFC -> optional(ELEMENTWISE, Fallbacks::erfc);
      case RELU -> optional(ELEMENTWISE, (step, x) -> x[0].maximum(x[0].constant(0)));
      case NOT -> optional(ELEMENTWISE, Fallbacks::not);
      case EQUAL, LESS, LESS_EQUAL, ARGMAX, ARGMIN, ARGSORT -> primitive(DECIDES);
      case NOT_EQUAL -> optional(DECIDES, (step, x) -> x[0].isEqual(x[1]).not());
      case IS_NAN ->
          optional(DECIDES, (step, x) -> x[0].binary(OpCode.NOT_EQUAL, x[0], DType.BOOL));
      case IS_INF -> optional(DECIDES, (step, x) -> x[0].abs().isEqual(Double.POSITIVE_INFINITY));
      case IS_FINITE -> optional(DECIDES, (step, x) -> x[0].abs().isLess(Double.POSITIVE_INFINITY));
      case TOP_K -> optional(DECIDES, Fallbacks::topK);
      case MAX, MIN -> primitive(SELECTS);
      case MAX_POOL -> optional(SELECTS, WindowFallbacks::pool);
      case SUM, PROD, CUMSUM, MATMUL -> primitive(ACCUMULATES);
      case MEAN -> optional(ACCUMULATES, Fallbacks::mean);
      case SOFTMAX, LOG_SOFTMAX -> optional(ACCUMULATES, Fallbacks::softmax);
      case CONV -> optional(ACCUMULATES, WindowFallbacks::conv);
      case AVERAGE_POOL -> optional(ACCUMULATES, WindowFallbacks::pool);
    };
  }

  private static Definition primitive(Definition.Kind kind) {
    return new Definition(kind, -1, null);
  }

  private static Definition optional(Definition.Kind kind, Definition.Fallback fallback) {
    return new Definition(kind, -1, fallback);
  }
}
