package io.isomer.conformance;

import static io.isomer.conformance.CaseFiles.call;
import static io.isomer.conformance.CaseFiles.tensor;
import static io.isomer.conformance.CaseFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Recorder;
import io.isomer.conformance.internal.run.Result;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
  private static Backend reference;
  private static Backend tensorflow;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    reference = Backends.load("reference");
    tensorflow = Backends.load("tensorflow");
  }

  @AfterAll
  static void stop() {
    reference.close();
    tensorflow.close();
  }

  private String record(Backend backend, String body) {
    return new Recorder(backend)
        .record(CaseReader.readForRecording(write(folder, "{'id':'a'," + body + "}")).get(0))
        .line();
  }

  private Result replay(Backend backend, String line) throws IOException {
    Path elsewhere = Files.createDirectories(folder.resolve("elsewhere")).resolve("recorded.jsonl");
    return new CaseRunner(backend)
        .check(CaseReader.read(Files.writeString(elsewhere, line)).get(0));
  }

  private void assertReplaysBothWays(String body) throws IOException {
    assertThat(replay(tensorflow, record(reference, body)).message()).isEmpty();
    assertThat(replay(reference, record(tensorflow, body)).message()).isEmpty();
  }

  @Test
  void aCaseGetsItsOperationsBoundAndKeepsItsOwnKeys() {
    String x = "'x':" + tensor("float32", 1, 2);

    assertThat(record(reference, "'note':'é'," + call("flip", x)))
        .contains("\"note\":\"\\u00E9\"")
        .endsWith("\"hex\":\"000000400000803f\"},\"compare\":\"bits\"}");
    assertThat(record(reference, call("negative", x))).doesNotContain("compare");
    assertThat(record(reference, call("exp", x)))
        .endsWith("\"compare\":{\"rtol\":" + 0x1p-20 + ",\"atol\":" + 0x1p-126 + "}}");
    assertThat(record(reference, call("sum", x))).contains("\"rtol\":" + 5 * 0x1p-23);
    assertThat(record(reference, call("exp", x) + ",'compare':{'rtol':0.5}"))
        .contains("\"compare\":{\"rtol\":0.5}");
    assertThat(record(reference, call("view", x + ",'dtype':'string'")))
        .contains("\"expect\":{\"error\":\"view: ");
  }

  @Test
  void whatDidNotRunIsRecordedAsSuchAndFailsEverywhere() throws IOException {
    try (Backend gappy = Backends.of(Engines.only(operation -> false, Engines.reference()))) {
      String line = record(gappy, call("negative", "'x':[1]"));

      assertThat(line).contains("\"expect\":{\"unsupported\":");
      assertThat(replay(reference, line).passed()).isFalse();
    }
  }

  @Test
  void subnormalsReplayBothWays() throws IOException {
    String subnormals = tensor("float32", 1e-40, -1e-40, 2e-38, 1);
    assertReplaysBothWays(
        call("multiply", "'x1':" + subnormals + ",'x2':" + tensor("float32", 1e30, 1e30, 0.25, 3)));
    assertReplaysBothWays(call("cast", "'x':" + subnormals + ",'dtype':'bool'"));
    assertReplaysBothWays(call("log", "'x':" + subnormals));
    assertReplaysBothWays(
        call(
            "divide",
            "'x1':1,'x2':{" + call("multiply", "'x1':" + subnormals + ",'x2':0.25") + "}"));
  }

  @Test
  void theLeaveToFlushCoversNothingElse() throws IOException {
    String product =
        call(
            "multiply",
            "'x1':" + tensor("float32", 1e-40, 1) + ",'x2':" + tensor("float32", 1e30, 3));
    String zero = call("multiply", "'x1':" + tensor("float32", 0) + ",'x2':2");

    assertThat(
            replay(tensorflow, record(reference, product).replace("00004040", "01004040")).passed())
        .isFalse();
    assertThat(
            replay(reference, record(tensorflow, product).replace("00004040", "01004040")).passed())
        .isFalse();
    assertThat(
            replay(tensorflow, record(tensorflow, zero).replace("00000000", "01000000")).passed())
        .isFalse();
    assertThat(record(reference, product + ",'compare':'bits'")).doesNotContain("flush");
  }

  @Test
  void theErrorOfEarlierStepsIsCarriedAlong() throws IOException {
    Object[] values = IntStream.range(1, 200).mapToObj(i -> i / 37.0).toArray();
    String exp = "{" + call("exp", "'x':" + tensor("float32", values)) + "}";
    String body =
        call(
            "subtract",
            "'x1':{" + call("log", "'x':" + exp) + "},'x2':" + tensor("float32", values));

    assertReplaysBothWays(body);
    assertThat(
            replay(reference, record(reference, body)).testCase().expectation().tolerance().atol())
        .isBetween(1e-7, 1e-4);
  }

  @Test
  void aSumThatOverflowsInSomeOrderIsLeftOpen() {
    assertThat(
            record(
                reference,
                call(
                    "sum",
                    "'x':{'dtype':'float32','shape':[2,3],'values':[1,2,3,3e38,3e38,-3e38]},'axis':1")))
        .endsWith("\"unspecified\":[1]}");
  }

  @Test
  void aRecordingSavedElsewhereStillFindsItsTensorFiles() throws IOException {
    TensorFile.save(folder.resolve("x.npy"), reference.array(new float[] {1, 2}));

    assertReplaysBothWays(call("exp", "'x':{'file':'x.npy'}"));
  }

  @Test
  @Tag("long")
  void randomCallsOfEveryOperationReplayBothWays() throws IOException {
    for (OpSpec spec : Operations.all()) {
      for (int seed = 0; seed < 8; seed++) {
        Case drawn =
            CaseWriter.of(
                "a", new Call(spec, spec.draw(new Draw(31L * spec.name().hashCode() + seed))));
        assertThat(replay(tensorflow, new Recorder(reference).record(drawn).line()).message())
            .isEmpty();
        assertThat(replay(reference, new Recorder(tensorflow).record(drawn).line()).message())
            .isEmpty();
      }
    }
  }

  @Test
  void aWholeModelGetsABoundNearItsRealError() throws IOException {
    String layer =
        "{" + call("sin", "'x':{" + call("arange", "'start':784,'dtype':'float32'") + "}") + "}";
    for (int[] sides : new int[][] {{784, 128}, {128, 64}, {64, 10}}) {
      String waves =
          call(
              "sin",
              "'x':{"
                  + call(
                      "square",
                      "'x':{"
                          + call("arange", "'start':" + sides[0] * sides[1] + ",'dtype':'float32'")
                          + "}")
                  + "}");
      String weights =
          call(
              "reshape",
              "'x':{"
                  + call("divide", "'x1':{" + waves + "},'x2':" + Math.sqrt(sides[0] / 4.0))
                  + "},'newshape':"
                  + Arrays.toString(sides));
      layer =
          "{"
              + call("matmul", "'x1':{" + call("relu", "'x':" + layer) + "},'x2':{" + weights + "}")
              + "}";
    }
    String body = layer.substring(1, layer.length() - 1);
    assertReplaysBothWays(body);
    assertThat(
            replay(reference, record(reference, body))
                .testCase()
                .expectation()
                .tolerance()
                .allowance(0, 1))
        .isLessThan(2e-3);
  }

  @Test
  void aGradientCaseKeepsItsGradAndGetsABound() throws IOException {
    String body =
        call("tanh", "'x':" + tensor("float32", 0, 0.5, -2))
            + ",'grad':{'wrt':['x'],'cotangent':"
            + tensor("float32", 2, 1, 1)
            + "}";
    String line = record(reference, body);
    assertThat(line)
        .contains(
            "\"grad\":{\"wrt\":[\"x\"]",
            "\"expect\":[{\"dtype\":\"float32\",\"shape\":[3],\"hex\":\"00000040");
    assertReplaysBothWays(body);
    assertThat(replay(reference, line).testCase().expectation().tolerance().atol())
        .isLessThan(1e-4);
    assertThat(replay(reference, line.replace("\"hex\":\"00000040", "\"hex\":\"00080040")).passed())
        .isFalse();
  }

  @Test
  void anOlderFilesOwnKeysNearGradStayItsOwn() {
    assertThat(record(reference, "'grad':true,'grade':1," + call("negative", "'x':1")))
        .contains("\"expect\":{\"dtype\":\"int32\"");
  }
}
