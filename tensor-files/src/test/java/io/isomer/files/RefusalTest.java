package io.isomer.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest extends FileTestBase {
  private void assertRefused(String name, byte[] bytes, String cause) throws IOException {
    Path path = file(name, bytes);
    // An attempt to allocate would now fail with another exception.
    k.memory().setLimit(1 << 20);
    assertThatThrownBy(() -> TensorFile.loadAll(k, path))
        .isInstanceOf(TensorFileException.class)
        .hasMessageStartingWith(path + ": ")
        .hasMessageContaining(cause);
    assertThat(k.memory().liveTensors()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "pickled, pickled, astype",
    "structured, structured, each field",
    "bfloat16, probably bfloat16, uint16",
    "e4m3, probably a float8, uint8",
    "e5m2, probably a float8, uint8",
    "dates, dates, int64",
    "latin1, not valid UTF-8, decode"
  })
  void anArrayThatIsNoTensorGetsItsCauseAndWayOut(String name, String cause, String wayOut)
      throws IOException {
    try (TensorFile file = TensorFile.open(FIXTURES.resolve("refused.npz"))) {
      assertThatThrownBy(() -> file.read(k, name))
          .isInstanceOf(TensorFileException.class)
          .hasMessageContainingAll("refused.npz", '"' + name + '"', cause, wayOut);
      assertSame(file.read(k, "readable"), k.array(7));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "<f4; (400000000,); needs 1600000000 bytes, but only 8",
        "<f4; (4294967296, 4294967296); overflows",
        "<f4; (99999999999999999999,); 64-bit integers",
        "<f4; (-1,); negative",
        "<f4; (1.5,); 64-bit integers",
        "<f4; 2; 64-bit integers",
        "<f16; (1,); astype",
        "<U0; (2000000000,); width 0",
        "<U999999999; (0,); above the limit",
        "<U1000000; (100000000000000,); truncated",
        "what; (1,); not a NumPy type",
        "<f4; __import__(1); expected a value"
      })
  void aBadNpyHeader(String descr, String shape, String cause) throws IOException {
    assertRefused("bad.npy", npy(descr, shape, new byte[8]), cause);
  }

  @Test
  void headersPastTheLimits() throws IOException {
    assertRefused("rank.npy", npy("<f4", "(" + "1,".repeat(65) + ")", new byte[4]), "rank 65");
    assertRefused("deep.npy", npy("<f4", "(".repeat(50_000), new byte[4]), "nests");
    assertRefused(
        "wide.safetensors",
        safetensors("{'a':[" + "0,".repeat(70_000) + "]}", new byte[0]),
        "more than 65536");
    byte[] future = fixture("version1.npy");
    future[6] = 4;
    assertRefused("future.npy", future, "version 4.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "{'a':{'dtype':'F32','shape':[400000000],'data_offsets':[0,1600000000]}}; truncated",
        "{'a':{'dtype':'F32','shape':[400000000],'data_offsets':[0,4]}}; data_offsets span 4",
        "{'a':{'dtype':'F32','shape':[1],'data_offsets':[4,0]}}; not a range",
        "{'a':{'dtype':'U8','shape':[2],'data_offsets':[2,4]}}; gap",
        "{'a':{'dtype':'U8','shape':[2],'data_offsets':[0,2]}}; belong to no tensor",
        "{'a':{'dtype':'I32','shape':[],'data_offsets':[0,4]},'b':{'dtype':'U8','shape':[],'data_offsets':[3,4]}}; overlaps",
        "{'a':{'dtype':'F8_E8M0','shape':[4],'data_offsets':[0,4]}}; no dtype for \"F8_E8M0\"",
        "{'a':{},'a':{}}; appears twice",
        "{'a':1}; expected dtype",
        "{'__metadata__':{'a':1}}; strings to strings",
        "{} x; expected the end"
      })
  void aBadSafetensorsHeader(String header, String cause) throws IOException {
    assertRefused("bad.safetensors", safetensors(header, new byte[4]), cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"version1.npy", "version3.npy", "edges.npz", "all.safetensors"})
  void everyTruncationIsCalledThat(String name) throws IOException {
    byte[] whole = fixture(name);
    for (int length = 0; length < whole.length; length++) {
      assertRefused(name, Arrays.copyOf(whole, length), "truncated");
    }
  }

  @Test
  void aDeflatedEntryThatClaimsMoreThanItHolds() throws IOException {
    byte[] array = npy("|u1", "(1000000000,)", new byte[0]);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      zip.putNextEntry(new ZipEntry("a.npy"));
      zip.write(array);
    }
    int directory = out.toString(StandardCharsets.ISO_8859_1).indexOf("PK\1\2");
    ByteBuffer archive = ByteBuffer.wrap(out.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    archive.putInt(directory + 24, array.length + 1_000_000_000);
    assertRefused("liar.npz", archive.array(), "truncated");
  }

  @Test
  void aFlippedBitInAnArchive() throws IOException {
    byte[] archive = fixture("stored.npz");
    archive[new String(archive, StandardCharsets.ISO_8859_1).indexOf("'<f8'") + 130] ^= 1;
    assertRefused("flipped.npz", archive, "checksum");
  }

  @Test
  void aPyTorchCheckpoint() throws IOException {
    byte[] saved = archive("model/data.pkl", "model/data/0", "model/version");
    assertRefused("pytorch_model.bin", saved, "torch.load(");
    assertRefused("pytorch_model.bin", Arrays.copyOf(saved, 60), "torch.load(");
    assertRefused(
        "script.pt", archive("m/data/0", "m/data.pkl", "m/constants.pkl"), "torch.jit.load(");
    assertRefused(
        "old.bin", HexFormat.of().parseHex("80028a0a6cfc9c46f9206aa850192e"), "torch.load(");
    assertRefused("list.pkl", HexFormat.of().parseHex("80025d7100284b014b02652e"), "np.savez");
  }

  private static byte[] archive(String... members) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      for (String member : members) {
        zip.putNextEntry(new ZipEntry(member));
        zip.write(3);
      }
    }
    return out.toByteArray();
  }

  @ParameterizedTest
  @CsvSource({"F8_E8M0, 2", "F8_E4M3FNUZ, 2", "F4, 4"})
  void anUnknownDtypeHasTheBytesThatItsMessageOffers(String code, int columns) throws IOException {
    byte[] data = {1, 2, 3, 4};
    String header =
        "{'a':{'dtype':'%s','shape':[2,%s],'data_offsets':[0,4]}}".formatted(code, columns);
    try (TensorFile file = TensorFile.open(file("small.safetensors", safetensors(header, data)))) {
      assertThatThrownBy(() -> file.read(k, "a")).hasMessageContaining("openBytes");
      assertThat(file.openBytes("a")).hasBinaryContent(data);
      assertThat(file.shape("a").asArray()).containsExactly(2, columns);
    }
  }

  @Test
  void otherKindsOfFile() throws IOException {
    assertRefused(
        "model.safetensors",
        "version https://git-lfs.github.com/spec/v1\n".getBytes(StandardCharsets.UTF_8),
        "git lfs pull");
    assertRefused("text.npy", "1, 2, 3, 4, 5, 6".getBytes(StandardCharsets.UTF_8), "not a .npy");
    assertRefused("two.npy", npy("<f4", "(0,)", fixture("version1.npy")), "several arrays");
    assertThatThrownBy(() -> TensorFile.open(folder)).hasMessageContaining("a folder");
    assertThatThrownBy(() -> TensorFile.open(folder.resolve("none.npy")))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageEndingWith("none.npy: no such file or folder");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noDamageToAnArchivesDirectoryHidesAnArray(boolean compressed) throws IOException {
    Path path = folder.resolve("whole.npz");
    try (TensorFileWriter writer =
        compressed ? TensorFileWriter.createCompressed(path) : TensorFileWriter.create(path)) {
      writer.write("a", k.arange(3));
      writer.write("b", k.arange(4));
      writer.commit();
    }
    byte[] whole = Files.readAllBytes(path);
    int directory = new String(whole, StandardCharsets.ISO_8859_1).indexOf("PK\1\2");
    int refused = 0;
    for (int at = directory; at < whole.length; at++) {
      for (int run : new int[] {1, 4, 12}) {
        byte[] damaged = whole.clone();
        Arrays.fill(damaged, at, Math.min(at + run, whole.length), (byte) 0);
        try (TensorFile file = TensorFile.open(file("damaged.npz", damaged))) {
          assertThat(file.names()).as("%d zeros at %d", run, at).containsExactly("a", "b");
        } catch (TensorFileException e) {
          refused++;
        }
      }
    }
    assertThat(refused).isPositive();
  }
}
