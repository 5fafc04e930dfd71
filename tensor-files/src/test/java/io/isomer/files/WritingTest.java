package io.isomer.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.DType;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

class WritingTest extends FileTestBase {
  private List<String> listing() {
    return List.of(folder.toFile().list());
  }

  @ParameterizedTest
  @EnumSource(TensorFormat.class)
  void everyBitOfEveryDtypeSurvivesOrIsRefused(TensorFormat format) throws IOException {
    Random random = new Random(1);
    Path path = folder.resolve("x" + format);
    Set<DType> refused = EnumSet.noneOf(DType.class);
    long[] rank64 = LongStream.generate(() -> 1).limit(64).toArray();
    for (DType dtype : DType.values()) {
      for (Shape shape :
          List.of(
              Shape.scalar(), Shape.of(0), Shape.of(3, 0, 2), Shape.of(5, 7), Shape.of(rank64))) {
        byte[] bytes = new byte[(int) shape.size() * dtype.itemSize()];
        random.nextBytes(bytes);
        Tensor tensor =
            dtype == DType.STRING
                ? k.fullLike(k.array(new int[(int) shape.size()], shape), "é\0😀", dtype)
                : k.fromBytes(bytes, dtype, shape);
        if (format.refusal(dtype).isPresent()) {
          assertThatThrownBy(() -> TensorFile.save(path, tensor))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContaining("cannot hold " + dtype + "; write");
          refused.add(dtype);
        } else {
          TensorFile.save(path, tensor);
          assertSame(TensorFile.load(k, path), tensor);
        }
      }
    }
    assertThat(refused)
        .isEqualTo(
            format == TensorFormat.SAFETENSORS
                ? Set.of(DType.COMPLEX128, DType.STRING)
                : Set.of(DType.BFLOAT16, DType.FLOAT8_E4M3FN, DType.FLOAT8_E5M2));
    assertThat(listing()).containsExactly("x" + format);
  }

  @ParameterizedTest
  @ValueSource(strings = {"version1.npy", "words.npy"})
  void writesNpyByteForByteAsNumPyDoes(String name) throws IOException {
    TensorFile.save(folder.resolve(name), TensorFile.load(k, FIXTURES.resolve(name)));
    assertThat(folder.resolve(name)).hasBinaryContent(fixture(name));
  }

  @Test
  void writesTheEntriesThatNumPyWrites() throws IOException {
    Path path = folder.resolve("copy.npz");
    TensorFile.saveAll(path, TensorFile.loadAll(k, FIXTURES.resolve("stored.npz")));
    assertThat(checksums(path)).isEqualTo(checksums(FIXTURES.resolve("stored.npz")));
  }

  private static List<String> checksums(Path path) throws IOException {
    try (ZipFile zip = new ZipFile(path.toFile())) {
      return zip.stream().map(entry -> entry.getName() + " " + entry.getCrc()).toList();
    }
  }

  @Test
  void safetensorsAreAlignedAndKeepOrderAndMetadata() throws IOException {
    Path path = folder.resolve("x.safetensors");
    try (TensorFileWriter writer = TensorFileWriter.create(path)) {
      writer.write("b", k.array((byte) 1));
      writer.write("a", k.array(new short[] {2, 3}));
      writer.putMetadata("k", "\n");
      writer.commit();
    }
    assertThat(path)
        .hasBinaryContent(
            safetensors(
                "{'__metadata__':{'k':'\\n'},'b':{'dtype':'I8','shape':[],'data_offsets':[4,5]},'a':{'dtype':'I16','shape':[2],'data_offsets':[0,4]}}"
                    + "     ",
                new byte[] {2, 0, 3, 0, 1}));
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.npz", "x.safetensors"})
  void anyNameSurvives(String name) throws IOException {
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    for (String key : List.of("", "a/b/", "../c", "d.npy", "\"é\\😀\n", "__MACOSX")) {
      tensors.put(key, k.array(tensors.size()));
    }
    TensorFile.saveAll(folder.resolve(name), tensors);
    Map<String, Tensor> read = TensorFile.loadAll(k, folder.resolve(name));
    assertThat(read.keySet()).containsExactlyElementsOf(tensors.keySet());
    read.forEach((key, tensor) -> assertSame(tensor, tensors.get(key)));
    TensorFile.saveAll(folder.resolve(name), Map.of());
    assertThat(TensorFile.loadAll(k, folder.resolve(name))).isEmpty();
  }

  @Test
  void aCompressedArchiveIsSmallAndReadsBack() throws IOException {
    Path path = folder.resolve("zeros.npz");
    Tensor zeros = k.array(new byte[20 << 20]);
    try (TensorFileWriter writer = TensorFileWriter.createCompressed(path)) {
      writer.write("zeros", zeros);
      writer.commit();
    }
    assertThat(Files.size(path)).isLessThan(100_000);
    assertSame(TensorFile.load(k, path), zeros);
  }

  @Test
  void moreEntriesThanPlainZipHolds() throws IOException {
    Path path = folder.resolve("many.npz");
    Tensor seven = k.array(7);
    TensorFile.saveAll(
        path,
        IntStream.range(0, 66_000).boxed().collect(Collectors.toMap(i -> "t" + i, i -> seven)));
    try (TensorFile file = TensorFile.open(path)) {
      assertThat(file.names()).hasSize(66_000);
      assertSame(file.read(k, "t65999"), seven);
    }
  }

  @ParameterizedTest
  @EnumSource(TensorFormat.class)
  void aFailureCannotBeCommittedAndLeavesTheOldFile(TensorFormat format) throws IOException {
    Path path = file("x" + format, new byte[] {1, 2, 3});
    try (TensorFileWriter writer = TensorFileWriter.create(path)) {
      writer.write("a", counting(DType.INT32));
      assertThatThrownBy(() -> writer.write("a", counting(DType.INT8)))
          .hasMessageContaining("already taken");
      assertThatThrownBy(writer::commit).isInstanceOf(IllegalStateException.class);
    }
    assertThat(path).hasBinaryContent(new byte[] {1, 2, 3});
    assertThat(listing()).containsExactly("x" + format);
  }

  @Test
  void whatAFormatCannotHoldIsRefused() throws IOException {
    Tensor one = k.array(1);
    Path npy = folder.resolve("x.npy");
    assertThatThrownBy(() -> TensorFile.saveAll(npy, Map.of("a", one, "b", one)))
        .hasMessageContaining("holds one tensor");
    assertThatThrownBy(() -> TensorFile.saveAll(npy, Map.of()))
        .hasMessageContaining("none was written");
    assertThatThrownBy(() -> TensorFile.save(npy, k.array("end\0")))
        .hasMessageContaining("ends in NUL");
    assertThatThrownBy(() -> TensorFile.save(folder.resolve("x.txt"), one))
        .hasMessageContaining("must end in");
    assertThatThrownBy(() -> TensorFile.save(folder.resolve("no/x.npy"), one))
        .hasMessageEndingWith("x.npy: no such file or folder");
    assertThatThrownBy(() -> TensorFile.save(folder.resolve("__metadata__.safetensors"), one))
        .hasMessageContaining("reserves");
    assertThatThrownBy(() -> TensorFile.saveAll(folder.resolve("x.npz"), Map.of("\ud800", one)))
        .hasMessageContaining("Unicode");
    assertThatThrownBy(() -> TensorFileWriter.createCompressed(npy))
        .hasMessageContaining("only .npz");
    try (TensorFileWriter writer = TensorFileWriter.create(npy)) {
      assertThatThrownBy(() -> writer.putMetadata("a", "b"))
          .hasMessageContaining("cannot hold metadata");
    }
    assertThat(listing()).isEmpty();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void replacingKeepsPermissionsAndLinks() throws IOException {
    Path real = file("real.npy", new byte[0]);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), real);
    TensorFile.save(link, k.array(1));
    assertThat(link).isSymbolicLink();
    assertSame(TensorFile.load(k, real), k.array(1));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
  }
}
