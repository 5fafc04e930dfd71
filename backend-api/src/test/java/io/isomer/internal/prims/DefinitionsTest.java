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
          OpCode.THREEFRY,
          OpCode.MATMUL_INT8);

  @ParameterizedTest
  @EnumSource
  void anOpHasAGradientUnlessNothingCanFlowThroughIt(OpCode code) {
    OpDefinition row = Definitions.of(code);
    boolean flat =
        FLAT.contains(code)
            || row.kind() == OpDefinition.Kind.DECIDES
            || row.kind() == OpDefinition.Kind.CREATES;
    assertThat(row.vjp() == null).isEqualTo(flat);
  }

  @ParameterizedTest
  @EnumSource
  void aDefinitionAgreesWithWhatItsCodeTellsEngines(OpCode code) {
    OpDefinition definition = Definitions.of(code);
    assertThat(definition.decomposition() == null).isEqualTo(code.isPrimitive());
    assertThat(definition.kind() == OpDefinition.Kind.MOVES).isEqualTo(code.movesData());
  }
}
