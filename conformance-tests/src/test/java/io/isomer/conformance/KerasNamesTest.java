package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.FftOps;
import io.isomer.ImageOps;
import io.isomer.LinalgOps;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** keras-ops.txt has the public functions of keras.ops in Keras 3.15.1. */
class KerasNamesTest {
  /** Those that Java has under another name, or somewhere else. */
  private static final Map<String, String> ELSEWHERE =
      Map.of(
          "switch",
          "switchCase",
          "convert_to_tensor",
          "array",
          "convert_to_numpy",
          "Tensor.toNdArray",
          "dtype",
          "Tensor.dtype",
          "shape",
          "Tensor.shape",
          "ndim",
          "Tensor.rank",
          "size",
          "Tensor.size");

  /** In Java that is instanceof. */
  private static final String PYTHONS_OWN = "is_tensor";

  @Test
  void everyFunctionOfKerasHasAMethod() throws IOException {
    List<String> names =
        List.of(Files.readString(Path.of("src/test/resources/keras-ops.txt")).split("\\s+"));
    List<String> methods =
        Map.of(
                Backend.class,
                "",
                LinalgOps.class,
                "",
                FftOps.class,
                "",
                ImageOps.class,
                "image.",
                Tensor.class,
                "Tensor.")
            .entrySet()
            .stream()
            .flatMap(
                home ->
                    Arrays.stream(home.getKey().getMethods())
                        .map(method -> home.getValue() + method.getName()))
            .toList();

    assertThat(names).hasSize(353).doesNotHaveDuplicates();
    assertThat(methods)
        .containsAll(
            names.stream()
                .filter(name -> !name.equals(PYTHONS_OWN))
                .map(
                    name ->
                        ELSEWHERE.getOrDefault(
                            name,
                            Pattern.compile("_(.)")
                                .matcher(name)
                                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT))))
                .toList());
  }
}
