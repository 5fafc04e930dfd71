package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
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
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates docs/operations.md, by calling each operation on each dtype. */
class OperationsPageTest {
  private static final Path PAGE = Path.of("../docs/operations.md");
  private static final String UNLISTED = "random\\..*|bartlett|blackman|hamming|hanning|kaiser";
  private static final String HEAD =
      """
      # Operations

      Each cell is the dtype of the result when the operands have the column's dtype, or when a creation asks for it: `=` is
      that dtype itself, and a blank means that the call throws. Both backends give the same table. It leaves out `random`, and
      windows such as `hanning`, which take only a length. A bound is the largest error that a float result may have; the
      [specification](specification.md) defines its terms and gives the rules.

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

  @Test
  void theReadmeCountsWhatThePageShows() throws IOException {
    List<String[]> rows =
        Files.readAllLines(PAGE).stream()
            .filter(line -> line.startsWith("| "))
            .map(line -> line.split("\\|"))
            .filter(cells -> cells.length == DType.values().length + 2)
            .skip(1)
            .toList();
    String readme = Files.readString(Path.of("../README.md"));

    assertThat(readme).contains("[" + rows.size() + " operations]");
    for (DType dtype : DType.values()) {
      long count = rows.stream().filter(cells -> !cells[dtype.ordinal() + 2].isBlank()).count();
      String name = dtype.isInteger() ? "int8 to int64" : dtype.toString();
      assertThat(readme).containsPattern("(?m)^\\|[^|]* " + name + "\\b[^|]*\\| " + count + " \\|");
    }
  }

  private static String generate(String backendName) {
    StringBuilder page = new StringBuilder(HEAD);
    page.append(row("operation", Arrays.stream(DType.values()).map(OperationsPageTest::shortName)));
    page.append("|---".repeat(DType.values().length + 1)).append("|\n");
    try (Backend backend = Backends.load(backendName)) {
      for (OpSpec spec :
          Operations.all().stream().filter(each -> !each.name().matches(UNLISTED)).toList()) {
        page.append(row(spec.name(), cells(backend, spec)));
      }
    }
    page.append(
        "\n"
            + "## Arguments and bounds\n\n"
            + "These are the names that [case files](case-files.md) use.\n\n"
            + "| call | bound |\n"
            + "|---|---|\n");
    for (OpSpec spec : Operations.all()) {
      String call =
          spec.parameters().stream()
              .map(Parameter::toString)
              .collect(Collectors.joining(", ", "`" + spec.name() + "(", ")`"));
      page.append(row(call, Stream.of(spec.bound().description())));
    }
    return page.toString();
  }

  /** A drawn call serves where tensors of one element do not. */
  private static Stream<String> cells(Backend backend, OpSpec spec) {
    Function<DType, Map<String, Object>> arguments = dtype -> plain(spec, dtype);
    if (cell(backend, spec, DType.FLOAT32, arguments).isEmpty()
        && cell(backend, spec, DType.INT32, arguments).isEmpty()) {
      Map<String, Object> drawn =
          IntStream.range(0, 1000)
              .mapToObj(seed -> spec.draw(new Draw(seed)))
              .filter(
                  args ->
                      args.toString().contains("float32")
                          && !cell(backend, spec, DType.FLOAT32, dtype -> args).isEmpty())
              .findFirst()
              .orElseThrow();
      return Arrays.stream(DType.values())
          .map(
              dtype ->
                  cell(
                      backend,
                      spec,
                      dtype,
                      own -> {
                        Map<String, Object> args = new HashMap<>(drawn);
                        args.replaceAll((name, value) -> recast(value, own));
                        return args;
                      }));
    }
    return Arrays.stream(DType.values()).map(dtype -> cell(backend, spec, dtype, arguments));
  }

  private static Object recast(Object value, DType dtype) {
    if (value instanceof List<?> list) {
      return list.stream().map(item -> recast(item, dtype)).toList();
    }
    return value instanceof HostTensor tensor && tensor.dtype() == DType.FLOAT32
        ? filled(tensor.type().withDtype(dtype))
        : value;
  }

  private static Map<String, Object> plain(OpSpec spec, DType dtype) {
    Map<String, Object> args = new HashMap<>();
    boolean creates =
        spec.name().matches("one_hot|multi_hot|linspace|logspace|geomspace")
            || !spec.parameters().get(0).isData();
    for (Parameter parameter : spec.parameters()) {
      if (parameter.required()
          || (creates && parameter.kind() == Parameter.Kind.DTYPE)
          || spec.name().equals("where")) {
        args.put(parameter.name(), sample(spec, parameter, dtype));
      }
    }
    return args;
  }

  private static String cell(
      Backend backend, OpSpec spec, DType dtype, Function<DType, Map<String, Object>> arguments) {
    Outcome outcome =
        new CaseRunner(backend).run(CaseWriter.of("cell", new Call(spec, arguments.apply(dtype))));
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
      case TEXT -> "...";
      case DATA ->
          ofOneElement(
              parameter.name().equals("condition")
                  ? DType.BOOL
                  : (parameter.name().equals("indices") && !spec.name().equals("unravel_index"))
                          || spec.name().matches("one_hot|multi_hot")
                          || (spec.name() + parameter.name()).equals("ldexpx2")
                      ? DType.INT32
                      : dtype,
              spec.name().equals("take_along_axis") ? 1 : spec.name().startsWith("scatter") ? 2 : 3,
              parameter.name().equals("indices"));
      case TENSORS ->
          Collections.nCopies(spec.name().equals("einsum") ? 1 : 2, ofOneElement(dtype, 3, false));
      case DTYPE -> dtype;
      default ->
          parameter.name().equals("shape")
              ? Collections.nCopies(spec.name().equals("scatter") ? 2 : 3, 1)
              : 1;
    };
  }

  private static HostTensor ofOneElement(DType dtype, int rank, boolean isIndex) {
    TensorType type = TensorType.of(dtype, LongStream.generate(() -> 1).limit(rank).toArray());
    return isIndex && dtype.isInteger() ? HostTensor.ofParts(type, part -> 0) : filled(type);
  }

  private static HostTensor filled(TensorType type) {
    return type.dtype() == DType.STRING
        ? HostTensor.ofStrings(
            type, Collections.nCopies((int) type.size(), "").toArray(String[]::new))
        : HostTensor.ofParts(
            type,
            part -> FloatFormat.covers(type.dtype()) ? FloatFormat.of(type.dtype()).encode(1) : 1);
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
