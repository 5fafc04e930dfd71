package io.isomer.keras;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The files that scripts/keras_models/make.py had Keras write, and those that it checks. */
final class Fixtures {
  private static final Path FOLDER = unpacked();

  private Fixtures() {}

  private static Path unpacked() {
    try {
      Path folder =
          Files.createTempDirectory(Files.createDirectories(Path.of("target")), "fixtures");
      folder.toFile().deleteOnExit();
      for (String archive : List.of("keras2.zip", "keras3.zip")) {
        try (ZipInputStream zip = new ZipInputStream(Fixtures.class.getResourceAsStream(archive))) {
          for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            Files.copy(zip, folder.resolve(entry.getName()));
            folder.resolve(entry.getName()).toFile().deleteOnExit();
          }
        }
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> names() {
    return Arrays.stream(FOLDER.toFile().list((folder, name) -> name.endsWith(".npz")))
        .map(name -> name.replace(".npz", ""))
        .filter(name -> name.matches(System.getProperty("fixtures", ".*")))
        .sorted()
        .toList();
  }

  static Path model(String name) {
    Path file = FOLDER.resolve(name + ".keras");
    return Files.exists(file) ? file : FOLDER.resolve(name + ".h5");
  }

  static Path arrays(String name) {
    return FOLDER.resolve(name + ".npz");
  }

  static List<Tensor> numbered(Map<String, Tensor> arrays, String prefix) {
    return Stream.iterate(0, i -> i + 1)
        .map(i -> arrays.get(prefix + i))
        .takeWhile(Objects::nonNull)
        .toList();
  }

  static Batch batch(Backend k, String name) throws IOException {
    Map<String, Tensor> arrays = TensorFile.loadAll(k, arrays(name));
    return new Batch(numbered(arrays, "x"), numbered(arrays, "t"));
  }

  /** Each tensor must be within a share of its largest expected value. */
  static void assertClose(String what, List<Tensor> actual, List<Tensor> expected, double share) {
    assertThat(actual).as(what).hasSameSizeAs(expected).isNotEmpty();
    List<String> wrong = new ArrayList<>();
    for (int i = 0; i < expected.size(); i++) {
      Backend k = expected.get(i).backend();
      assertThat(actual.get(i).shape()).as("%s %d", what, i).isEqualTo(expected.get(i).shape());
      double error =
          k.max(k.abs(k.array(actual.get(i), DType.FLOAT64).minus(expected.get(i)))).toDouble();
      double scale = k.max(k.abs(expected.get(i))).toDouble();
      if (!(error <= share * scale)) {
        wrong.add(i + " by " + error + " of " + scale);
      }
    }
    assertThat(wrong).as(what).isEmpty();
  }

  static Tensor losses(Model model, Batch batch, int steps) {
    return model
        .backend()
        .array(DoubleStream.generate(() -> model.trainOnBatch(batch)).limit(steps).toArray());
  }

  /** Saves a model, with how the saved file goes on here, for make.py --check. */
  static Map<String, Tensor> saveAndGoOn(Model model, String name, Batch batch) throws IOException {
    Path file = Files.createDirectories(Path.of("target", "saved")).resolve(name + ".keras");
    model.save(file);
    Map<String, Tensor> arrays = new LinkedHashMap<>();
    BiConsumer<String, List<Tensor>> add =
        (prefix, tensors) ->
            IntStream.range(0, tensors.size()).forEach(i -> arrays.put(prefix + i, tensors.get(i)));
    add.accept("x", batch.inputs());
    add.accept("t", batch.targets());
    try (Model again = Model.load(model.backend(), file)) {
      add.accept(
          "y", again.predict(batch.inputs()).stream().map(y -> y.cast(DType.FLOAT32)).toList());
      if (again.isCompiled()) {
        arrays.put("losses", losses(again, batch, 2));
      }
    }
    TensorFile.saveAll(file.resolveSibling(name + ".npz"), arrays);
    return arrays;
  }
}
