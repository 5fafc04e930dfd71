package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.files.TensorFileWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checkpoint of one call of {@code fit}, which resumes from it only if it is of this run. */
final class Checkpoint {
  static final String STATE_PREFIX = "optimizer/";
  private static final String STEP = "isomer.step";
  private static final String BATCHES = "isomer.batches";
  private static final String DATA = "isomer.data";
  private static final String INITIAL = "isomer.initial";
  private static final String FIRST_STEPS = "isomer.first_steps";
  private static final String FINISHED = "isomer.finished";
  private static final System.Logger LOG = System.getLogger("io.isomer");

  private final Path path;
  private final Training training;
  private final HostTensors initial;
  private final long steps;
  private final String data;
  private String initialDigest;

  Checkpoint(Path path, Training training, HostTensors initial, long steps) {
    this.path = path;
    this.training = training;
    this.initial = initial;
    this.steps = steps;
    this.data = Long.toHexString(training.digest());
    this.initialDigest = Long.toHexString(Digests.of(initial));
  }

  /** Where the run goes on from. Empty if it must start over, and leave the file as it is. */
  Optional<Progress> resume() throws IOException {
    if (Files.exists(path)) {
      try (TensorFile file = TensorFile.open(path)) {
        String step = file.metadata().getOrDefault(STEP, "");
        if (!step.matches("\\d{1,18}")) {
          throw new IllegalArgumentException(
              path + " is no checkpoint: its metadata has no " + STEP);
        }
        // At step 0 there is nothing to resume, and nothing to lose.
        if (Long.parseLong(step) > 0) {
          return resume(read(file, Long.parseLong(step)), file.metadata());
        }
      }
    }
    Progress start = Progress.start(initial);
    // So that a path that cannot be written shows before any work is lost.
    save(start);
    return Optional.of(start);
  }

  private Optional<Progress> resume(Progress saved, Map<String, String> metadata) {
    if (!String.valueOf(training.batches()).equals(metadata.get(BATCHES))) {
      throw ofAnotherRun(
          "was trained on "
              + metadata.get(BATCHES)
              + " batches, but the data has "
              + training.batches());
    }
    if (!data.equals(metadata.getOrDefault(DATA, data))) {
      throw ofAnotherRun("was trained on other data, or on other batches of it");
    }
    if (saved.step() > steps) {
      throw ofAnotherRun(
          "is at step " + saved.step() + ", past the " + steps + " that were asked for");
    }
    boolean done = saved.step() == steps;
    boolean extended = !done && metadata.containsKey(FINISHED) && !saved.weights().equals(initial);
    if (saved.firstSteps().isEmpty()) {
      LOG.log(
          System.Logger.Level.WARNING,
          path
              + " does not record how its run began, so fit "
              + (done
                  ? "trains from the start, and leaves the file as it is"
                  : "resumes it without checking that it is of this run"));
      return done ? Optional.empty() : Optional.of(saved);
    }
    if (done || extended) {
      if (!initialDigest.equals(metadata.get(INITIAL))) {
        throw ofAnotherRun("is of a finished run from other initial weights");
      }
      if (!training.beginsAs(saved, initial)) {
        throw ofAnotherRun("is of a finished run with another loss or optimizer");
      }
    }
    initialDigest = metadata.getOrDefault(INITIAL, "");
    return Optional.of(saved);
  }

  private IllegalArgumentException ofAnotherRun(String cause) {
    return new IllegalArgumentException(
        "fit: "
            + path
            + " "
            + cause
            + ". Give this run a checkpoint file of its own. To start it from the old weights, read"
            + " them with TensorFile and pass them as the initial ones");
  }

  private Progress read(TensorFile file, long step) throws IOException {
    Backend k = training.backend();
    Scope scope = k.scope();
    try (scope) {
      Map<String, Tensor> weights = new LinkedHashMap<>();
      Map<String, Tensor> state = new LinkedHashMap<>();
      for (String name : file.names()) {
        if (name.startsWith(STATE_PREFIX)) {
          state.put(name.substring(STATE_PREFIX.length()), file.read(k, name));
        } else {
          weights.put(name, file.read(k, name));
        }
      }
      return new Progress(
          step,
          Progress.like(initial, weights, path + " is of another model"),
          HostTensors.of(state),
          numbers(file.metadata().getOrDefault(FIRST_STEPS, "")));
    }
  }

  private List<Double> numbers(String text) {
    try {
      return text.isEmpty() ? List.of() : Stream.of(text.split(" ")).map(Double::valueOf).toList();
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(path + " has a malformed " + FIRST_STEPS, e);
    }
  }

  void save(Progress progress) throws IOException {
    Backend k = training.backend();
    Scope scope = k.scope();
    try (scope;
        TensorFileWriter writer = TensorFileWriter.create(path)) {
      writer.putMetadata(STEP, String.valueOf(progress.step()));
      writer.putMetadata(BATCHES, String.valueOf(training.batches()));
      writer.putMetadata(DATA, data);
      writer.putMetadata(INITIAL, initialDigest);
      writer.putMetadata(
          FIRST_STEPS,
          progress.firstSteps().stream().map(String::valueOf).collect(Collectors.joining(" ")));
      if (progress.step() == steps) {
        writer.putMetadata(FINISHED, "true");
      }
      for (Map.Entry<String, Tensor> weight : progress.weights().toTensors(k).entrySet()) {
        writer.write(weight.getKey(), weight.getValue());
      }
      for (Map.Entry<String, Tensor> part : progress.state().toTensors(k).entrySet()) {
        writer.write(STATE_PREFIX + part.getKey(), part.getValue());
      }
      writer.commit();
    }
  }
}
