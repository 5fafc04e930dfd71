package io.isomer.djl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.engine.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DJL starts once in a JVM, so each case has its own. It is offline, and calls nobody. */
class TrackingTest {
  private static final String OPT_OUT = "OPT_OUT_TRACKING";

  public static void main(String[] args) {
    Engine.getAllEngines();
    System.out.print(System.getProperty(OPT_OUT));
  }

  @ParameterizedTest
  @CsvSource({",, true", "false,, false", ", false, false"})
  void startingDjlOptsOutUnlessTheUserHasChosen(String property, String variable, String expected)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Dai.djl.offline=true");
    if (property != null) {
      command.add("-D" + OPT_OUT + "=" + property);
    }
    command.add(TrackingTest.class.getName());
    ProcessBuilder java =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    java.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    java.environment().put("DJL_OFFLINE", "true");
    java.environment().compute(OPT_OUT, (name, inherited) -> variable);
    Process process = java.start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEqualTo(expected);
    assertThat(process.waitFor()).isZero();
  }
}
