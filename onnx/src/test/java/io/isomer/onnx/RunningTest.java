package io.isomer.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.AnyModel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

class RunningTest {
  private final Backend k = Backends.load("reference");

  @AfterEach
  void closeBackend() {
    k.close();
  }

  private OnnxModel load(String name) throws IOException {
    return OnnxModel.load(k, Cases.model(name));
  }

  private String program(OnnxModel model, Map<String, Tensor> inputs) {
    List<String> names = List.copyOf(inputs.keySet());
    try (Compiled whole =
        k.compile(given -> List.copyOf(model.predict(AnyModel.named(names, given)).values()))) {
      return whole.describe(List.copyOf(inputs.values()));
    }
  }

  private String program(String name) throws IOException {
    try (OnnxModel model = load(name)) {
      return program(model, Cases.inputs(model, Cases.sets(k, name).get(0)));
    }
  }

  @Test
  void exportersPatternsBecomeWholeOpsAndShapeArithmeticLeavesNone() throws IOException {
    assertThat(program("encoder"))
        .contains("layer_norm(", "attention(", "gelu(")
        .doesNotContain("softmax", "transpose", "concatenate", "erf");
    assertThat(program("decoder")).contains("rms_norm(", "attention(", "gelu_tanh(");
    assertThat(program("dynamic")).contains("matmul_quantized(").doesNotContain("int32");
    assertThat(program("lookalikes")).doesNotContain("layer_norm(", "gelu(");
  }

  @Test
  void aConvolutionalNetworkTransposesOnlyItsInput() throws IOException {
    assertThat(program("convolutional")).containsOnlyOnce("transpose(");
  }

  @Test
  void aBranchOnShapesIsDecidedWhileTracingAndOneOnValuesSaysItCannotBe() throws IOException {
    try (OnnxModel model = load("branches")) {
      assertThat(program(model, Map.of("x", k.ones(1, 2), "flag", k.array(true))))
          .contains("float32[2]")
          .doesNotContain("multiply");
      assertThatThrownBy(() -> program(model, Map.of("x", k.ones(2, 2), "flag", k.array(true))))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContainingAll("If", "outside");
    }
  }

  @Test
  void namesWhatIsWrongWithTheInputs() throws IOException {
    try (OnnxModel model = load("encoder")) {
      Tensor ids = k.zeros(Shape.of(1, 3), DType.INT64);
      assertThatThrownBy(() -> model.predict(Map.of("ids", ids.cast(DType.INT32), "masks", ids)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessage(
              "the model's inputs are [ids: int64[n, t], mask: int64[n, t]], but \"ids\" is int32[1, 3], and \"mask\" is missing, and \"masks\" is not one of them");
      assertThatThrownBy(() -> model.predict(Map.of("ids", ids.get(0), "mask", ids)))
          .hasMessageContaining("\"ids\" is int64[3]");
      assertThatThrownBy(() -> model.predict(Map.of("ids", ids, "mask", ids.get(":, :2"))))
          .hasMessageContainingAll("Attention \"a0\"", "broadcast");
      assertThatThrownBy(() -> model.predict(Map.of("ids", ids.plus(10), "mask", ids)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("10");
    }
  }

  @Test
  void threadsGetTheirOwnAnswers() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try {
      for (String name : List.of("encoder", "detector", "branches", "sequences")) {
        try (OnnxModel model = load(name)) {
          List<Map<String, Tensor>> sets = Cases.sets(k, name);
          List<Callable<Object>> calls =
              IntStream.range(0, 40)
                  .mapToObj(i -> sets.get(i % sets.size()))
                  .map(
                      set ->
                          Executors.callable(
                              () ->
                                  Cases.assertAgrees(
                                      model, model.predict(Cases.inputs(model, set)), set)))
                  .toList();
          for (Future<Object> call : pool.invokeAll(calls)) {
            call.get();
          }
        }
      }
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void aCallLeavesOnlyItsResults() throws IOException {
    for (String name : List.of("loops", "sequences", "detector")) {
      try (OnnxModel model = load(name)) {
        Map<String, Tensor> inputs = Cases.inputs(model, Cases.sets(k, name).get(1));
        model.predict(inputs);
        long before = k.memory().liveTensors();
        int results = model.predict(inputs).size();
        assertThat(k.memory().liveTensors()).isEqualTo(before + results);
      }
    }
  }

  @Test
  void anInterruptEndsALoop() throws IOException {
    try (OnnxModel model = load("loops")) {
      Map<String, Tensor> inputs = Cases.inputs(model, Cases.sets(k, "loops").get(2));
      model.predict(inputs);
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> model.predict(inputs)).isInstanceOf(CancellationException.class);
    } finally {
      Thread.interrupted();
    }
  }

  @Test
  void randomOperatorsDrawAnewAtEachCallAndRepeatFromTheirSeeds() throws IOException {
    Map<String, Tensor> x = Map.of("x", k.full(Shape.of(4000), 0.25f));
    try (OnnxModel model = load("unanswered-random");
        OnnxModel twin = load("unanswered-random")) {
      Map<String, Tensor> first = model.predict(x);
      Map.of(
              "normal",
              new double[] {2, 3},
              "uniform",
              new double[] {0, 0.577},
              "coins",
              new double[] {0.25, 0.433},
              "dice",
              new double[] {0.75, 0.433},
              "dropped",
              new double[] {0.25, 0.433})
          .forEach(
              (name, moments) ->
                  assertThat(
                          new double[] {
                            k.mean(first.get(name)).toDouble(), k.std(first.get(name)).toDouble()
                          })
                      .as(name)
                      .containsExactly(moments, within(0.05 * moments[1])));
      Map<String, Tensor> second = model.predict(x);
      twin.predict(x)
          .forEach(
              (name, same) ->
                  assertThat(first.get(name).toBytes())
                      .isEqualTo(same.toBytes())
                      .isNotEqualTo(second.get(name).toBytes()));
    }
  }

  @Test
  void aClosedModelThrows() throws IOException {
    OnnxModel model = load("dense");
    Tensor y = model.predict(Map.of("x", k.ones(1, 4))).get("y");
    model.close();
    model.close();

    assertThat(y.toFloatArray()).hasSize(3);
    assertThatThrownBy(() -> model.predict(Map.of("x", k.ones(1, 4))))
        .hasMessage("the ONNX model is closed");
  }
}
