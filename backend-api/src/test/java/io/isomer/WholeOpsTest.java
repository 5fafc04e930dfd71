package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** What an engine that takes every op code is given. */
class WholeOpsTest extends OnReference {
  private final Tensor x = k.random().normal(k.random().key(1), Shape.of(2, 3, 2, 4));
  private final Tensor weights = k.array(new float[] {1, 2, 3, 4});

  private List<Operation> opsOf(UnaryOperator<List<Tensor>> function, Tensor input) {
    try (Compiled compiled = k.compile(function)) {
      return compiled.export(List.of(input), op -> true).program().steps().stream()
          .map(step -> ((Program.Compute) step.action()).operation())
          .toList();
    }
  }

  @Test
  void aCompositeThatEnginesFuseIsOneOpWithOrWithoutATape() {
    Tensor mask = k.array(new boolean[] {true, true, false});
    Map<OpCode, UnaryOperator<Tensor>> composites =
        Map.of(
            OpCode.LAYER_NORM, y -> k.layerNormalization(y, weights, weights),
            OpCode.RMS_NORM, y -> k.rmsNormalization(y, weights),
            OpCode.GELU_TANH, k::gelu,
            OpCode.GELU, y -> k.gelu(y, false),
            OpCode.LOG_SOFTMAX, k::logSoftmax,
            OpCode.SOFTMAX, k::softmax,
            OpCode.ATTENTION,
                y -> k.dotProductAttention(y, y, y, AttentionOptions.defaults().withMask(mask)));
    composites.forEach(
        (code, composite) -> {
          assertThat(opsOf(in -> List.of(composite.apply(in.get(0))), x))
              .extracting(Operation::code)
              .containsExactly(code);
          assertThat(opsOf(k.grad(p -> k.sum(k.square(composite.apply(p.get(0))))), x))
              .extracting(Operation::code)
              .contains(code);
        });
  }

  @Test
  void anInt8ProductKeepsItsInt8Inputs() {
    assertThat(opsOf(in -> List.of(in.get(0).matmul(in.get(0))), k.eye(3).cast(DType.INT8)))
        .singleElement()
        .hasToString("MATMUL_INT8 [int8[3, 3], int8[3, 3]] -> int32[3, 3]");
  }

  @Test
  void aFactorizationHasSeveralResults() {
    assertThat(opsOf(in -> k.linalg().qr(in.get(0)), k.ones(5, 3)))
        .filteredOn(op -> op.code() == OpCode.QR)
        .map(Operation::toString)
        .containsExactly("QR [float32[5, 3]] -> [float32[5, 3], float32[3, 3]]");
  }

  @Test
  void aCheckOfValuesIsAnAssertThatRunsThoughNothingUsesIt() {
    UnaryOperator<List<Tensor>> unused =
        in -> {
          k.linalg().cholesky(in.get(0));
          return in;
        };
    assertThat(opsOf(unused, k.eye(2))).extracting(Operation::code).contains(OpCode.ASSERT);
    assertThatThrownBy(() -> k.compile(unused).apply(List.of(k.eye(2).times(-1))))
        .hasMessageContaining("positive definite");
  }

  /** Past 2^24 scores the queries go in blocks, forwards and backwards. */
  @Test
  @Tag("long")
  void attentionInBlocksHasTheGradientsOfItsFormula() {
    int length = 4100;
    Tensor y = k.random().normal(k.random().key(2), Shape.of(1, length, 1, 2));
    Tensor ofKeys = k.random().normal(k.random().key(3), Shape.of(length));
    for (Tensor bias : List.of(ofKeys, ofKeys.reshape(length, 1).times(ofKeys))) {
      List<Tensor> inputs = List.of(y, k.sin(y), k.cos(y), bias);
      List<Tensor> whole =
          k.grad(
                  p ->
                      k.sum(
                          y.times(
                              k.dotProductAttention(
                                  p.get(0),
                                  p.get(1),
                                  p.get(2),
                                  AttentionOptions.defaults().withBias(p.get(3)).withScale(1.0)))))
              .apply(inputs);
      List<Tensor> spelledOut =
          k.grad(
                  p -> {
                    List<Tensor> rows =
                        p.subList(0, 3).stream().map(each -> each.reshape(length, 2)).toList();
                    Tensor scores = rows.get(0).matmul(k.transpose(rows.get(1))).plus(p.get(3));
                    return k.sum(k.softmax(scores).matmul(rows.get(2)).times(y.reshape(length, 2)));
                  })
              .apply(inputs);
      for (int i = 0; i < inputs.size(); i++) {
        Tensor error = k.max(k.abs(whole.get(i).minus(spelledOut.get(i))));
        assertThat(error.div(k.max(k.abs(spelledOut.get(i)))).toFloat())
            .isCloseTo(0, within(1e-4f));
      }
    }
  }
}
