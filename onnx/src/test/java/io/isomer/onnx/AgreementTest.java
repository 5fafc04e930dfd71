package io.isomer.onnx;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every operator and graph gives ONNX Runtime's answers: compiled, node by node, and after saving.
 */
class AgreementTest {
  private static final Map<String, Backend> BACKENDS = new HashMap<>();

  @TempDir Path folder;

  static Stream<Arguments> cases() {
    return Stream.of("reference", "tensorflow")
        .flatMap(backend -> Cases.names().stream().map(name -> Arguments.of(backend, name)));
  }

  @AfterAll
  static void closeBackends() {
    BACKENDS.values().forEach(Backend::close);
    BACKENDS.clear();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesAndLeaksNothing(String backend, String name) throws IOException {
    Backend k = BACKENDS.computeIfAbsent(backend, Backends::load);
    long before = k.memory().liveBytes();
    Path saved = folder.resolve("saved.onnx");
    try (Scope scope = k.scope();
        OnnxModel model = OnnxModel.load(k, Cases.model(name))) {
      model.save(saved);
      try (OnnxModel again = OnnxModel.load(k, saved)) {
        for (Map<String, Tensor> set : Cases.sets(k, name)) {
          Map<String, Tensor> inputs = Cases.inputs(model, set);
          Cases.assertAgrees(model, model.predict(inputs), set);
          Cases.assertAgrees(model, again.nodeOutputs(inputs), set);
        }
      }
    }
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void everyOperatorHasACase() throws IOException {
    Set<String> seen = new HashSet<>();
    try (Backend k = Backends.load("reference")) {
      for (String name :
          Stream.concat(Cases.names().stream(), Stream.of("unanswered-random")).toList()) {
        try (OnnxModel model = OnnxModel.load(k, Cases.model(name))) {
          seen.addAll(List.of(model.summaryText().split("[\\s,]+")));
        }
      }
    }
    assertThat(seen).containsAll(OnnxModel.operators());
  }
}
