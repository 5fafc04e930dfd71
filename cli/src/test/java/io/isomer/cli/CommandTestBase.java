package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.spi.EngineProvider;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/** Runs commands in this JVM, on files in a scratch folder. */
abstract class CommandTestBase {
  final Backend k = Backends.load("reference");
  @TempDir Path folder;

  record Run(int status, String out, String err) {
    Run exits(int expected) {
      assertThat(status).as("%s%n%s", out, err).isEqualTo(expected);
      return this;
    }

    void prints(String... parts) {
      assertThat(out).contains(parts);
    }

    void isRefused(String... causes) {
      exits(2);
      assertThat(err).hasLineCount(1).startsWith("isomer: ").contains(causes);
    }
  }

  @AfterEach
  void closeBackend() {
    k.close();
  }

  static Run isomer(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        IsomerCommand.run(
            new Terminal(new PrintWriter(out), new PrintWriter(err), false),
            Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  Path text(String name, String... lines) throws IOException {
    return Files.write(folder.resolve(name), List.of(lines));
  }

  Path tensors(String name, Map<String, Tensor> tensors) throws IOException {
    TensorFile.saveAll(folder.resolve(name), new TreeMap<>(tensors));
    return folder.resolve(name);
  }

  /** A jar that declares a provider from {@link TestBackends}. */
  Path jar(Class<? extends EngineProvider> provider) throws IOException {
    Path path = folder.resolve(provider.getSimpleName() + ".jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(path))) {
      jar.putNextEntry(new ZipEntry("META-INF/services/" + EngineProvider.class.getName()));
      jar.write(provider.getName().getBytes(StandardCharsets.UTF_8));
    }
    return path;
  }

  static JsonNode json(Path path) throws IOException {
    return new ObjectMapper().readTree(path.toFile());
  }

  static String xpath(Path path, String expression) throws Exception {
    Document document =
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(path.toFile());
    return XPathFactory.newInstance().newXPath().evaluate(expression, document);
  }
}
