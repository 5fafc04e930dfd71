package io.isomer.djl.internal;

import ai.djl.BaseModel;
import ai.djl.MalformedModelException;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.nn.Block;
import ai.djl.nn.Parameter;
import ai.djl.training.Trainer;
import ai.djl.training.TrainingConfig;
import ai.djl.training.initializer.Initializer;
import ai.djl.util.Pair;
import io.isomer.keras.ModelFileException;
import io.isomer.onnx.OnnxFileException;
import io.isomer.onnx.internal.AnyModel;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block and its parameters, in the format that all of DJL's engines share, or an ONNX or Keras
 * model.
 */
final class IsomerModel extends BaseModel {
  private @Nullable LoadedBlock loaded;

  IsomerModel(String name, NDManager manager) {
    super(name);
    this.manager = manager;
    dataType = DataType.FLOAT32;
    manager.setName("isomerModel");
  }

  @Override
  public void load(Path modelPath, @Nullable String prefix, @Nullable Map<String, ?> options)
      throws IOException, MalformedModelException {
    Optional<Path> whole =
        block == null || block instanceof LoadedBlock || Files.isRegularFile(modelPath)
            ? LoadedBlock.find(modelPath, prefix == null ? modelName : prefix)
            : Optional.empty();
    if (whole.isPresent()) {
      loadWhole(whole.get());
      return;
    }
    requireBlock("load");
    if (Files.isRegularFile(modelPath)) {
      modelDir = modelPath.toAbsolutePath().getParent();
      load(Files.newInputStream(modelPath), options);
    } else {
      setModelDir(modelPath);
      wasLoaded = true;
      loadBlock(prefix == null ? modelName : prefix, options);
    }
  }

  private void loadWhole(Path file) throws IOException, MalformedModelException {
    try {
      LoadedBlock next = new LoadedBlock(AnyModel.load(IsomerManager.of(manager).backend(), file));
      closeLoaded();
      loaded = next;
    } catch (ModelFileException | OnnxFileException e) {
      throw new MalformedModelException(String.valueOf(e.getMessage()), e);
    }
    block = loaded;
    modelDir = file.toAbsolutePath().getParent();
    wasLoaded = true;
  }

  private void closeLoaded() {
    if (loaded != null) {
      loaded.model.close();
    }
  }

  /** DJL's own would first empty the file. */
  @Override
  public void save(Path modelPath, @Nullable String newModelName) throws IOException {
    if (block != null && holdsAFile(block)) {
      throw LoadedBlock.notSavable();
    }
    super.save(modelPath, newModelName);
  }

  private static boolean holdsAFile(Block block) {
    return block instanceof LoadedBlock
        || block.getChildren().values().stream().anyMatch(IsomerModel::holdsAFile);
  }

  @Override
  public void close() {
    closeLoaded();
    super.close();
  }

  @Override
  public void load(InputStream stream, @Nullable Map<String, ?> options)
      throws IOException, MalformedModelException {
    requireBlock("load");
    wasLoaded = true;
    readParameters(stream, options);
  }

  /** DJL's own passes over a file of another kind, and leaves the parameters as they were. */
  @Override
  protected boolean readParameters(InputStream stream, @Nullable Map<String, ?> options)
      throws IOException, MalformedModelException {
    try {
      if (!super.readParameters(stream, options)) {
        throw new MalformedModelException("this is not a .params file of DJL's");
      }
      return true;
    } catch (EOFException e) {
      throw new MalformedModelException(
          "the .params file ends before the block's parameters do", e);
    }
  }

  @Override
  public Trainer newTrainer(TrainingConfig config) {
    requireBlock("newTrainer");
    if (wasLoaded) {
      block.freezeParameters(
          false,
          parameter ->
              parameter.getType() != Parameter.Type.RUNNING_MEAN
                  && parameter.getType() != Parameter.Type.RUNNING_VAR);
    }
    for (Pair<Initializer, Predicate<Parameter>> choice : config.getInitializers()) {
      if (choice.getKey() != null && choice.getValue() != null) {
        block.setInitializer(choice.getKey(), choice.getValue());
      }
    }
    return new IsomerTrainer(this, config);
  }

  @Override
  public String[] getArtifactNames() {
    try (Stream<Path> files = modelDir == null ? Stream.empty() : Files.walk(modelDir)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> modelDir.relativize(file).toString())
          .filter(name -> !name.endsWith(".params"))
          .toArray(String[]::new);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot list " + modelDir, e);
    }
  }

  private void requireBlock(String call) {
    if (block == null) {
      throw new IllegalStateException(
          call
              + ": call setBlock first. Without one, the Isomer engine loads only the path of an ONNX or Keras model");
    }
  }
}
