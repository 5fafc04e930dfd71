package io.isomer.benchmarks;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Starts each library in a process of its own, with its default settings. */
final class Processes {
  private Processes() {}

  static ProcessBuilder java(
      Class<?> main, String library, List<String> options, List<String> arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Dai.djl.offline=true",
                "-Djmh.ignoreLock=true",
                "-cp",
                classPath(library)));
    if (library.startsWith("reference")) {
      command.add("--add-modules=jdk.incubator.vector");
    }
    command.addAll(options);
    command.add(main.getName());
    command.addAll(arguments);
    ProcessBuilder builder = withDefaults(command);
    // DJL otherwise calls a cloud metadata address as it starts.
    builder.environment().putAll(Map.of("DJL_OFFLINE", "true", "OPT_OUT_TRACKING", "true"));
    // Newer versions of ONNX Runtime otherwise send telemetry.
    builder.environment().put("ORT_DISABLE_TELEMETRY", "1");
    return builder;
  }

  /**
   * ND4J brings JavaCPP's own natives, with which TensorFlow Java is twice as slow as by itself.
   */
  private static String classPath(String library) {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(jar -> library.equals("nd4j") || !jar.matches(".*/javacpp-[\\d.]+-.*"))
        .collect(Collectors.joining(File.pathSeparator));
  }

  static ProcessBuilder withDefaults(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.matches("(TF|OPENBLAS|OMP|MKL|GLIBC)_.*"));
    return builder;
  }
}
