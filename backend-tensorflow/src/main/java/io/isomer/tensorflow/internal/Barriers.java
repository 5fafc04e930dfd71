package io.isomer.tensorflow.internal;

import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Hides from XLA the pairs of steps that it would rewrite by algebra, as log(exp(x)) to x, though
 * they overflow.
 */
final class Barriers {
  private static final Set<OpCode> OUTER =
      EnumSet.of(OpCode.LOG, OpCode.SQRT, OpCode.RSQRT, OpCode.DIVIDE, OpCode.POWER);
  private static final Set<OpCode> INNER =
      EnumSet.of(
          OpCode.EXP, OpCode.SQRT, OpCode.RSQRT, OpCode.DIVIDE, OpCode.POWER, OpCode.MULTIPLY);

  /** The step that computed each value, however that was moved since. */
  private final Map<Node, OpCode> origins = new HashMap<>();

  Node lower(GraphSteps steps, Operation operation, List<Node> inputs) {
    OpCode code = operation.code();
    Node[] guarded =
        inputs.stream()
            .map(input -> isRewritten(operation, input, inputs) ? steps.barrier(input) : input)
            .toArray(Node[]::new);
    Node result = steps.lower(operation, guarded);
    if (code.movesData()) {
      inputs.stream()
          .map(origins::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(origin -> origins.put(result, origin));
    } else {
      origins.put(result, code);
    }
    return result;
  }

  private boolean isRewritten(Operation operation, Node input, List<Node> inputs) {
    OpCode origin = origins.get(input);
    return input.dtype().isFloat()
        && switch (operation.code()) {
          case CAST -> origin == OpCode.CAST;
          case MULTIPLY ->
              INNER.contains(origin)
                  && origin != OpCode.MULTIPLY
                  && inputs.stream().allMatch(other -> origins.get(other) == origin);
          default -> OUTER.contains(operation.code()) && INNER.contains(origin);
        };
  }
}
