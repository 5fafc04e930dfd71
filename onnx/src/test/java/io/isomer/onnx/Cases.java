package io.isomer.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The files that scripts/onnx_models/make.py wrote, with ONNX Runtime's answers. */
final class Cases {
  private static final Path FOLDER = unpacked();

  private Cases() {}

  private static Path unpacked() {
    try (ZipInputStream zip =
        new ZipInputStream(
            Cases.class.getResourceAsStream(System.getProperty("cases", "cases.zip")))) {
      Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "cases");
      folder.toFile().deleteOnExit();
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Files.copy(zip, folder.resolve(entry.getName()));
        folder.resolve(entry.getName()).toFile().deleteOnExit();
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<String> files() {
    return Arrays.stream(FOLDER.toFile().list()).sorted();
  }

  /** Those that have answers. */
  static List<String> names() {
    return files()
        .filter(name -> name.endsWith(".onnx") && !name.startsWith("unanswered"))
        .map(name -> name.replace(".onnx", ""))
        .toList();
  }

  static Path model(String name) {
    return FOLDER.resolve(name + ".onnx");
  }

  /** Each has inputs and outputs. */
  static List<Map<String, Tensor>> sets(Backend k, String name) throws IOException {
    List<Map<String, Tensor>> sets = new ArrayList<>();
    for (String file :
        files()
            .filter(
                each -> each.startsWith(name.replace(".fixed", "") + ".") && each.endsWith(".npz"))
            .toList()) {
      sets.add(TensorFile.loadAll(k, FOLDER.resolve(file)));
    }
    assertThat(sets).isNotEmpty();
    return sets;
  }

  static Map<String, Tensor> inputs(OnnxModel model, Map<String, Tensor> set) {
    return model.inputs().stream()
        .collect(Collectors.toMap(TensorInfo::name, input -> set.get(input.name())));
  }

  static void assertAgrees(OnnxModel model, Map<String, Tensor> got, Map<String, Tensor> set) {
    Set<String> outputs =
        model.outputs().stream().map(TensorInfo::name).collect(Collectors.toSet());
    List<String> wanted =
        set.keySet().stream()
            .filter(name -> outputs.contains(name.replaceFirst(":\\d+$", "")))
            .toList();
    assertThat(wanted).isNotEmpty();
    wanted.forEach(name -> assertClose(name, got.get(name), set.get(name)));
  }

  /** Floats may differ by a share of the largest. */
  static void assertClose(String name, Tensor got, Tensor wanted) {
    assertThat(got.dtype() + "" + got.shape())
        .as(name)
        .isEqualTo(wanted.dtype() + "" + wanted.shape());
    if (!wanted.dtype().isFloat() || Arrays.equals(got.toBytes(), wanted.toBytes())) {
      assertThat(got.reshape(-1).toList()).as(name).isEqualTo(wanted.reshape(-1).toList());
      return;
    }
    double[] values = wanted.cast(DType.FLOAT64).toDoubleArray();
    double largest = Arrays.stream(values).map(Math::abs).filter(Double::isFinite).max().orElse(0);
    assertThat(got.cast(DType.FLOAT64).toDoubleArray())
        .as(name)
        .containsExactly(values, within(2e-5 * largest));
  }
}
