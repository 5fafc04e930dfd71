package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.ops.Parameter;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates docs/operations.md, by calling each operation on each dtype. */
class OperationsPageTest {
  private static final Path PAGE = Path.of("../docs/operations.md");
  private static final String HEAD =
      """
      # Operations

      Each cell is the dtype of the result when the operands have the column's dtype, or when a creation asks for it: `=` is
      that dtype itself, and a blank means that the call is refused. Both backends give the same table. A bound is how far a
      float result may be off; the [specification](specification.md) defines its terms and gives the rules.

      This page is generated, and a test fails when it is stale. To write it again:
      `mvn -pl conformance-tests -am test -Dtest=OperationsPageTest -Dsurefire.failIfNoSpecifiedTests=false -Disomer.updateDocs`

      ## By dtype

      `i`, `u`, `f` and `c` are int, uint, float and complex; `e4m3` and `e5m2` are the float8s.

      """;

  @Test
  void thePageIsCurrent() throws IOException {
    String page = generate("reference");
    if (System.getProperty("isomer.updateDocs") != null) {
      Files.writeString(PAGE, page);
    }

    assertThat(Files.readString(PAGE)).as("run this test with -Disomer.updateDocs").isEqualTo(page);
    assertThat(generate("tensorflow")).isEqualTo(page);
  }

  private static String generate(String backendName) {
    StringBuilder page = new StringBuilder(HEAD);
    page.append(row("operation", Arrays.stream(DType.values()).map(OperationsPageTest::shortName)));
    page.append("|---".repeat(DType.values().length + 1)).append("|\n");
    try (Backend backend = Backends.load(backendName)) {
      for (OpSpec spec :
          Operations.all().stream().filter(each -> !each.name().startsWith("random.")).toList()) {
        page.append(
            row(
                spec.name(),
                Arrays.stream(DType.values()).map(dtype -> cell(backend, spec, dtype))));
      }
    }
    page.append(
        "\n## Arguments and bounds\n\nThese are the names that [case files](case-files.md) use.\n\n| call | bound |\n|---|---|\n");
    for (OpSpec spec : Operations.all()) {
      String call =
          spec.parameters().stream()
              .map(Parameter::toString)
              .collect(Collectors.joining(", ", "`" + spec.name() + "(", ")`"));
      page.append(row(call, Stream.of(spec.bound().description())));
    }
    return page.toString();
  }

  private static String cell(Backend backend, OpSpec spec, DType dtype) {
    Map<String, Object> args = new HashMap<>();
    boolean creates = spec.name().matches("one_hot|linspace") || !spec.parameters().get(0).isData();
    for (Parameter parameter : spec.parameters()) {
      if (parameter.required() || (creates && parameter.kind() == Parameter.Kind.DTYPE)) {
        args.put(parameter.name(), sample(spec, parameter, dtype));
      }
    }
    Outcome outcome = new CaseRunner(backend).run(CaseWriter.of("cell", new Call(spec, args)));
    assertThat(outcome.ran()).as("%s of %s: %s", spec.name(), dtype, outcome).isTrue();
    return outcome.tensors().stream()
        .map(result -> result.dtype() == dtype ? "=" : shortName(result.dtype()))
        .collect(Collectors.joining(", "));
  }

  private static Object sample(OpSpec spec, Parameter parameter, DType dtype) {
    if (parameter.name().matches("start|stop|key|start_indices|segment_ids")) {
      return parameter.name().equals("start_indices")
          ? List.of(0, 0, 0)
          : parameter.name().equals("segment_ids")
              ? List.of(0)
              : parameter.name().equals("key") ? 0 : 1;
    }
    return switch (parameter.kind()) {
      case DATA ->
          zeros(
              parameter.name().equals("condition")
                  ? DType.BOOL
                  : parameter.name().equals("indices") || spec.name().equals("one_hot")
                      ? DType.INT32
                      : dtype,
              spec.name().equals("take_along_axis")
                  ? 1
                  : spec.name().startsWith("scatter") ? 2 : 3);
      case TENSORS -> List.of(zeros(dtype, 3), zeros(dtype, 3));
      case DTYPE -> dtype;
      default ->
          parameter.name().equals("shape")
              ? Collections.nCopies(spec.name().equals("scatter") ? 2 : 3, 1)
              : 1;
    };
  }

  private static HostTensor zeros(DType dtype, int rank) {
    TensorType type = TensorType.of(dtype, LongStream.generate(() -> 1).limit(rank).toArray());
    return dtype == DType.STRING
        ? HostTensor.ofStrings(type, new String[] {""})
        : HostTensor.ofParts(type, part -> 0);
  }

  private static String shortName(DType dtype) {
    return dtype
        .toString()
        .replaceAll("float8_|fn$|nt(?=\\d)|loat|omplex|ing", "")
        .replace("ui", "u");
  }

  private static String row(String first, Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| " + first + " | ", " |\n"));
  }
}
