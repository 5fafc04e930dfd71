package io.isomer.conformance;

import static io.isomer.conformance.CaseFiles.call;
import static io.isomer.conformance.CaseFiles.tensor;
import static io.isomer.conformance.CaseFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.conformance.internal.cases.CaseFileException;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Result;
import io.isomer.conformance.internal.run.Status;
import io.isomer.files.TensorFile;
import io.isomer.spi.Engine;
import io.isomer.spi.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaseRunnerTest {
  private static final String NEGATE = call("negative", "'x':" + tensor("float32", 1, 2));

  @TempDir Path folder;

  private Result check(Engine<?> engine, String body) {
    try (Backend backend = Backends.of(engine)) {
      Result result =
          new CaseRunner(backend)
              .check(CaseReader.read(write(folder, "{'id':'a'," + body + "}")).get(0));
      assertThat(backend.memory().liveTensors()).isZero();
      return result;
    }
  }

  private Result check(String body) {
    return check(Engines.reference(), body);
  }

  @Test
  void aFailureShowsTheCallTheIndexAndBothValuesAsNumbersAndBits() {
    assertThat(check(NEGATE + ",'expect':" + tensor("float32", -1, -2.0000002)).message())
        .isEqualTo(
            """
        negative(x=float32[2]{1.0, 2.0})
        first difference at index [1] of float32[2]; 1 of 2 differ
        expected -2.0000002 (0xc0000001)
        got      -2.0 (0xc0000000)""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      float32 | 0000c07f | 0100c0ff | null | true
      float32 | 0000c07f | 0100c0ff | 'bits' | false
      float32 | 0000c07f | 0100c0ff | {'rtol':0} | true
      float32 | 00000000 | 00000080 | null | false
      float32 | 00000000 | 00000080 | {'atol':0} | true
      float32 | 00000000 | 01000000 | null | false
      float32 | 0000803f | 00000040 | {'rtol':0.5} | true
      float32 | 00000040 | 0000803f | {'rtol':0.5} | false
      float32 | 0000803f | 0000c07f | {'atol':1e300} | false
      float32 | ffff7f7f | 0000807f | {'rtol':1} | false
      float32 | 0000807f | 000080ff | {'rtol':1} | false
      int64 | feffffffffffff7f | ffffffffffffff7f | {'atol':0} | false
      int64 | feffffffffffff7f | ffffffffffffff7f | {'atol':1} | true
      complex64 | 0000803f00000000 | 0000803f0000803d | {'rtol':0.1} | true
      complex64 | 0000803f00000000 | 0000803f0000803e | {'rtol':0.1} | false
      """)
  void compareMeansWhatTheFormatSays(
      String dtype, String got, String expected, String compare, boolean passes) {
    String head = "{'dtype':'" + dtype + "','shape':[],'hex':'";

    assertThat(
            check(
                    call("array", "'x':" + head + got + "'}")
                        + ",'expect':"
                        + head
                        + expected
                        + "'},'compare':"
                        + compare)
                .passed())
        .isEqualTo(passes);
  }

  @Test
  void dtypeShapeAndCountMustMatch() {
    for (String expect :
        List.of(
            tensor("float64", -1, -2),
            tensor("float32", -1),
            "[" + tensor("float32", -1, -2) + "]",
            "{'error':''}",
            "{'unsupported':''}",
            "{'crash':''}")) {
      assertThat(check(NEGATE + ",'compare':{'atol':9},'expect':" + expect).status())
          .as(expect)
          .isEqualTo(Status.FAILED);
    }
  }

  @Test
  void onlyTheCasesOwnCallCanBeRefused() {
    String invalid = call("reshape", "'x':[1,2],'newshape':3");

    assertThat(check(invalid + ",'expect':{'error':''}").passed()).isTrue();
    assertThat(check(call("negative", "'x':{" + invalid + "}") + ",'expect':{'error':''}").status())
        .isEqualTo(Status.CRASHED);
  }

  @Test
  void unsupportedAndCrashNeverPassEvenWhenExpected() {
    Predicate<Operation> crash =
        operation -> {
          throw new ArithmeticException("boom");
        };
    for (String kind : List.of("error", "unsupported", "crash")) {
      String body = NEGATE + ",'expect':{'" + kind + "':''}";
      assertThat(check(Engines.only(operation -> false, Engines.reference()), body).status())
          .isEqualTo(Status.UNSUPPORTED);
      assertThat(check(Engines.only(crash, Engines.reference()), body).status())
          .isEqualTo(Status.CRASHED);
    }
  }

  @Test
  void letsAndFilesFeedTheCall() throws IOException {
    try (Backend k = Backends.load("reference")) {
      TensorFile.saveAll(
          folder.resolve("t.npz"),
          Map.of("in", k.array(new int[] {1, 2}), "out", k.array(new int[] {-2, -4})));
    }
    String let =
        "'let':[{'name':'y'," + call("negative", "'x':{'file':'t.npz','name':'in'}") + "}],";
    String body =
        let
            + call("add", "'x1':{'ref':'y'},'x2':{'ref':'y'}")
            + ",'expect':{'file':'t.npz','name':'out'}";

    assertThat(check(body).message()).isEmpty();
    assertThatThrownBy(() -> check(body.replace("'in'", "'inn'")))
        .isInstanceOf(CaseFileException.class)
        .hasMessageContaining("cases.jsonl:1: ");
  }
}
