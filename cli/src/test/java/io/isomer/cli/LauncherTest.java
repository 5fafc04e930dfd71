package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real ./isomer in a small checkout, where scripts stand in for Maven and Java. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo build >> builds.log
      echo 'output of the build'
      grep -q broken cli/src/main/Main.java && exit 1
      cp cli/src/main/Main.java cli/target/launcher/isomer-cli.jar
      printf %s "$PWD/pom.xml" > cli/target/launcher/classpath
      """;
  private static final String JAVA =
      """
      #!/bin/sh
      while [ "$1" != -cp ]; do shift; done
      cat "${2%%/\\**}/isomer-cli.jar"
      shift 3
      printf '[%s]' "$@"
      """;

  @TempDir Path folder;
  private Path checkout;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("a checkout");
    for (String script : List.of("isomer", "scripts/launch", "scripts/java.sh")) {
      Files.createDirectories(checkout.resolve(script).getParent());
      Files.copy(
          Path.of("..", script), checkout.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
    }
    write(checkout.resolve("pom.xml"), "");
    write(checkout.resolve("cli/pom.xml"), "");
    source = write(checkout.resolve("cli/src/main/Main.java"), "one");
    write(folder.resolve("bin/mvn"), MAVEN).toFile().setExecutable(true);
    write(folder.resolve("bin/java"), JAVA).toFile().setExecutable(true);
    Files.createSymbolicLink(folder.resolve("link"), checkout.resolve("isomer"));
  }

  @Test
  void buildsOnceForRunsAtOnceAndAgainAfterAnyChange() throws Exception {
    for (Process process : List.of(start(), start(), start())) {
      assertThat(output(process)).isEqualTo("one[a b][*]");
    }
    assertThat(builds()).isEqualTo(1);
    Files.writeString(source, "two");
    Files.setLastModifiedTime(source, FileTime.fromMillis(0));
    assertThat(output(start())).isEqualTo("two[a b][*]");
    write(checkout.resolve("cli/src/test/Test.java"), "");
    assertThat(output(start())).isEqualTo("two[a b][*]");
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void aFailedBuildNeverRunsTheOldOne() throws Exception {
    assertThat(output(start())).startsWith("one");
    Files.writeString(source, "broken");
    Process process = start();
    assertThat(output(process)).isEmpty();
    assertThat(process.exitValue()).isEqualTo(2);
  }

  private Process start() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(folder.resolve("link").toString(), "a b", "*")
            .directory(folder.toFile());
    builder.environment().put("JAVA_HOME", folder.toString());
    builder
        .environment()
        .merge("PATH", folder.resolve("bin").toString(), (path, bin) -> bin + ":" + path);
    return builder.start();
  }

  private static String output(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    process.waitFor();
    return output;
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds.log")).size();
  }

  private static Path write(Path path, String text) throws IOException {
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text);
  }
}
