package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What was chosen, excused, declined or left unchecked is counted as such. */
class AccountingTest extends CommandTestBase {
  private Path negation(String rest) throws IOException {
    return text(
        "cases.jsonl",
        ("{'id':'a','op':'negative','args':{'x':[100.0,0.01]},'expect':{'dtype':'float64','shape':[2],'values':[-100,-0.01]},"
                + rest
                + "}")
            .replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"'compare':{'atol':0.3}", "'unspecified':[0]"})
  void anElementThatCouldBeAnythingIsUnchecked(String leave) throws IOException {
    Path report = folder.resolve("report.json");
    assertThat(
            isomer("check", negation(leave), "--backend", "reference", "--json", report)
                .exits(0)
                .out())
        .contains("1 passed, 0 failed, 1 unchecked element");
    assertThat(json(report).at("/sections/0/unchecked_elements").asInt()).isEqualTo(1);
  }

  @Test
  void aRunOfOnlyUncheckedElementsIsNoPass() throws IOException {
    Run run = isomer("check", negation("'compare':{'rtol':1}"), "--backend", "reference");
    run.isRefused("nothing was checked");
    assertThat(run.out()).contains("0 passed, 0 failed, 1 unchecked case");
  }

  @Test
  void oneOperationsCasesRunAloneAndAreTimed() throws Exception {
    Path report = folder.resolve("report.xml");
    Path known = text("known.txt", "add/int8 # of an operation that is not run");
    Run run =
        isomer(
                "check",
                "--op",
                "eye",
                "--verbose",
                "--backend",
                "reference",
                "--junit",
                report,
                "--known-failures",
                known)
            .exits(0);
    assertThat(run.out()).contains("eye").doesNotContain("add");
    assertThat(xpath(report, "count(//testcase[not(@time > 0)]) = 0 and //testsuite/@time > 0"))
        .isEqualTo("true");
    isomer("check", "--op", "eey").isRefused("did you mean \"eye\"");
    isomer("check", negation("'rule':'A'"), "--op", "eye").isRefused("no case calls eye");
  }

  @Test
  void aGapInABuiltInBackendFailsTheFuzzer() throws IOException {
    Path jar = jar(TestBackends.Unfinished.class);
    Run run =
        isomer("fuzz", "--jar", jar, "--backend", "unfinished", "--cases", 20, "--op", "multiply");
    assertThat(run.exits(1).err()).contains("UNSUPPORTED on unfinished");
  }

  @Test
  void neighbouringSeedsShareNoBatchOfPrograms() {
    assertThat(LongStream.range(0, 900).map(i -> FuzzCommand.seedOf(i / 30, i % 30)))
        .doesNotHaveDuplicates();
  }

  @Test
  void casesAndFuzzedProgramsRunOnLargeBatches() throws IOException {
    Path report = folder.resolve("report.json");
    isomer("check", "--backend", "reference", "--large", "--op", "sigmoid", "--json", report)
        .exits(0);
    assertThat(report).content().contains("compiled on large batches");
    assertThat(isomer("fuzz", "--backend", "reference", "--large", "--cases", 25).exits(0).err())
        .contains("25 programs");
  }

  @Test
  void theFuzzerCountsGapsApartAndTakesKnownFailures() throws IOException {
    Path jar = jar(TestBackends.Faulty.class);
    Run gaps =
        isomer("fuzz", "--jar", jar, "--backend", "faulty", "--cases", 100, "--op", "multiply,add")
            .exits(0);
    assertThat(gaps.out()).isEmpty();
    assertThat(gaps.err())
        .containsPattern("not compared: .*multiply")
        .containsPattern("0 disagreements, \\d+ unsupported calls");
    List<Object> wrong =
        new ArrayList<>(
            List.of(
                "fuzz", "--jar", jar, "--backend", "faulty", "--cases", 100, "--op", "subtract"));
    isomer(wrong.toArray()).exits(1);
    wrong.addAll(List.of("--known-failures", text("known.txt", "subtract/* # swaps its operands")));
    assertThat(isomer(wrong.toArray()).exits(0).err())
        .containsPattern("0 disagreements, \\d+ known failures");
  }
}
