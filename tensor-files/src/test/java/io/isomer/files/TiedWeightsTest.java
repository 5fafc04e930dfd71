package io.isomer.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.isomer.DType;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TiedWeightsTest extends FileTestBase {
  private Path write(String file, String name, Tensor tensor, Map<String, String> metadata)
      throws IOException {
    try (TensorFileWriter writer = TensorFileWriter.create(folder.resolve(file))) {
      metadata.forEach(writer::putMetadata);
      writer.write(name, tensor);
      writer.commit();
    }
    return folder.resolve(file);
  }

  @Test
  void aTiedWeightIsReadByItsOwnName() throws IOException {
    Map<String, String> metadata =
        Map.of("head.w", "emb.w", "main", "emb.w", "emb.w", "text", "a.b", "text");
    Path path = write("model.safetensors", "emb.w", k.arange(3), metadata);
    try (TensorFile file = TensorFile.open(path)) {
      assertThat(file.names()).containsExactly("emb.w");
      assertThat(file.dtype("head.w")).isEqualTo(DType.INT32);
      assertSame(file.read(k, "head.w"), k.arange(3));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.read(k, "a.b"))
          .withMessageContaining("no tensor");
    }
    Map<String, Tensor> all = TensorFile.loadAll(k, path);
    assertThat(all).containsOnlyKeys("emb.w", "head.w");
    assertThat(all.get("head.w").sharesStorageWith(all.get("emb.w"))).isTrue();
    all.get("emb.w").close();
    assertSame(all.get("head.w"), k.arange(3));
  }

  @ParameterizedTest
  @CsvSource({"one,", "two,", "index,", "one, one", "two, two", "index, two"})
  void inShardsToo(String tiedIn, String mappedTo) throws IOException {
    Map<String, String> tie = Map.of("head.w", "emb.w");
    write("one.safetensors", "emb.w", k.arange(3), tiedIn.equals("one") ? tie : Map.of());
    write("two.safetensors", "head.b", k.arange(2), tiedIn.equals("two") ? tie : Map.of());
    String json =
        "{'metadata': {'total_size': 20%s}, 'weight_map': {%s'emb.w': 'one.safetensors', 'head.b': 'two.safetensors'}}"
            .formatted(
                tiedIn.equals("index") ? ", 'head.w': 'emb.w'" : "",
                mappedTo == null ? "" : "'head.w': '" + mappedTo + ".safetensors', ");
    Path index = Files.writeString(folder.resolve("index.json"), json.replace('\'', '"'));
    try (TensorFile file = TensorFile.open(index)) {
      assertSame(file.read(k, "head.w"), k.arange(3));
      assertThat(file.metadata()).isEqualTo(tie);
    }
    assertThat(TensorFile.loadAll(k, index)).containsOnlyKeys("emb.w", "head.w", "head.b");
  }
}
