package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.keras.Batch;
import io.isomer.keras.FitOptions;
import io.isomer.keras.Model;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Times Isomer on the models that benchmarks/time_keras.py saved. */
public final class KerasWorker {
  private static final int BATCH = 64;

  private KerasWorker() {}

  public static void main(String[] arguments) throws IOException {
    Backend k = Backends.load(arguments[0]);
    ModelWorker.serve(
        row -> {
          String[] words = row.split("-", -1);
          Path file = Path.of(arguments[1], words[1] + ".keras");
          Supplier<Tensor> work = work(k, words[0], file);
          return () -> {
            Scope scope = k.scope();
            try (scope) {
              return work.get().cast(DType.FLOAT32).toFloatArray();
            }
          };
        });
  }

  private static Supplier<Tensor> work(Backend k, String task, Path file) {
    if (task.equals("load")) {
      return () -> {
        try (Model model = load(k, file)) {
          return model.weights().get(model.weights().size() - 2).value();
        }
      };
    }
    Model model = load(k, file);
    Batch data = data(k, Path.of(file.toString().replace(".keras", ".npz")));
    FitOptions epoch =
        FitOptions.epochs(1).withBatchSize(BATCH).withoutShuffle().withProgress(null);
    return task.equals("predict")
        ? () -> model.predict(data.inputs(), BATCH).get(0)
        : () -> k.array(model.fit(data, epoch).last("loss"));
  }

  private static Model load(Backend k, Path file) {
    try {
      return Model.load(k, file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Batch data(Backend k, Path path) {
    try (TensorFile file = TensorFile.open(path)) {
      return Batch.of(file.read(k, "x"), file.read(k, "y"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
