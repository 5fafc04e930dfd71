package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs the suite on a logical CPU that may use only the kernels that TensorFlow's registry lists
 * for the GPU. That needs no GPU. With the CPU natives the registry lists next to none, so every
 * detour is taken.
 */
class GpuKernelsTest {
  private static final Set<String> CORE =
      Set.of("view", "cast", "reshape", "array", "arange", "zeros_like", "full_like");
  private static final Path PAGE = Path.of("../docs/gpu.md");
  private static final String BEGIN = "<!-- from the registry -->\n";

  private static final Map<String, Set<String>> CORE_ON_HOST = new TreeMap<>();
  private static final Map<String, Set<String>> OTHERS_ON_HOST = new TreeMap<>();
  private static final Set<String> ON_GPU = new TreeSet<>();
  private static final List<String> FAILURES = new ArrayList<>();

  @BeforeAll
  static void runTheSuite() {
    AtomicReference<Map<String, Set<String>>> onHost = new AtomicReference<>();
    Gpu card =
        new StandInGpu() {
          @Override
          List<Node> run(Launch launch, List<DType> results) {
            ON_GPU.add(launch.kernel);
            return super.run(launch, results);
          }

          @Override
          void missed(String kernel, Map<String, DType> types) {
            if (!types.containsValue(DType.STRING)) {
              onHost
                  .get()
                  .computeIfAbsent(kernel, name -> new TreeSet<>())
                  .add(
                      types.get(Launch.mainAttribute(kernel))
                          + (kernel.equals("Cast") ? " to " + types.get("DstT") : ""));
            }
          }
        };
    try (Backend k =
        Backends.of(
            new TensorFlowEngine(
                "tensorflow",
                new Settings(2, 0, Use.NEVER, Use.NEVER),
                device -> device.equals("cpu:1") ? card : null))) {
      CaseRunner runner = new CaseRunner(k.on("cpu:1"));
      for (Case each : CaseReader.builtIn()) {
        boolean onlyCore =
            CORE.contains(each.op())
                && each.program().lets().values().stream()
                    .allMatch(call -> CORE.contains(call.spec().name()));
        onHost.set(onlyCore ? CORE_ON_HOST : OTHERS_ON_HOST);
        Result result = runner.check(each);
        if (!result.passed()) {
          FAILURES.add(each.id() + ": " + result.message());
        }
      }
    }
  }

  @Test
  void theGpusChoiceOfKernelsGivesTheRightAnswers() {
    assertThat(FAILURES).isEmpty();
    assertThat(OTHERS_ON_HOST).containsKey("MatMul");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "java.class.path",
      matches = ".*linux-x86_64-gpu.*",
      disabledReason = "not run: needs the GPU natives, from -Pgpu")
  void everyKernelExistsForTheGpuOrIsListedInTheDocs() throws IOException {
    assertThat(ON_GPU).contains("Cast", "Bitcast", "Reshape", "Fill", "Range", "MatMul", "Conv2D");
    String page = Files.readString(PAGE);
    String current =
        page.substring(0, page.indexOf(BEGIN) + BEGIN.length())
            + table("The seven core operations", CORE_ON_HOST)
            + table("The other operations", OTHERS_ON_HOST);
    if (System.getProperty("isomer.updateDocs") != null) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE))
        .as("run this test with -Pgpu -Disomer.updateDocs")
        .isEqualTo(current);
  }

  private static String table(String title, Map<String, Set<String>> onHost) {
    if (onHost.isEmpty()) {
      return "\n### " + title + "\n\nEvery kernel exists for the GPU.\n";
    }
    return onHost.entrySet().stream()
        .map(entry -> "| " + entry.getKey() + " | " + String.join(", ", entry.getValue()) + " |\n")
        .collect(
            Collectors.joining(
                "",
                "\n### " + title + "\n\n| kernel | dtypes that run on the host |\n|---|---|\n",
                ""));
  }
}
