package io.isomer.tensorflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnyBatchSizeTest {
  @ParameterizedTest
  @CsvSource({"reference, 1", "reference, 4", "tensorflow, 1", "tensorflow, 4"})
  void aFunctionThatMixesRowsIsSavedOnlyForItsOwnBatchSize(
      String backend, int rows, @TempDir Path folder) throws IOException {
    try (Backend k = Backends.load(backend);
        Compiled centred = k.compile(in -> List.of(in.get(0).minus(k.mean(in.get(0), 0))))) {
      SavedModelWriter writer = SavedModelWriter.of(centred, List.of(k.zeros(rows, 1)));
      assertThatThrownBy(() -> writer.withAnyBatchSize().write(folder.resolve("1")))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("depends on other rows: mean of", "Without withAnyBatchSize");
      assertThat(folder).isEmptyDirectory();
      writer.write(folder.resolve("1"));
      assertThat(folder.resolve("1/saved_model.pb")).exists();
    }
  }
}
