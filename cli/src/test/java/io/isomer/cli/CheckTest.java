package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckTest extends CommandTestBase {
  private static String call(String id, String op) {
    return "{'id':'%s','op':'%s','args':{'x1':{'dtype':'int8','shape':[1],'values':[5]},'x2':{'dtype':'int8','shape':[1],'values':[3]}}}"
        .formatted(id, op)
        .replace('\'', '"');
  }

  private static String line(String id, String op, String hex) {
    String call = call(id, op);
    return call.substring(0, call.length() - 1)
        + ",\"expect\":{\"dtype\":\"int8\",\"shape\":[1],\"hex\":\""
        + hex
        + "\"}}";
  }

  private Path cases() throws IOException {
    return text(
        "cases.jsonl",
        line("sum", "add", "08"),
        line("gap", "subtract", "02"),
        line("product", "multiply", "0f"));
  }

  private Run checkFaulty(Object... more) throws IOException {
    return isomer(
        Stream.concat(
                Stream.of(
                    "check",
                    cases(),
                    "--jar",
                    jar(TestBackends.Faulty.class),
                    "--backend",
                    "faulty"),
                Stream.of(more))
            .toArray());
  }

  @Test
  void runsOnEveryBackendByDefault() throws IOException {
    assertThat(isomer("check", cases(), "--verbose").exits(0).out())
        .containsPattern("operation +tensorflow +reference")
        .containsPattern("add +1/1 +1/1")
        .containsPattern("total +3/3 +3/3");
  }

  @Test
  void aPassingRunPrintsOneLineForEachBackend() throws IOException {
    assertThat(isomer("check", cases()).exits(0).out().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("3 cases from ").endsWith("cases.jsonl"),
            line -> assertThat(line).startsWith("tensorflow: 3 passed, 0 failed"),
            line -> assertThat(line).startsWith("reference: 3 passed, 0 failed"));
  }

  @Test
  void manyFailuresFitAScreenUnlessAllAreAskedFor() throws IOException {
    List<String> ops =
        List.of("add", "subtract", "multiply", "maximum", "minimum", "mod", "power", "mod");
    Path wrong =
        text(
            "wrong.jsonl",
            Stream.iterate(0, i -> i < 40, i -> i + 1)
                .map(i -> line(i + "x".repeat(500), ops.get(i % ops.size()), "7f"))
                .toArray(String[]::new));

    String brief = isomer("check", wrong).exits(1).out();
    assertThat(brief.lines())
        .hasSizeLessThanOrEqualTo(28)
        .filteredOn(line -> line.startsWith("FAILED"))
        .hasSize(3)
        .allMatch(line -> line.length() < 170);
    assertThat(brief)
        .contains(
            "failures on reference: mod (10), add (5), ",
            "and 1 more operation",
            "--verbose",
            "reference: 0 passed, 40 failed");

    String full = isomer("check", wrong, "--verbose").exits(1).out();
    assertThat(full).containsPattern("mod +0/10 FAIL +0/10 FAIL").contains("x".repeat(500));
    assertThat(full.lines().filter(line -> line.startsWith("FAILED"))).hasSize(80);
  }

  @Test
  void compiledCasesAreCheckedRecordedAndFuzzed() throws IOException {
    assertThat(isomer("check", cases(), "--compile").exits(0).out())
        .contains("compiled", "tensorflow: 3 passed", "reference: 3 passed");
    checkFaulty("--compile").exits(1);
    assertThat(
            isomer(
                    "record",
                    text("calls.jsonl", call("sum", "add")),
                    "--compile",
                    "--backend",
                    "reference")
                .exits(0)
                .out())
        .contains("\"08\"");
    isomer("fuzz", "--compile", "--cases", 100).exits(0);
  }

  @Test
  void oneWrongBitShowsInEveryReport() throws Exception {
    Path cases =
        text(
            "bad.jsonl",
            line("right", "add", "08"),
            line("<b>&\\\"\\u001b\\uffff\\ud800]]>", "add", "09"));
    Path junit = folder.resolve("new/r.xml");
    Path json = folder.resolve("r.json");
    Path html = folder.resolve("r.html");
    Run run =
        isomer(
                "check",
                cases,
                "--backend",
                "reference",
                "--junit",
                junit,
                "--json",
                json,
                "--html",
                html)
            .exits(1);
    assertThat(run.out())
        .contains("1 passed, 1 failed", "bad.jsonl:2", "0x08", "0x09")
        .doesNotContain("\u001b");
    assertThat(xpath(junit, "//testcase[failure]/@name"))
        .isEqualTo("<b>&\"\\u001b\\uffff\\ud800]]>");
    assertThat(xpath(junit, "concat(//testsuite/@tests, ' ', //testsuite/@failures)"))
        .isEqualTo("2 1");
    assertThat(json(json).at("/exit_status").asInt()).isEqualTo(1);
    assertThat(json(json).at("/sections/0/results/1/status").asText()).isEqualTo("failed");
    assertThat(json(json).at("/sections/0/results/1/id").asText())
        .isEqualTo("<b>&\"\u001b\uffff\ud800]]>");
    assertThat(Files.readString(html))
        .contains("href=\"#cell-0\"", "id=\"cell-0\"", "&lt;b&gt;&amp;", "0x09")
        .doesNotContain("<b>", "<script", "src=");
  }

  @Test
  void unsupportedIsAFailure() throws IOException {
    assertThat(checkFaulty().exits(1).out())
        .contains("FAILED on faulty: gap", "UNSUPPORTED on faulty: product", "1 passed, 2 failed");
  }

  @Test
  void knownFailuresMustBeExact() throws Exception {
    Path junit = folder.resolve("r.xml");
    assertThat(
            checkFaulty(
                    "--known-failures",
                    text("k.txt", "gap # swapped", "prod* # missing"),
                    "--junit",
                    junit)
                .exits(0)
                .out())
        .contains("1 passed, 0 failed, 2 known failures");
    assertThat(xpath(junit, "//testsuite/@skipped")).isEqualTo("2");
    assertThat(checkFaulty("--known-failures", text("k.txt", "* # all")).exits(1).out())
        .contains("UNEXPECTED PASS on faulty: sum");
    assertThat(
            checkFaulty("--known-failures", text("k.txt", "gap # a", "product # b", "gone # c"))
                .exits(1)
                .out())
        .contains("STALE ENTRY", "k.txt:3");
  }

  @Test
  void aBackendThatFailsToLoadStopsNoOtherAndIsNoPass() throws Exception {
    Path junit = folder.resolve("r.xml");
    Run run =
        isomer(
            "check",
            cases(),
            "--jar",
            jar(TestBackends.Absent.class),
            "--backend",
            "absent",
            "--backend",
            "reference",
            "--junit",
            junit);
    run.isRefused("absent was not run", "no libabsent");
    assertThat(run.out()).contains("reference: 3 passed", "absent: not run");
    assertThat(xpath(junit, "//testsuite[@name='absent']/@errors")).isEqualTo("1");
    assertThat(isomer("backends", "--jar", jar(TestBackends.Absent.class)).exits(0).out())
        .containsPattern("absent +failed to load .*no libabsent")
        .contains("reference", "tensorflow", "cpu:0");
  }

  @Test
  void aDeviceRunsOnTheBackendsThatHaveIt() throws IOException {
    Path sum = text("sum.jsonl", line("sum", "add", "08"));
    assertThat(
            isomer("check", sum, "--jar", jar(TestBackends.Faulty.class), "--device", "toy:0")
                .exits(0)
                .out())
        .contains("faulty@toy:0: 1 passed", "reference@toy:0: not run");
    isomer("check", sum, "--device", "toy:0").exits(2);
    isomer("check", sum, "--backend", "reference@toy:0").isRefused("toy:0", "cpu:0");
  }

  @Test
  void faultyInputIsOneLine() throws IOException {
    isomer("check", text("typo.jsonl", "", line("a", "subtrct", "02")))
        .isRefused("typo.jsonl:2", "subtract");
    isomer("check", text("empty.jsonl")).isRefused("no case");
    isomer("check", folder.resolve("none.jsonl")).isRefused("none.jsonl");
    isomer("check", "--backend", "tensorflw").isRefused("did you mean \"tensorflow\"");
    isomer("check", "--jar", text("plain.jar")).isRefused("no backend is declared");
    isomer("check", cases(), "--json", cases()).isRefused("cannot overwrite");
    isomer("check", cases(), "--html", folder).isRefused("folder");
  }

  @Test
  void whatOneBackendRecordsAnotherChecks() throws IOException {
    Path calls = text("calls.jsonl", call("gap", "subtract"), call("product", "multiply"));
    Path recorded =
        text("recorded.jsonl", isomer("record", calls, "--backend", "reference").exits(0).out());
    assertThat(Files.readString(recorded)).contains("\"hex\":\"02\"", "\"hex\":\"0f\"");
    isomer("check", recorded, "--backend", "tensorflow").exits(0);

    Run faulty =
        isomer("record", calls, "--jar", jar(TestBackends.Faulty.class), "--backend", "faulty")
            .exits(1);
    assertThat(faulty.out()).hasLineCount(2).contains("\"hex\":\"fe\"", "\"unsupported\"");
    assertThat(
            isomer("check", text("faulty.jsonl", faulty.out()), "--backend", "reference")
                .exits(1)
                .out())
        .contains("0 passed, 2 failed");
  }

  @Test
  void fuzzPrintsCasesThatCheckReplays() throws Exception {
    Path jar = jar(TestBackends.Faulty.class);
    Path junit = folder.resolve("r.xml");
    Run run =
        isomer(
                "fuzz",
                "--jar",
                jar,
                "--backend",
                "faulty",
                "--seed",
                1,
                "--cases",
                300,
                "--junit",
                junit)
            .exits(1);
    assertThat(run.out()).contains("\"op\":\"subtract\"");
    assertThat(xpath(junit, "count(//testcase[failure])"))
        .isEqualTo(Long.toString(run.out().lines().count()));
    Path finds = text("finds.jsonl", run.out());
    isomer("check", finds, "--backend", "reference").exits(0);
    assertThat(isomer("check", finds, "--jar", jar, "--backend", "faulty").exits(1).out())
        .contains("faulty: 0 passed");
  }

  @Test
  void fuzzPassesOnlyIfItComparedSomething() throws IOException {
    Run run = isomer("fuzz", "--cases", 20).exits(0);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("20 programs", "0 disagreements");
    isomer("fuzz", "--cases", 0).isRefused("at least 1");
    isomer("fuzz", "--backend", "reference").isRefused("two backends");
    assertThat(
            isomer("fuzz", "--jar", jar(TestBackends.Absent.class), "--backend", "absent")
                .exits(2)
                .err())
        .contains("nothing was compared");
  }
}
