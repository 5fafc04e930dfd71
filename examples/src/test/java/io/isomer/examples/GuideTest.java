package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles and runs the Java of the README and of the guides in docs/. */
class GuideTest {
  private static final Pattern BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*");

  /** A statement, and its value or the message that it throws. */
  private static final Pattern CLAIM = Pattern.compile("(?m)^(.*);\\s+// (=|throws) (.*)");

  /** A call in the last column of a table. */
  private static final Pattern CALL = Pattern.compile("(?m)`(\\w[^`|\n]*\\))`(?=[^|\n]*\\|$)");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "guide, reference",
    "guide, tensorflow",
    "compiling, reference",
    "compiling, tensorflow",
    "keras, reference",
    "keras, tensorflow",
    "from-python, reference",
    "from-python, tensorflow"
  })
  void everyValueIsTheOneThatItsCommentGives(String page, String backend) throws Exception {
    assertClaims(page, backend);
  }

  @Test
  void theReadmeTunesTheModelThatKerasSaved() throws Exception {
    copy("/io/isomer/examples/digits.keras", "digits.keras");
    try (Backend k = Backends.load("reference")) {
      TensorFile.save(folder.resolve("images.npy"), DigitsData.heldOut(k).images());
      TensorFile.save(folder.resolve("labels.npy"), DigitsData.heldOut(k).labels());
    }

    assertClaims("../README", "reference");
    assertThat(folder.resolve("tuned.keras")).isNotEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void theOnnxPageTunesMiniLm(String backend) throws Exception {
    copy("/all-minilm-l6-v2.onnx", "all-minilm-l6-v2.onnx");

    assertClaims("onnx", backend);
    assertThat(
            Files.mismatch(folder.resolve("tuned.onnx"), folder.resolve("all-minilm-l6-v2.onnx")))
        .isPositive();
  }

  private void copy(String resource, String name) throws IOException {
    try (InputStream in = GuideTest.class.getResourceAsStream(resource)) {
      Files.copy(in, folder.resolve(name));
    }
  }

  /** The files that a page names are in the test's folder. */
  private void assertClaims(String page, String backend) throws Exception {
    String here = "Path.of(\"" + folder.toString().replace('\\', '/') + '"';
    String code =
        BLOCK
            .matcher(read(page))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining())
            .replace("Backends.load()", "Backends.load(\"" + backend + "\")")
            .replace("Path.of(", here + ", ")
            .replace("createTempDirectory(", "createTempDirectory(" + here + "), ");
    List<String> claimed = CLAIM.matcher(code).results().map(claim -> claim.group(3)).toList();

    assertThat(run(CLAIM.matcher(code).replaceAll(GuideTest::observe)))
        .isNotEmpty()
        .zipSatisfy(
            claimed,
            (seen, claim) -> {
              if (claim.endsWith("...")) {
                assertThat(seen).startsWith(claim.substring(0, claim.length() - 3));
              } else {
                assertThat(seen).isEqualTo(claim);
              }
            });
  }

  @Test
  void everyCallInTheTableOfNamesRuns() throws Exception {
    String calls =
        CALL.matcher(read("from-python"))
            .results()
            .map(call -> "seen.add(\"\" + " + call.group(1).replace("gpu:0", "cpu:0") + ");\n")
            .collect(Collectors.joining());
    String program =
        """
        import io.isomer.*;
        import java.util.*;
        import java.util.function.UnaryOperator;
        import org.tensorflow.ndarray.Shape;

        try (Backend k = Backends.load("reference"); Tape tape = k.tape()) {
          float[][] data = {{1}};
          Tensor x = k.array(data), a = x, b = x, w = x, logits = x, v = k.ones(1);
          Tensor y = k.array(new int[] {0}), ids = y, i = y.reshape(1, 1), key = k.random().key(0);
          UnaryOperator<Tensor> f = k::exp;
          UnaryOperator<List<Tensor>> model = in -> in;
          tape.watch(w);
          Tensor loss = k.sum(w);
          %s
        }
        """;
    assertThat(run(program.formatted(calls))).hasSizeGreaterThan(25);
  }

  private static String read(String page) throws IOException {
    return Files.readString(Path.of("../docs/" + page + ".md"));
  }

  private static String observe(MatchResult claim) {
    return claim.group(2).equals("=")
        ? "seen.add(\"\" + $1);"
        : "try { $1; } catch (RuntimeException e) { seen.add(e.getMessage()); }";
  }

  /** Gives what the statements add to the list {@code seen}. */
  private List<String> run(String code) throws Exception {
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
                    .map(MatchResult::group)
                    .collect(Collectors.joining()),
                IMPORT.matcher(code).replaceAll(""));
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
      return ((List<?>) seen).stream().map(String::valueOf).toList();
    }
  }
}
