package io.isomer.tensorflow.internal;

import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeLibrary;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes the files of a SavedModel. */
public final class ModelFolder {
  /** Whatever serves the model chooses its device, and may have neither XLA nor oneDNN. */
  private static final Device ANY_CPU = new Device("", "", null, Use.NEVER);

  private ModelFolder() {}

  public static void write(Compiled function, List<Tensor> examples, Signature wanted, Path folder)
      throws IOException {
    Path target = Files.exists(folder) ? folder.toRealPath() : folder.toAbsolutePath().normalize();
    requireEmpty(target);
    NativeLibrary.load();
    Compiled.Export export =
        function.export(examples, operation -> Kernels.of(operation, ANY_CPU) != null);
    try {
      Program program = export.program();
      if (!ProgramGraph.takes(program, ANY_CPU)) {
        throw Signature.invalid(
            "the function casts to or from float8, which no TensorFlow function can");
      }
      ServingGraph graph = new ServingGraph(program, examples.size(), wanted, ANY_CPU);
      if (wanted.anyBatch()) {
        requireIndependentRows(function, examples);
      }
      Path parent = Files.createDirectories(Objects.requireNonNull(target.getParent()));
      Path pending = Files.createDirectory(parent.resolve(".isomer-" + UUID.randomUUID()));
      try {
        Files.write(pending.resolve("saved_model.pb"), graph.model().toByteArray());
        saveWeights(
            export.weights(),
            Files.createDirectory(pending.resolve("variables")).resolve("variables"));
        // This removes only an empty folder.
        Files.move(pending, target, StandardCopyOption.REPLACE_EXISTING);
      } finally {
        delete(pending);
      }
    } finally {
      export.weights().forEach(Tensor::close);
    }
  }

  private static void requireIndependentRows(Compiled function, List<Tensor> examples) {
    try {
      function.requireIndependentRows(examples);
    } catch (IllegalArgumentException e) {
      throw Signature.invalid(
          "withAnyBatchSize splits a batch, but "
              + e.getMessage()
              + ". Without withAnyBatchSize, the function is saved as it is");
    }
  }

  private static void requireEmpty(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> entries = Files.list(folder)) {
        if (entries.findAny().isPresent()) {
          throw new FileAlreadyExistsException(
              folder.toString(), null, "a SavedModel needs a new or empty folder");
        }
      }
    }
  }

  private static void delete(Path path) throws IOException {
    if (Files.exists(path)) {
      try (Stream<Path> all = Files.walk(path)) {
        for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(each);
        }
      }
    }
  }

  private static void saveWeights(List<Tensor> weights, Path prefix) throws IOException {
    if (weights.isEmpty()) {
      return;
    }
    int count = weights.size();
    List<NativeTensor> inputs = new ArrayList<>();
    try (TensorFlowEngine engine =
        new TensorFlowEngine(
            "tensorflow", new Settings(1, 0, Use.NEVER, Use.NEVER), device -> null)) {
      try {
        TensorType list = TensorType.of(DType.STRING, count);
        inputs.add(
            engine.uploadStrings(
                TensorType.of(DType.STRING), "cpu:0", new String[] {prefix.toString()}));
        inputs.add(
            engine.uploadStrings(
                list, "cpu:0", ServingGraph.weightNames(count).toArray(String[]::new)));
        inputs.add(
            engine.uploadStrings(
                list, "cpu:0", Collections.nCopies(count, "").toArray(String[]::new)));
        weights.forEach(weight -> inputs.add(copy(weight, engine)));
        engine.runOnHost("SaveV2", inputs.subList(0, 3), inputs.subList(3, inputs.size()));
      } catch (KernelException e) {
        throw new IOException("cannot write the weights: " + e.getMessage(), e);
      } finally {
        inputs.forEach(engine::release);
      }
    }
  }

  private static NativeTensor copy(Tensor weight, TensorFlowEngine engine) {
    TensorType type = TensorType.of(weight.dtype(), weight.shape().asArray());
    return weight.dtype() == DType.STRING
        ? engine.uploadStrings(type, "cpu:0", weight.toStringArray())
        : engine.upload(type, "cpu:0", weight::readBytes);
  }
}
