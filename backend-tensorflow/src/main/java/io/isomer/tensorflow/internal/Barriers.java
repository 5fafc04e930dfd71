package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Hides from XLA how each float was computed, so that all its users see one rounded value.
 *
 * <p>XLA would merge an op with the next: a product into a fused multiply-add, {@code log(exp(x))}
 * into x, {@code cast(mask) * x} into a select that drops NaN. As it may compute a value again for
 * each user, {@code y - max(y)} would not be 0. Its own barrier does not reach the code generator,
 * so the barrier here is arithmetic with a constant that XLA gets only as an argument.
 */
final class Barriers {
  /** XLA merges none of these with a later op, unless it computes 16-bit floats in float32. */
  private static final Set<OpCode> NEVER_MERGED =
      EnumSet.of(
          OpCode.ADD,
          OpCode.SUBTRACT,
          OpCode.NEGATIVE,
          OpCode.ABS,
          OpCode.MAXIMUM,
          OpCode.MINIMUM,
          OpCode.RELU,
          OpCode.MAX,
          OpCode.MIN);

  /** The results that need a barrier before anything computes with them. */
  private final Set<Node> exposed = new HashSet<>();

  private final Map<Node, Node> hidden = new HashMap<>();

  List<Node> lower(GraphBuilder builder, Operation operation, List<Node> inputs) {
    OpCode code = operation.code();
    boolean moves = code.movesData() || code == OpCode.FILL;
    List<Node> results =
        builder.lowerAll(
            operation,
            inputs.stream()
                .map(
                    input ->
                        !moves && exposed.contains(input)
                            ? hidden.computeIfAbsent(input, Barriers::barrier)
                            : input)
                .toArray(Node[]::new));
    DType dtype = results.get(0).dtype();
    if (dtype.isFloat()
        && (moves
            ? inputs.stream().anyMatch(exposed::contains)
            : dtype.isHalf() || !NEVER_MERGED.contains(code))) {
      exposed.addAll(results);
    }
    return results;
  }

  /** A multiply-add with a factor of 1 is a plain sum. A 16-bit float rounds to show its bits. */
  static Node barrier(Node x) {
    if (!x.dtype().isHalf()) {
      return x.apply("Mul", x.real(1));
    }
    Node zero = x.builder().bits(x.dtype(), 0).bitcast(DType.UINT16);
    return x.bitcast(DType.UINT16).apply("BitwiseOr", zero).bitcast(x.dtype());
  }
}
