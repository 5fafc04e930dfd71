package io.isomer.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.DType;
import io.isomer.Tensor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

class ReadingTest extends FileTestBase {
  private static final String[][] WORDS = {{"", "a\0b", "naïve"}, {"日本", "😀", "z"}};

  @ParameterizedTest
  @CsvSource({"stored.npz, 14", "deflated-big-endian-fortran.npz, 14", "all.safetensors, 16"})
  void readsEveryDtypeThatPythonWrites(String name, int count) throws IOException {
    try (TensorFile file = TensorFile.open(FIXTURES.resolve(name))) {
      assertThat(file.names()).hasSize(count);
      for (String dtype : file.names()) {
        Tensor expected = counting(DType.of(dtype));
        assertThat(file.dtype(dtype)).isEqualTo(expected.dtype());
        assertThat(file.shape(dtype).asArray()).containsExactly(2, 3, 4);
        assertSame(file.read(k, dtype), expected);
        try (InputStream bytes = file.openBytes(dtype)) {
          assertThat(bytes.readAllBytes()).isEqualTo(expected.toBytes());
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void readsEachVersion(int major) throws IOException {
    assertSame(
        TensorFile.load(k, FIXTURES.resolve("version" + major + ".npy")), counting(DType.FLOAT32));
  }

  @Test
  void readsScalarsEmptyShapesAndStrings() throws IOException {
    Map<String, Tensor> edges = TensorFile.loadAll(k, FIXTURES.resolve("edges.npz"));
    assertSame(edges.get("scalar"), k.array(2.5));
    assertSame(edges.get("empty"), k.array(new short[0], Shape.of(2, 0, 3)));
    assertSame(edges.get("utf8"), k.array(WORDS));
    assertSame(edges.get("fortran_words"), k.array(WORDS));
    assertSame(TensorFile.load(k, FIXTURES.resolve("words.npy")), k.array(WORDS));
  }

  @Test
  void readsAPython2HeaderInAnyKeyOrder() throws IOException {
    Path path =
        file(
            "old.npy",
            npy(
                "{u'shape': (2L, 1L), 'fortran_order': True, \"descr\": u'>i2'}",
                new byte[] {1, 2, 3, 4}));
    assertSame(TensorFile.load(k, path), k.array(new short[][] {{0x0102}, {0x0304}}));
  }

  @Test
  void readsUnalignedSafetensorsInTheHeadersOrder() throws IOException {
    Path path =
        file(
            "odd.safetensors",
            safetensors(
                "{'\\u00e9':{'dtype':'F32','shape':[],'data_offsets':[1,5]},'__metadata__':null,'a':{'dtype':'BOOL','shape':[1],'data_offsets':[0,1]}}",
                new byte[] {2, 0, 0, (byte) 0x80, 0x3f}));
    Map<String, Tensor> tensors = TensorFile.loadAll(k, path);
    assertThat(tensors.keySet()).containsExactly("é", "a");
    assertSame(tensors.get("é"), k.array(1f));
    assertSame(tensors.get("a"), k.array(new boolean[] {true}));
  }

  @Test
  void readsMetadata() throws IOException {
    try (TensorFile file = TensorFile.open(FIXTURES.resolve("all.safetensors"))) {
      assertThat(file.metadata()).isEqualTo(Map.of("note", "a \"naïve\"\nline 😀"));
    }
  }

  @Test
  void contentDecidesTheFormat() throws IOException {
    try (TensorFile file = TensorFile.open(file("weights.bin", fixture("version1.npy")))) {
      assertThat(file.format()).isEqualTo(TensorFormat.NPY);
      assertThat(file.names()).containsExactly("weights");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 30, 61, 1000})
  void fortranOrderDoesNotDependOnTheBlockSize(int blockSize) throws IOException {
    byte[] fortran = new byte[90];
    byte[] rowMajor = new byte[90];
    for (int i = 0; i < 90; i++) {
      int item = i / 3;
      rowMajor[i] = (byte) i;
      fortran[3 * (item / 15 + 2 * (item / 5 % 3) + 6 * (item % 5)) + i % 3] = (byte) i;
    }
    try (InputStream in =
        new RowMajorStream(
            () -> new ByteArrayInputStream(fortran), new long[] {2, 3, 5}, 3, 90, blockSize)) {
      assertThat(in.readAllBytes()).isEqualTo(rowMajor);
    }
  }

  @Test
  void swapsBytesAcrossBlocks() throws IOException {
    long[] values = LongStream.range(0, 100_001).toArray();
    ByteBuffer data = ByteBuffer.allocate(values.length * 8);
    data.asLongBuffer().put(values);
    assertThat(
            TensorFile.load(k, file("big.npy", npy(">i8", "(100001,)", data.array())))
                .toLongArray())
        .isEqualTo(values);
  }

  @Test
  void aWrongOrMissingNameListsTheNames() throws IOException {
    TensorFile file = TensorFile.open(FIXTURES.resolve("edges.npz"));
    assertThatThrownBy(() -> file.read(k, "scaler"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("edges.npz", "\"scaler\"", "\"scalar\"");
    assertThatThrownBy(() -> file.read(k)).hasMessageContainingAll("name is needed", "\"scalar\"");
    assertThatThrownBy(() -> file.openBytes("utf8")).hasMessageContaining("no raw bytes");
    file.close();
    assertThatThrownBy(() -> file.read(k, "scalar"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.npy", "x.npz", "x.safetensors"})
  void anInterruptedReaderDisturbsNobody(String name) throws IOException {
    TensorFile.save(folder.resolve(name), k.arange(100));
    try (TensorFile file = TensorFile.open(folder.resolve(name))) {
      Thread.currentThread().interrupt();
      try {
        assertSame(file.read(k), k.arange(100));
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
      assertSame(file.read(k), k.arange(100));
    }
  }

  @Test
  void aFileInsideAZipFileSystemOpens() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(FIXTURES.resolve("stored.npz"))) {
      assertSame(TensorFile.load(k, zip.getPath("float32.npy")), counting(DType.FLOAT32));
    }
  }
}
