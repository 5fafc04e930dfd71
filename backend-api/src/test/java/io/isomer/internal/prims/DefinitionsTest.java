package io.isomer.internal.prims;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.spi.OpCode;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every row of the table is whole. */
class DefinitionsTest {
  private static final Set<OpCode> FLAT =
      EnumSet.of(
          OpCode.VIEW,
          OpCode.FLOOR,
          OpCode.CEIL,
          OpCode.ROUND,
          OpCode.SIGN,
          OpCode.FLOOR_DIVIDE,
          OpCode.AND,
          OpCode.OR,
          OpCode.XOR,
          OpCode.NOT,
          OpCode.LEFT_SHIFT,
          OpCode.RIGHT_SHIFT,
          OpCode.THREEFRY);

  @ParameterizedTest
  @EnumSource
  void aStepHasAGradientUnlessNothingCanFlowThroughIt(OpCode code) {
    OpDefinition row = Definitions.of(code);
    boolean flat =
        FLAT.contains(code)
            || row.kind() == OpDefinition.Kind.DECIDES
            || row.kind() == OpDefinition.Kind.CREATES;
    assertThat(row.gradient() == null).isEqualTo(flat);
  }

  @ParameterizedTest
  @EnumSource
  void everyCodeAfterTheReleasedPrimitivesHasAFallback(OpCode code) {
    assertThat(Definitions.of(code).decomposition() == null)
        .isEqualTo(code.compareTo(OpCode.MATMUL) <= 0);
  }
}
