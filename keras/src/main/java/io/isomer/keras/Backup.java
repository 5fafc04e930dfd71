package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Variable;
import io.isomer.files.TensorFile;
import io.isomer.files.TensorFileWriter;
import io.isomer.keras.internal.Json;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Trees;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** The file from which a run resumes: its variables as tensors, and the rest as metadata. */
final class Backup {
  private static final String FORMAT = "isomer.keras.backup";
  private static final String VERSION = "1";

  private final Run run;
  private final Backend k;
  private final @Nullable Path file;
  private final Map<String, Variable> variables = new LinkedHashMap<>();
  private final String subject;

  Backup(Run run) {
    Model model = run.model();
    this.run = run;
    this.k = model.backend;
    this.file = run.options.backup;
    model
        .variables()
        .forEach(weight -> variables.put("weight/" + variables.size(), weight.variable()));
    int weights = variables.size();
    model
        .trainer()
        .build()
        .values()
        .forEach(variable -> variables.put("optimizer/" + (variables.size() - weights), variable));
    List<String> types =
        variables.values().stream()
            .map(variable -> variable.dtype() + "" + variable.shape())
            .toList();
    this.subject =
        "variables "
            + Integer.toHexString(types.hashCode())
            + ", "
            + model.optimizer().config().className()
            + ", logs "
            + model.trainer().objective.logs().stream().map(Objective.Log::name).toList()
            + ", seed "
            + run.options.seed
            + ", "
            + run.data;
  }

  static String digest(Batch data) {
    CRC32C sum = new CRC32C();
    Stream.of(data.inputs(), data.targets(), data.sampleWeights())
        .flatMap(List::stream)
        .forEach(x -> x.writeBytes(new CheckedOutputStream(OutputStream.nullOutputStream(), sum)));
    return Long.toHexString(sum.getValue());
  }

  void save() throws IOException {
    if (file == null) {
      return;
    }
    Scope scope = k.scope();
    try (scope;
        TensorFileWriter writer = TensorFileWriter.create(file)) {
      writer.putMetadata(FORMAT, VERSION);
      writer.putMetadata("subject", subject);
      writer.putMetadata("step", Integer.toString(run.step));
      writer.putMetadata("history", Json.write(run.epochs));
      for (Map.Entry<String, Variable> variable : variables.entrySet()) {
        writer.write(variable.getKey(), variable.getValue().value());
      }
      for (int i = 0; i < run.kept.size(); i++) {
        writer.write("kept/" + i, run.kept.get(i).value());
      }
      for (int i = 0; i < run.totals.sums.size(); i++) {
        writer.write("sums/" + i, k.array(run.totals.sums.get(i)));
      }
      writer.commit();
    }
  }

  /** With nothing to resume, it saves, so that a bad path shows before any training. */
  void restore() throws IOException {
    if (file == null || !Files.exists(file)) {
      save();
      return;
    }
    Scope scope = k.scope();
    try (scope;
        TensorFile saved = TensorFile.open(file)) {
      Map<String, String> metadata = saved.metadata();
      if (!VERSION.equals(metadata.get(FORMAT)) || !subject.equals(metadata.get("subject"))) {
        throw new IOException(
            file
                + ": it is not a backup of this run; delete it or name another file. It is of: "
                + Names.printable(metadata.getOrDefault("subject", "no run"))
                + ". This is: "
                + subject);
      }
      Set<String> names = Set.copyOf(saved.names());
      for (Map.Entry<String, Variable> variable : variables.entrySet()) {
        variable.getValue().assign(saved.read(k, variable.getKey()));
      }
      while (names.contains("kept/" + run.kept.size())) {
        run.kept.add(k.variable(saved.read(k, "kept/" + run.kept.size())));
      }
      while (names.contains("sums/" + run.totals.sums.size())) {
        run.totals.sums.add(saved.read(k, "sums/" + run.totals.sums.size()).toDoubleArray());
      }
      run.step = Integer.parseInt(metadata.getOrDefault("step", ""));
      for (Object epoch : Trees.array(Json.parse(metadata.getOrDefault("history", "")))) {
        Map<String, Double> logs = new LinkedHashMap<>();
        Trees.object(epoch)
            .forEach(
                (name, value) ->
                    logs.put(
                        name, value instanceof Number number ? number.doubleValue() : Double.NaN));
        run.epochs.add(Collections.unmodifiableMap(logs));
      }
    }
  }

  void delete() throws IOException {
    if (file != null) {
      Files.deleteIfExists(file);
    }
  }
}
