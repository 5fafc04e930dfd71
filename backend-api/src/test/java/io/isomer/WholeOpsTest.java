package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.spi.Engine;
import io.isomer.spi.EngineProvider;
import io.isomer.spi.Executable;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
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

  @Test
  void mappedAttentionIsOneOpWithTheSameResults() {
    Tensor stack = k.stack(List.of(x, k.sin(x)));
    UnaryOperator<Tensor> attend =
        y -> k.dotProductAttention(y, y, y, AttentionOptions.defaults().withCausal(true));
    assertThat(opsOf(in -> List.of(k.vectorizedMap(attend, in.get(0))), stack))
        .extracting(Operation::code)
        .containsExactly(OpCode.RESHAPE, OpCode.ATTENTION, OpCode.RESHAPE);
    assertThat(k.vectorizedMap(attend, stack).toFloatArray())
        .containsExactly(k.map(attend, stack).toFloatArray(), within(1e-6f));
  }

  @Test
  void nanInPaddingDoesNotReachTheGradientsOfMappedAttention() {
    Tensor keys = k.array(new float[] {1, 2, Float.NaN}).reshape(1, 3, 1, 1);
    Tensor queries = k.array(new float[] {0.5f, -1}).reshape(2, 1, 1, 1, 1);
    AttentionOptions masked =
        AttentionOptions.defaults().withMask(k.array(new boolean[] {true, true, false}));
    UnaryOperator<Tensor> attend = query -> k.dotProductAttention(query, keys, keys, masked);
    Tensor gradient =
        k.grad(p -> k.sum(k.vectorizedMap(attend, p.get(0)))).apply(List.of(queries)).get(0);
    // The result is 1 + sigmoid(query).
    assertThat(gradient.toFloatArray())
        .containsExactly(new float[] {0.23500371f, 0.19661193f}, within(1e-6f));
  }

  @Test
  void thePivotsOfASolveStayInTheirOwnRow() {
    Tensor matrices = k.stack(List.of(k.eye(3), k.eye(3)));
    try (Compiled inverse = k.compile(in -> List.of(k.linalg().inv(in.get(0))))) {
      assertThatCode(() -> inverse.requireIndependentRows(List.of(matrices)))
          .doesNotThrowAnyException();
    }
  }

  @Test
  void anEngineWithoutExecuteAllIsNotOfferedAnOpWithSeveralResults() {
    EngineProvider reference =
        Backends.providers().stream()
            .filter(p -> p.name().equals("reference"))
            .findAny()
            .orElseThrow();
    SingleResults<?> engine = new SingleResults<>(reference.open(), new ArrayList<>());
    try (Backend other = Backends.of(engine);
        Compiled qr = other.compile(in -> other.linalg().qr(in.get(0)))) {
      List<Tensor> factors = qr.apply(List.of(other.array(new float[][] {{3}, {4}})));
      assertThat(Math.abs(factors.get(1).toFloat())).isCloseTo(5, within(1e-6f));
    }
    assertThat(engine.offered()).isNotEmpty().doesNotContain(OpCode.QR);
  }

  /** Says that it supports QR, and remembers the ops of the programs that it is offered. */
  private record SingleResults<S>(Engine<S> engine, List<OpCode> offered) implements Engine<S> {
    @Override
    public BackendInfo info() {
      return engine.info();
    }

    @Override
    public S upload(TensorType type, String device, Source source) {
      return engine.upload(type, device, source);
    }

    @Override
    public void download(S storage, TensorType type, long offset, long length, Sink sink) {
      engine.download(storage, type, offset, length, sink);
    }

    @Override
    public boolean supports(Operation op, String device) {
      return op.code() == OpCode.QR || engine.supports(op, device);
    }

    @Override
    public S execute(Operation op, List<S> inputs, String device) {
      return engine.execute(op, inputs, device);
    }

    @Override
    public Executable<S> compile(Program program, List<S> constants, String device) {
      program.steps().forEach(step -> offered.add(step.action().operation().code()));
      return null;
    }

    @Override
    public void release(S storage) {
      engine.release(storage);
    }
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
