package io.isomer.tensorflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.SavedModelBundle;
import org.tensorflow.exceptions.TFInvalidArgumentException;
import org.tensorflow.ndarray.Shape;

/** What TensorFlow Java makes of a saved function. */
class SavedModelTest {
  private final Backend k = Backends.load("reference");
  @TempDir Path folder;

  @AfterEach
  void close() {
    k.close();
  }

  private Map<String, Tensor> serve(Path model, Map<String, Tensor> inputs) {
    Map<String, org.tensorflow.Tensor> given = new HashMap<>();
    inputs.forEach((name, input) -> given.put(name, TensorFlowInterop.toTensorFlow(input)));
    try (SavedModelBundle bundle = SavedModelBundle.load(model.toString(), "serve");
        org.tensorflow.Result results = bundle.call(given)) {
      Map<String, Tensor> copies = new HashMap<>();
      results.forEach(
          result ->
              copies.put(result.getKey(), TensorFlowInterop.fromTensorFlow(k, result.getValue())));
      return copies;
    } finally {
      given.values().forEach(org.tensorflow.Tensor::close);
    }
  }

  private static void assertClose(Tensor got, Tensor expected) {
    assertThat(got.shape()).isEqualTo(expected.shape());
    assertThat(got.dtype()).isEqualTo(expected.dtype());
    assertThat(got.toDoubleArray()).containsExactly(expected.toDoubleArray(), within(1e-5));
  }

  private static Tensor noise(Backend on, long... dims) {
    return on.random().normal(on.random().key(dims[0]), Shape.of(dims));
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void aModelOfEitherBackendServesAnyBatchWithItsPresentWeights(String backend) throws IOException {
    try (Backend on = Backends.load(backend);
        Variable dense = on.variable(on.zeros(Shape.of(5, 36)))) {
      Tensor kernel = noise(on, 3, 3, 1, 4);
      UnaryOperator<List<Tensor>> model =
          in -> {
            Tensor features = on.maxPool(on.gelu(on.conv(in.get(0), kernel)), 2).reshape(-1, 36);
            Tensor logits = features.matmul(on.transpose(dense.value())).times(0.1);
            return List.of(on.softmax(logits), on.argmax(logits, 1));
          };
      try (Compiled compiled = on.compile(model)) {
        List<Tensor> examples = List.of(noise(on, 4, 8, 8, 1));
        compiled.apply(examples);
        dense.assign(noise(on, 5, 36));
        SavedModelWriter.of(compiled, examples)
            .withInputNames("images")
            .withOutputNames("odds", "digit")
            .withAnyBatchSize()
            .write(folder);
      }
      for (int rows : new int[] {1, 4, 11}) {
        Tensor images = noise(on, rows, 8, 8, 1);
        Map<String, Tensor> served = serve(folder, Map.of("images", images));
        assertClose(served.get("odds"), model.apply(List.of(images)).get(0));
        assertClose(served.get("digit"), model.apply(List.of(images)).get(1));
      }
    }
  }

  @Test
  void loopsRandomNumbersStringsAndValueChecksAreSaved() throws IOException {
    Tensor words = k.array(new String[] {"zero", "one", "two"});
    UnaryOperator<List<Tensor>> function =
        in ->
            List.of(
                k.take(words, in.get(0), 0),
                k.foriLoop(
                        k.array(0),
                        in.get(0),
                        (i, x) ->
                            k.cond(
                                k.equal(i, 0),
                                () -> List.of(x.get(0).plus(1)),
                                () -> List.of(x.get(0).times(3))),
                        List.of(k.random().uniform(k.random().key(1), Shape.of(3))))
                    .get(0));
    Path model = folder.resolve("words/1");
    try (Compiled compiled = k.compile(function)) {
      SavedModelWriter.of(compiled, List.of(k.array(0))).write(model);
    }
    Map<String, Tensor> served = serve(model, Map.of("input_0", k.array(2)));
    assertThat(served.get("output_0").toStringArray()).containsExactly("two");
    assertClose(served.get("output_1"), function.apply(List.of(k.array(2))).get(1));
    assertThatThrownBy(() -> serve(model, Map.of("input_0", k.array(3))))
        .isInstanceOf(TFInvalidArgumentException.class)
        .hasMessageContaining("an index is out of range");
  }

  @Test
  void aServerNeitherRewritesTheArithmeticNorMisreadsTheShapesOfBranches() throws IOException {
    Tensor x = k.tile(k.array(new float[][] {{41, 82}}), 8192, 1);
    Tensor ones = k.ones(2, 1);
    UnaryOperator<List<Tensor>> function =
        in -> {
          Tensor y = in.get(0);
          return List.of(
              k.floor(y.div(41)),
              k.log(k.subtract(1, k.sigmoid(y)).plus(1e-8)),
              k.foriLoop(0, 2, (i, s) -> List.of(s.get(0).plus(k.floor(y.div(41)))), in).get(0),
              k.power(y.div(41), y.div(41)).matmul(ones),
              y.cast(DType.UINT8).cast(DType.FLOAT32).matmul(ones),
              k.cond(k.greater(k.sum(y), 0), () -> List.of(y.times(2)), () -> List.of(y.times(3)))
                  .get(0)
                  .matmul(ones));
        };
    try (Compiled compiled = k.compile(function)) {
      SavedModelWriter.of(compiled, List.of(x)).write(folder);
    }
    Map<String, Tensor> served = serve(folder, Map.of("input_0", x));
    List<Tensor> expected = function.apply(List.of(x));
    for (int i = 0; i < expected.size(); i++) {
      assertClose(served.get("output_" + i), expected.get(i));
    }
  }

  @Test
  void inputsOfOneBatchMustHaveTheSameRows() throws IOException {
    try (Compiled sum = k.compile(in -> List.of(in.get(0).plus(in.get(1))))) {
      SavedModelWriter.of(sum, List.of(k.ones(2), k.ones(2))).withAnyBatchSize().write(folder);
    }
    assertThat(
            serve(folder, Map.of("input_0", k.arange(3f), "input_1", k.ones(3)))
                .get("output_0")
                .toFloatArray())
        .containsExactly(1, 2, 3);
    assertThatThrownBy(() -> serve(folder, Map.of("input_0", k.ones(3), "input_1", k.ones(4))))
        .hasMessageContaining("the inputs differ in their number of rows");
  }

  @Test
  void whatCannotBeSavedSaysWhyAndLeavesNothing() throws IOException {
    List<Tensor> examples = List.of(k.ones(2));
    try (Variable total = k.variable(k.zeros(2));
        Compiled assigning =
            k.compile(
                in -> {
                  total.assignAdd(in.get(0));
                  return in;
                });
        Compiled narrow =
            k.compile(in -> List.of(k.cast(k.cast(in.get(0), DType.FLOAT8_E5M2), DType.FLOAT32)));
        Compiled sum = k.compile(in -> List.of(k.sum(in.get(0))))) {
      SavedModelWriter writer = SavedModelWriter.of(sum, examples);
      Map.of(
              "assigns a variable", SavedModelWriter.of(assigning, examples),
              "float8", SavedModelWriter.of(narrow, examples),
              "need a first axis of one length", writer.withAnyBatchSize(),
              "has 1 output(s), but the names are [a, b]", writer.withOutputNames("a", "b"))
          .forEach(
              (reason, rejected) ->
                  assertThatThrownBy(() -> rejected.write(folder.resolve("model")))
                      .isInstanceOf(IllegalArgumentException.class)
                      .hasMessageContaining(reason));
      assertThatThrownBy(() -> writer.withInputNames("a b")).hasMessageContaining("[a b]");
      assertThat(folder).isEmptyDirectory();
      Path other = Files.writeString(folder.resolve("notes"), "kept");
      assertThatThrownBy(() -> writer.write(folder)).isInstanceOf(FileAlreadyExistsException.class);
      assertThatThrownBy(() -> writer.write(other)).isInstanceOf(IOException.class);
      assertThat(other).hasContent("kept");
    }
  }
}
