package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.kit.Check;
import io.isomer.conformance.internal.kit.KitChecks;
import io.isomer.conformance.internal.kit.Subject;
import io.isomer.conformance.internal.run.Status;
import io.isomer.spi.Engine;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackendGuideTest {
  @Test
  @Tag("long")
  void theGuidesEngineCompilesAndFailsOnlyWhereItIsUnsupported(@TempDir Path folder)
      throws Exception {
    String guide = Files.readString(Path.of("../docs/backend-guide.md"));
    Path source =
        Files.writeString(
            folder.resolve("MyEngine.java"), guide.split("```java")[1].split("```")[0]);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      // It has no state, so that one instance can stand for every new one.
      Engine<?> engine = (Engine<?>) loader.loadClass("MyEngine").getConstructor().newInstance();
      try (Subject subject = new Subject(() -> engine, null)) {
        Map<Status, List<String>> ids =
            KitChecks.all(CaseReader.builtIn()).stream()
                .collect(
                    Collectors.groupingBy(
                        check -> check.run(subject).status(),
                        Collectors.mapping(Check::id, Collectors.toList())));

        assertThat(ids).containsOnlyKeys(Status.PASSED, Status.UNSUPPORTED);
        assertThat(ids.get(Status.PASSED)).contains("negative/float32", "kit/round-trip/bfloat16");
      }
    }
  }
}
