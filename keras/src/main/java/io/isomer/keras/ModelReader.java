package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.MemoryLimitException;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.keras.internal.Stored;
import io.isomer.keras.internal.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Loads models and weights, and turns whatever goes wrong into one message. */
final class ModelReader {
  private static final int MAX_PROBLEMS = 100;

  private ModelReader() {}

  static Model load(Backend k, Path file) throws IOException {
    return reading(
        file,
        archive -> {
          if (archive.config() == null) {
            throw new IllegalArgumentException(
                "it has weights but no model; build the model, and call loadWeights");
          }
          GraphReader reader = new GraphReader(k, archive.keras2());
          Model model = reader.root(archive.config());
          Map<Weight, Stored> stored =
              WeightFiles.match(model, archive, reader.problems, reader.broken);
          requireNone(reader.problems);
          CompileConfig.read(model, Trees.at(archive.config(), "compile_config"), archive.keras2());
          if (model.isCompiled() && SavedState.isScaled(archive.weights())) {
            model.optimizer().withLossScale();
          }
          SavedState state = SavedState.of(model, archive);
          reader.models.forEach(each -> each.order(each.graph.layers));
          assign(k, stored, state, model);
          return model.opened();
        });
  }

  static void loadWeights(Model model, Path file) throws IOException {
    reading(
        file,
        archive -> {
          List<String> problems = new ArrayList<>();
          Map<Weight, Stored> stored = WeightFiles.match(model, archive, problems, Set.of());
          requireNone(problems);
          SavedState state = SavedState.of(model, archive);
          assign(model.backend, stored, state, model);
          return model;
        });
  }

  /** Reads all before it assigns any, so that a failure changes nothing. */
  private static void assign(Backend k, Map<Weight, Stored> stored, SavedState state, Model model) {
    Scope scope = k.scope();
    try (scope) {
      Map<Weight, Tensor> values = new LinkedHashMap<>();
      stored.forEach((weight, dataset) -> values.put(weight, dataset.read(k)));
      values.forEach(Weight::set);
    }
    if (model.isCompiled() && !state.values().isEmpty()) {
      model.optimizer().restoreLater(state);
    } else {
      state.close();
    }
  }

  static Model withoutWeights(Backend k, @Nullable Object config) {
    GraphReader reader = new GraphReader(k, false);
    Model model = reader.root(config);
    requireNone(reader.problems);
    CompileConfig.read(model, Trees.at(config, "compile_config"), false);
    return model;
  }

  static void requireNone(List<String> problems) {
    List<String> all = problems.stream().distinct().toList();
    if (all.size() == 1) {
      throw new IllegalArgumentException(all.get(0));
    } else if (!all.isEmpty()) {
      throw new IllegalArgumentException(
          all.stream()
              .limit(MAX_PROBLEMS)
              .collect(
                  Collectors.joining(
                      "\n  ",
                      all.size() + " problems:\n  ",
                      all.size() > MAX_PROBLEMS ? "\n  and more" : "")));
    }
  }

  /** The action closes the archive, or hands it on. */
  private static Model reading(Path file, Function<Archive, Model> action) throws IOException {
    Archive archive = null;
    try {
      archive = Archive.open(file);
      Model model = action.apply(archive);
      archive = null;
      return model;
    } catch (IOException | IllegalArgumentException | UncheckedIOException e) {
      throw new ModelFileException(
          file,
          e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage()),
          e);
    } catch (MemoryLimitException | IllegalStateException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      // jhdf throws whatever a damaged file leads it into.
      throw new ModelFileException(file, "it is damaged: " + e, e);
    } finally {
      if (archive != null) {
        archive.weights().close();
      }
    }
  }
}
