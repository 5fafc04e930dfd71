package io.isomer.tensorflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.bytedeco.javacpp.Loader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.internal.c_api.TF_Tensor;

/** Start-up and resident memory, which only a fresh JVM can show. */
@EnabledOnOs(OS.LINUX)
@Execution(ExecutionMode.CONCURRENT)
class OwnProcessTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  /** Returns everything that the scenario printed, on either stream. */
  private String run(
      String classPath, String options, Map<String, String> environment, String... arguments)
      throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath));
    command.addAll(List.of(options.split(" ")));
    command.add(Scenario.class.getName());
    command.addAll(List.of(arguments));
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(
            name ->
                name.startsWith("TF_") || name.startsWith("ISOMER_") || name.endsWith("_OPTIONS"));
    builder.environment().putAll(environment);
    int status = builder.start().waitFor();
    assertThat(status).as(Files.readString(output)).isZero();
    // The GPU natives log these as they load, before any setting is read.
    return Files.readString(output)
        .replaceAll(
            "(?m)^(WARNING: All log messages before absl|E0000 .* Unable to register cu).*\\R", "");
  }

  @Test
  void startsBesideALibraryThatAnotherProcessHasHalfUnpacked() throws Exception {
    Path whole =
        Loader.cacheResource(
                TF_Tensor.class, Loader.getPlatform() + "/libtensorflow_framework.so.2")
            .toPath();
    Path cache = folder.resolve("cache");
    Path half = cache.resolve(Loader.getCacheDir().toPath().toRealPath().relativize(whole));
    Files.createDirectories(half.getParent());
    Files.write(half, Arrays.copyOf(Files.readAllBytes(whole), 1 << 20));

    assertThat(run(CLASS_PATH, "-Dorg.bytedeco.javacpp.cachedir=" + cache, Map.of(), "settings"))
        .contains("TF_CPU_ALLOCATOR_USE_BFC");
  }

  @Test
  void startsQuietlyWithThePool() throws Exception {
    assertThat(run(CLASS_PATH, "-Xmx64m", Map.of(), "settings"))
        .startsWith("{TF_CPU_ALLOCATOR_USE_BFC=true,")
        .endsWith("}");
  }

  @Test
  void thePoolHasASwitchAndTheUsersVariablesStay() throws Exception {
    assertThat(
            run(
                CLASS_PATH,
                "-Disomer.tensorflow.pool=false",
                Map.of("TF_CPP_MIN_LOG_LEVEL", "2"),
                "settings"))
        .contains(
            "TF_CPU_ALLOCATOR_USE_BFC=false", "TF_CPP_MIN_LOG_LEVEL=2 (from the environment)");
  }

  @Test
  void xlaFlagsMayNameAFile() throws Exception {
    Path dump = folder.resolve("dump");
    Path flags = Files.writeString(folder.resolve("flags"), "\n--xla_dump_to=" + dump + "\r\n");
    run(
        CLASS_PATH,
        "-Disomer.tensorflow.xla=always",
        Map.of("XLA_FLAGS", flags.toString()),
        "functions",
        "tensorflow",
        "2",
        "1");
    assertThat(dump).isNotEmptyDirectory();
    assertThat(run(CLASS_PATH, "-Xmx64m", Map.of("XLA_FLAGS", flags + ".txt"), "fallback"))
        .contains("XLA_FLAGS is \"" + flags + ".txt\", which is neither");
  }

  @Test
  void missingNativesSayWhatToAddAndLeaveTheOtherBackends() throws Exception {
    String withoutNatives =
        Arrays.stream(CLASS_PATH.split(File.pathSeparator))
            .filter(entry -> !entry.matches(".*tensorflow-core-native-[\\d.]+-.*"))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> lines = run(withoutNatives, "-Xmx64m", Map.of(), "fallback").lines().toList();
    assertThat(lines).endsWith("reference");
    assertThat(lines.get(lines.size() - 2))
        .startsWith("WARNING: using the backend reference, because TensorFlow's");
    assertThat(lines.subList(0, 2))
        .allMatch(line -> line.contains("add org.tensorflow:tensorflow-core-platform:1.1.0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tensorflow", "reference"})
  void forgottenTensorsAreFreedOnASmallHeap(String backend) throws Exception {
    assertThat(Long.parseLong(run(CLASS_PATH, "-Xmx256m", Map.of(), "forget", backend)))
        .isLessThan(640);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tensorflow", "reference"})
  @Tag("long")
  void threeMillionSmallOperationsLeaveResidentMemoryFlat(String backend) throws Exception {
    // The smallest leak, 32 bytes an operation, would add 91 MiB.
    assertThat(
            Long.parseLong(
                run(CLASS_PATH, "-Xms64m -Xmx64m -XX:+AlwaysPreTouch", Map.of(), "churn", backend)))
        .isLessThan(24);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tensorflow", "reference"})
  @Tag("long")
  void closedFunctionsLeaveResidentMemoryFlat(String backend) throws Exception {
    assertThat(
            Long.parseLong(
                run(
                    CLASS_PATH,
                    "-Xms64m -Xmx64m -XX:+AlwaysPreTouch",
                    Map.of(),
                    "functions",
                    backend,
                    "10000",
                    "1")))
        .isLessThan(60);
  }

  @Test
  void kernelsForEverNewListsAndWindowsDoNotPileUp() throws Exception {
    assertThat(
            Long.parseLong(
                run(CLASS_PATH, "-Xms64m -Xmx64m -XX:+AlwaysPreTouch", Map.of(), "variants")))
        .isLessThan(150);
  }

  @Test
  void aFullStackIsAnErrorAndNoCrash() throws Exception {
    assertThat(run(CLASS_PATH, "-Xmx256m", Map.of(), "overflow")).isEqualTo("4800.0");
  }

  @Test
  void itStartsInAProcessFarLargerThanItsHeap() throws Exception {
    assertThat(run(CLASS_PATH, "-Xmx32m -XX:MaxDirectMemorySize=1g", Map.of(), "resident"))
        .isEqualTo("2");
  }

  @Test
  void itLoadsOnTheModulePath() throws Exception {
    Path module =
        Files.writeString(folder.resolve("module-info.java"), "module app { requires io.isomer; }");
    Path main =
        Files.writeString(
            folder.resolve("Main.java"),
"""
package app;
public class Main {
  public static void main(String[] args) {
    io.isomer.Backend k = io.isomer.Backends.load();
    System.out.print(k.name() + " " + k.sum(k.ones(3)).toFloatArray()[0]);
  }
}
""");
    String modules =
        Arrays.stream(CLASS_PATH.split(File.pathSeparator))
            .filter(
                entry ->
                    entry.matches(".*(backend-|/tensorflow/|javacpp|protobuf|jna|jspecify).*")
                        && !entry.endsWith("test-classes"))
            .collect(Collectors.joining(File.pathSeparator));
    String app = folder.resolve("app").toString();
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "-p",
                    modules,
                    "-d",
                    app,
                    module.toString(),
                    main.toString()))
        .isZero();
    assertThat(run("", "-p " + app + File.pathSeparator + modules + " -m app/app.Main", Map.of()))
        .endsWith("tensorflow 3.0");
  }
}
