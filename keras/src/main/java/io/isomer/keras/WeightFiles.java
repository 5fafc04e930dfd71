package io.isomer.keras;

import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Hdf5;
import io.isomer.keras.internal.Stored;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds each weight of a model among a file's datasets, or among tensors by their paths. */
final class WeightFiles {
  private WeightFiles() {}

  /** The weights by their paths in a Keras 3 file. */
  static Map<String, Weight> paths(Model model) {
    Map<String, Weight> paths = new LinkedHashMap<>();
    model
        .paths()
        .forEach(
            (layer, place) -> {
              List<Weight> own = new ArrayList<>(layer.ownWeights());
              if (layer.is("SpectralNormalization") && !own.isEmpty()) {
                // Keras saves the kernel that it wraps a second time.
                own.add(0, layer.weights().get(1));
              }
              IntStream.range(0, own.size())
                  .forEach(i -> paths.put(place.group() + "vars/" + i, own.get(i)));
            });
    return paths;
  }

  /** The start of the paths of a Keras 2 file's weights, or null if it has Keras 3's layout. */
  static @Nullable String oldRoot(Hdf5 file) {
    return Stream.of("model_weights/", "")
        .filter(root -> !file.strings(root, "layer_names").isEmpty())
        .findFirst()
        .orElse(null);
  }

  /**
   * Adds a problem for each weight that is missing, misshapen or unknown.
   *
   * @param broken the layers that cannot be checked
   */
  static Map<Weight, Stored> match(
      Model model, Archive archive, List<String> problems, Set<Layer> broken) {
    Hdf5 file = archive.weights();
    String root = oldRoot(file);
    Map<Weight, Stored> found =
        root == null
            ? byPath(model, file, problems, broken)
            : byLayer(model, archive, root, problems, broken);
    model
        .weightsByPath()
        .forEach(
            (path, weight) -> {
              Stored stored = found.get(weight);
              if (stored != null) {
                checkShape(path, weight, stored.dims(), problems);
              }
            });
    return found;
  }

  private static void checkShape(String path, Weight weight, long[] dims, List<String> problems) {
    if (!Arrays.equals(dims, weight.type.dims())) {
      problems.add(
          "the weight "
              + path
              + " must have the shape "
              + Arrays.toString(weight.type.dims())
              + ", but has "
              + Arrays.toString(dims));
    }
  }

  /** Some versions of Keras start an attribute with an underscore, and some do not. */
  private static String normalized(String path) {
    return path.replace("_layer_checkpoint_dependencies", "layers").replace("/_", "/");
  }

  private static Map<Weight, Stored> byPath(
      Model model, Hdf5 file, List<String> problems, Set<Layer> broken) {
    Map<String, Stored> left = new LinkedHashMap<>();
    file.datasets().forEach((path, stored) -> left.put(normalized(path), stored));
    left.keySet()
        .removeIf(
            path -> !path.matches("(layers|vars)/.*") || path.matches(".*/(optimizer|metrics)/.*"));
    Map<Weight, Stored> found = new LinkedHashMap<>();
    paths(model)
        .forEach(
            (path, weight) -> {
              Stored stored = left.remove(normalized(path));
              if (stored != null) {
                found.put(weight, stored);
              } else {
                problems.add("the weight " + weight + " is missing: the file has no " + path);
              }
            });
    model
        .paths()
        .forEach(
            (layer, place) -> {
              if (broken.contains(layer) && !(layer instanceof Model)) {
                left.keySet().removeIf(path -> path.startsWith(place.group()));
              }
            });
    left.values().forEach(stored -> problems.add("no layer takes the weight " + stored.path()));
    return found;
  }

  /**
   * Keras 2 has a group for each layer with its weights, the trainable ones first. They go by
   * order, not by name.
   */
  private static Map<Weight, Stored> byLayer(
      Model model, Archive archive, String root, List<String> problems, Set<Layer> broken) {
    Hdf5 file = archive.weights();
    Map<String, List<String>> groups = new LinkedHashMap<>();
    file.strings(root, "layer_names")
        .forEach(name -> groups.put(name, file.strings(root + name + "/", "weight_names")));
    groups.put(
        "top_level_model_weights", file.strings(root + "top_level_model_weights/", "weight_names"));
    groups.values().removeIf(List::isEmpty);
    List<Layer> layers =
        model.layers().stream()
            .filter(layer -> broken.contains(layer) || !layer.weights().isEmpty())
            .toList();
    boolean byName =
        layers.stream()
                .allMatch(layer -> broken.contains(layer) || groups.containsKey(layer.name()))
            || layers.size() != groups.size();
    List<String> inOrder = List.copyOf(groups.keySet());
    Map<Weight, Stored> found = new LinkedHashMap<>();
    for (int position = 0; position < layers.size(); position++) {
      Layer layer = layers.get(position);
      String group = byName ? layer.name() : inOrder.get(position);
      List<String> names = Objects.requireNonNullElse(groups.remove(group), List.of());
      List<Weight> weights =
          archive.keras2()
              ? Keras2.weights(layer).inOrder()
              : new Keras2.Weights(layer.trainableWeights(), layer.weights()).inOrder();
      if (broken.contains(layer)) {
        continue;
      } else if (names.size() != weights.size()) {
        problems.add(layer + " has the weights " + weights + ", but the file has " + names);
        continue;
      }
      for (int i = 0; i < names.size(); i++) {
        Stored stored = file.datasets().get(root + group + "/" + names.get(i));
        if (stored == null) {
          problems.add("the weight " + weights.get(i) + " is missing");
        } else {
          found.put(weights.get(i), stored);
        }
      }
    }
    groups.forEach(
        (group, names) -> problems.add("no layer takes the weights " + names + " of " + group));
    return found;
  }

  static void requireFit(Model model, Map<String, Tensor> values) {
    List<String> problems = new ArrayList<>();
    Map<String, Weight> weights = model.weightsByPath();
    weights.forEach(
        (path, weight) -> {
          Tensor value = values.get(path);
          if (value == null) {
            problems.add("the weight " + path + " is missing");
          } else {
            checkShape(path, weight, Dims.of(value), problems);
          }
        });
    values.keySet().stream()
        .filter(path -> !weights.containsKey(path))
        .forEach(path -> problems.add("no layer takes the weight " + path));
    ModelReader.requireNone(problems);
  }

  static void set(Model model, Map<String, Tensor> values) {
    requireFit(model, values);
    Scope scope = model.backend.scope();
    try (scope) {
      Map<Weight, Tensor> cast = new LinkedHashMap<>();
      model
          .weightsByPath()
          .forEach(
              (path, weight) ->
                  cast.put(
                      weight,
                      model.backend.array(
                          Objects.requireNonNull(values.get(path)), weight.type.dtype())));
      cast.forEach(Weight::set);
    }
  }
}
