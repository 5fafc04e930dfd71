package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ELEMENTWISE;
import static io.isomer.internal.prims.OpDefinition.NO_GRADIENT;
import static io.isomer.internal.prims.OpDefinition.define;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** Threefry-2x32 with 20 rounds, in ops on uint32. */
final class Threefry {
  private static final int[] ROTATIONS = {13, 15, 26, 6, 17, 29, 16, 24};
  private static final int PARITY = 0x1BD11BDA;

  private Threefry() {}

  static OpDefinition definition() {
    return define(
        ELEMENTWISE,
        (none, x) -> List.of(TensorType.of(DType.UINT32, 2, x[1].size())),
        Threefry::decompose,
        NO_GRADIENT,
        Batcher.BY_DECOMPOSITION);
  }

  private static Value decompose(Operation op, Value[] inputs) {
    Value key = inputs[0];
    long count = inputs[1].size();
    Value first = key.slice(0, 0, 1, 1);
    Value second = key.slice(0, 1, 1, 1);
    Value[] keys = {first, second, first.xor(second).xor(key.constant(PARITY))};
    Value counters = inputs[1].reshape(1, count);
    Value[] words = {
      counters.binary(OpCode.RIGHT_SHIFT, counters.constant(32)).cast(DType.UINT32).plus(first),
      counters.cast(DType.UINT32).plus(second)
    };
    Value[] mixed =
        key.context()
            .foldMany(
                words,
                20,
                (state, round) -> {
                  int by = ROTATIONS[round % 8];
                  Value sum = state[0].plus(state[1]);
                  Value rotated =
                      state[1]
                          .binary(OpCode.LEFT_SHIFT, key.constant(by))
                          .or(state[1].binary(OpCode.RIGHT_SHIFT, key.constant(32 - by)))
                          .xor(sum);
                  int injection = round / 4 + 1;
                  return round % 4 < 3
                      ? new Value[] {sum, rotated}
                      : new Value[] {
                        sum.plus(keys[injection % 3]),
                        rotated.plus(keys[(injection + 1) % 3].plus(injection))
                      };
                });
    return Value.concatenate(List.of(mixed), 0);
  }
}
