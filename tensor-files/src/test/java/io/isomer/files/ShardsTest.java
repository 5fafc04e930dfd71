package io.isomer.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardsTest extends FileTestBase {
  private static final String BOTH =
      "{'metadata': {'total_size': 20}, 'weight_map': {'b': 'two.safetensors', 'a': 'one.safetensors'}}";

  @BeforeEach
  void writeShards() throws IOException {
    TensorFile.saveAll(folder.resolve("one.safetensors"), Map.of("a", k.arange(2)));
    TensorFile.saveAll(folder.resolve("two.safetensors"), Map.of("b", k.arange(3f)));
  }

  private Path index(String json) throws IOException {
    return Files.writeString(
        folder.resolve("model.safetensors.index.json"), json.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\ufeff", "\r\n  "})
  void anIndexOpensAsOneFile(String prefix) throws IOException {
    try (TensorFile file = TensorFile.open(index(prefix + BOTH))) {
      assertThat(file.names()).containsExactly("b", "a");
      assertThat(file.format()).isEqualTo(TensorFormat.SAFETENSORS);
      assertThat(file.paths()).hasSize(3).contains(folder.resolve("one.safetensors"));
      assertSame(file.read(k, "a"), k.arange(2));
      assertSame(file.read(k, "b"), k.arange(3f));
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aShardMayBeALinkIntoADownloadCache(@TempDir Path cache) throws IOException {
    Path shard = folder.resolve("one.safetensors");
    Files.createSymbolicLink(shard, Files.move(shard, cache.resolve("blob")));
    assertThat(TensorFile.loadAll(k, index(BOTH))).containsOnlyKeys("a", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'../one.safetensors' | not the name of a file in the index's folder",
        "'sub/../../one.safetensors' | not the name of a file in the index's folder",
        "'/one.safetensors' | not the name of a file in the index's folder",
        "7 | not the name of a file in the index's folder",
        "'three.safetensors' | no such file",
        "'two.safetensors' | lacks the tensor",
        "'model.safetensors.index.json' | not a .npy"
      })
  void aBadShardIsRefused(String shard, String cause) {
    assertThatThrownBy(() -> TensorFile.open(index("{'weight_map': {'a': " + shard + "}}")))
        .isInstanceOf(TensorFileException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void otherJsonIsNoIndex() {
    assertThatThrownBy(() -> TensorFile.open(index("{'hidden_size': 8}")))
        .hasMessageContaining("no weight_map");
  }
}
