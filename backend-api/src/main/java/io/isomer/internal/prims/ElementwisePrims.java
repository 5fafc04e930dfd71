package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.CONVERTS;
import static io.isomer.internal.prims.OpDefinition.Kind.DECIDES;
import static io.isomer.internal.prims.OpDefinition.Kind.ELEMENTWISE;
import static io.isomer.internal.prims.OpDefinition.NO_GRADIENT;
import static io.isomer.internal.prims.OpDefinition.PRIMITIVE;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import org.jspecify.annotations.Nullable;

/** The element-wise ops that convert, compare, round or work on bits. */
final class ElementwisePrims {
  private ElementwisePrims() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case CAST -> conversion(ResultTypes.GIVEN, PRIMITIVE, (s, i) -> s.g());
      case REAL ->
          conversion(
              ResultTypes.broadcastAs(DType::realPart),
              ComplexDecompositions::part,
              (s, i) -> s.g());
      case IMAG ->
          conversion(
              ResultTypes.broadcastAs(DType::realPart),
              ComplexDecompositions::part,
              (s, i) -> s.g().constant(0).binary(OpCode.COMPLEX, s.g().negative()));
      case COMPLEX ->
          conversion(
              ResultTypes.broadcastAs(Promotion::complexOf),
              ComplexDecompositions::join,
              (s, i) -> i == 0 ? s.g().unary(OpCode.REAL) : s.g().unary(OpCode.IMAG).negative());
      case EQUAL, LESS, LESS_EQUAL -> test(PRIMITIVE);
      case NOT_EQUAL -> test((op, x) -> x[0].isEqual(x[1]).not());
      case IS_NAN -> test((op, x) -> x[0].binary(OpCode.NOT_EQUAL, x[0]));
      case IS_INF -> test((op, x) -> x[0].abs().isEqual(Double.POSITIVE_INFINITY));
      case IS_FINITE -> test((op, x) -> x[0].abs().isLess(Double.POSITIVE_INFINITY));
      case FLOOR, ROUND, AND, OR, XOR, LEFT_SHIFT, RIGHT_SHIFT -> flat(PRIMITIVE);
      case CEIL -> flat((op, x) -> x[0].negative().unary(OpCode.FLOOR).negative());
      case SIGN -> flat(ElementwisePrims::sign);
      case NOT -> flat(ElementwisePrims::not);
      default -> throw new AssertionError(code);
    };
  }

  private static OpDefinition conversion(
      ResultTypes types, OpDefinition.@Nullable Decomposition decomposition, Vjp.PerInput rule) {
    return define(CONVERTS, types, decomposition, vjp(NOTHING, rule), Batcher::broadcasting);
  }

  private static OpDefinition test(OpDefinition.@Nullable Decomposition decomposition) {
    return define(
        DECIDES,
        ResultTypes.broadcastAs(dtype -> DType.BOOL),
        decomposition,
        NO_GRADIENT,
        Batcher::broadcasting);
  }

  /** An op that is constant between its jumps. */
  static OpDefinition flat(OpDefinition.@Nullable Decomposition decomposition) {
    return define(
        ELEMENTWISE, ResultTypes.BROADCAST, decomposition, NO_GRADIENT, Batcher::broadcasting);
  }

  private static Value sign(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Value atMostOne = x.constant(0).isLess(x).select(x.constant(1), x);
    return x.dtype().isUnsignedInteger()
        ? atMostOne
        : x.isLess(0).select(x.constant(-1), atMostOne);
  }

  private static Value not(Operation op, Value[] inputs) {
    return inputs[0].xor(
        inputs[0].constant(op.dtype().isUnsignedInteger() ? Literals.highest(op.dtype()) : -1));
  }
}
