package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles and runs the Java of the guides in docs/. */
class GuideTest {
  private static final Pattern BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*");
  private static final Pattern CLAIM = Pattern.compile("(?m)^(.*); +// = (.*)");

  @ParameterizedTest
  @CsvSource({
    "guide, reference",
    "guide, tensorflow",
    "compiling, reference",
    "compiling, tensorflow"
  })
  void everyValueIsTheOneThatItsCommentGives(String page, String backend, @TempDir Path folder)
      throws Exception {
    String code =
        BLOCK
            .matcher(Files.readString(Path.of("../docs/" + page + ".md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining())
            .replace("Backends.load()", "Backends.load(\"" + backend + "\")")
            .replace(
                "createTempDirectory(",
                "createTempDirectory(Path.of(\"" + folder.toString().replace('\\', '/') + "\"), ");
    String source =
        """
        %s
        public class Guide implements java.util.concurrent.Callable<List<String>> {
          public List<String> call() throws Exception {
            List<String> seen = new ArrayList<>();
            %s
            return seen;
          }
        }
        """
            .formatted(
                IMPORT
                    .matcher(code)
                    .results()
                    .map(line -> line.group())
                    .collect(Collectors.joining()),
                CLAIM
                    .matcher(IMPORT.matcher(code).replaceAll(""))
                    .replaceAll("seen.add(\"\" + $1);"));
    Path file = Files.writeString(folder.resolve("Guide.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    file.toString()))
        .isZero();

    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Object seen = ((Callable<?>) loader.loadClass("Guide").getConstructor().newInstance()).call();
      List<String> claimed = CLAIM.matcher(code).results().map(claim -> claim.group(2)).toList();
      assertThat(claimed).isNotEmpty().isEqualTo(seen);
    }
  }
}
