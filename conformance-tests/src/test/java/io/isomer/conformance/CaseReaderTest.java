package io.isomer.conformance;

import static io.isomer.conformance.CaseFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseFileException;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CaseReaderTest {
  private static final String CASE =
      "{'id':'é','op':'negative','args':{'x':{'dtype':'float16','shape':[1],'hex':'003c'}},'expect':{'dtype':'float16','shape':[1],'hex':'00bc'}}";
  private static final String CLEAN =
      (CASE + "\n" + CASE.replace("é", "b") + "\n").replace('\'', '"');

  @TempDir Path folder;

  static Stream<byte[]> savedForms() throws IOException {
    Stream<String> texts =
        Stream.of(
            "\ufeff" + CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace("\n", "\n \t\n# a note\n"),
            CLEAN.strip(),
            CLEAN.replace("003c", "003C"),
            CLEAN.replace("003c", "00 3c"),
            CLEAN.replace("float16", "Float16"),
            CLEAN.replace("float16", "half"),
            CLEAN.replace("float16", "torch.float16"),
            CLEAN.replace("\"hex\":\"003c\"", "\"values\":[1]"),
            CLEAN.replace("{\"id\"", "\ufeff{\"note\":1,\"id\""));
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    for (String line : CLEAN.split("(?<=\n)")) {
      members.write(gzip(line));
    }
    return Stream.concat(
        texts.map(text -> text.getBytes(StandardCharsets.UTF_8)),
        Stream.of(
            gzip("\ufeff" + CLEAN),
            members.toByteArray(),
            ("\ufeff" + CLEAN).getBytes(StandardCharsets.UTF_16LE),
            CLEAN.getBytes(StandardCharsets.UTF_16)));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zipped = new GZIPOutputStream(bytes)) {
      zipped.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return bytes.toByteArray();
  }

  private static List<List<Object>> meaning(Path file) {
    return CaseReader.read(file).stream()
        .map(each -> List.of(each.id(), each.program(), each.expectation().outcome()))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aFileAsPeopleSaveItMeansTheSame(byte[] saved) throws IOException {
    assertThat(meaning(Files.write(folder.resolve("saved"), saved)))
        .hasSize(2)
        .isEqualTo(meaning(write(folder, CLEAN)));
  }

  @Test
  void aFolderIsItsCaseFilesInOrder() throws IOException {
    Files.write(Files.createDirectory(folder.resolve("more")).resolve("b.JSONL.gz"), gzip(CLEAN));
    Files.writeString(folder.resolve("README.md"), "not a case");
    Files.writeString(folder.resolve("._cases.jsonl"), "a resource fork");
    write(folder, CASE);

    assertThat(CaseReader.read(folder)).extracting(Case::id).containsExactly("é", "é", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      negative   | negatve      | unknown operation "negatve"; did you mean "negative"?
      'x'        | 'X'          | unknown argument "X"; did you mean "x"?
      float16    | flaot16      | unknown dtype "flaot16"; did you mean "float16"?
      float16    | float        | float32 in Keras and float64 in NumPy
      'expect'   | 'expected'   | unknown key "expected"; did you mean "expect"?
      'op'       | 'comapre':1,'op' | unknown key "comapre"; did you mean "compare"?
      'shape'    | 'shpe'       | unknown key "shpe"; did you mean "shape"?
      'op'       | 'compare':{'rtoll':1},'op' | did you mean "rtol"?
      'op'       | 'compare':{'rtol':-1},'op' | must be finite and not negative
      'op'       | 'compare':'bit','op' | did you mean "bits"?
      'op'       | 'op':'abs','op' | Duplicate field
      'b'        | 'é'          | id "é" is already used at
      003c       | 003c00       | float16[1] has 2 bytes
      003c       | 003g         | not a hexadecimal digit
      [1]        | ['1']        | integers from 0 up, not "1"
          {'id'      | [{'id'       | this is a JSON list
          [1]        | [-1]         | must hold integers from 0 up
      [1]        | [4611686018427387904,4] | overflows
      00bc'}}    | 00bc'        | ends inside its JSON
      00bc'}}    | 00bc'}}{}    | write one case a line
      'negative' | 'add'        | did you mean "x1"?
      'negative' | 'cast'       | cast needs the argument "dtype"
      'negative','args':{ | 'sum','args':{'axis':1.5, | must be an integer or a list of integers
      {'dtype':'float16','shape':[1],'hex':'003c'} | {'ref':'y'} | no earlier let is named "y"
      {'dtype':'float16','shape':[1],'hex':'003c'} | {'file':'absent.npy'} | absent.npy: no such file
      'float16','shape':[1],'hex':'003c' | 'int8','shape':[1],'values':[128] | 128, which int8 cannot hold
      """)
  void aFaultGetsItsLineAndCause(String right, String wrong, String cause) {
    Path file = write(folder, CASE, "", CASE.replace("é", "b").replace(right, wrong));

    assertThatThrownBy(() -> CaseReader.read(file))
        .isInstanceOf(CaseFileException.class)
        .hasMessageStartingWith(file + ":3: ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("\n");
  }

  @Test
  void filesThatHoldNothingUsableAreRefused() throws IOException {
    byte[] zipped = gzip(CLEAN);
    Path cut = Files.write(folder.resolve("cut.gz"), Arrays.copyOf(zipped, zipped.length - 12));
    Path latin =
        Files.write(folder.resolve("latin"), ("\n" + CLEAN).getBytes(StandardCharsets.ISO_8859_1));

    assertThatThrownBy(() -> CaseReader.read(cut)).hasMessageContaining("gzip data is cut short");
    assertThatThrownBy(() -> CaseReader.read(latin)).hasMessageContaining("latin:2: not UTF-8");
    assertThatThrownBy(() -> CaseReader.read(folder)).hasMessageContaining("holds no .jsonl");
    assertThatThrownBy(() -> CaseReader.read(write(folder, "", " ")))
        .hasMessageEndingWith("holds no case");
    assertThatThrownBy(() -> CaseReader.read(folder.resolve("absent")))
        .hasMessageEndingWith("no such file");
  }

  @Test
  void theLimitsAreEnforced() throws IOException {
    byte[] member = gzip("x".repeat(1 << 20));
    Path endless = folder.resolve("endless.gz");
    try (OutputStream out = Files.newOutputStream(endless)) {
      for (int i = 0; i < 300; i++) {
        out.write(member);
      }
    }

    assertThatThrownBy(() -> CaseReader.read(endless))
        .hasMessageContaining(":1: the line is longer than the limit");
    assertThatThrownBy(() -> CaseReader.read(write(folder, "{'id':" + "[".repeat(100_000))))
        .hasMessageContaining("limit of 500");
  }

  @Test
  void controlCharactersNeverReachAMessage() {
    assertThatThrownBy(() -> CaseReader.read(write(folder, CASE.replace("negative", "\\u001b[2J"))))
        .hasMessageContaining("\\u001b[2J")
        .hasMessageNotContaining("\u001b");
  }

  @Test
  void valuesAreRoundedOnceAsACastRoundsThem() {
    try (Backend k = Backends.load("reference")) {
      for (int seed = 0; seed < 40; seed++) {
        HostTensor reals = new Draw(seed).tensor(DType.FLOAT64, 200);
        HostTensor wholes = new Draw(seed).tensor(DType.INT64, 200);
        for (DType dtype : Arrays.stream(DType.values()).filter(DType::isFloat).toList()) {
          FloatFormat format = FloatFormat.of(dtype);
          double[] fromReals =
              IntStream.range(0, 200)
                  .mapToDouble(i -> format.decode(format.encode(reals.part(i))))
                  .toArray();
          double[] fromWholes =
              IntStream.range(0, 200)
                  .mapToDouble(i -> format.decode(format.encode(wholes.integer(i))))
                  .toArray();
          assertThat(fromReals).isEqualTo(k.cast(reals.upload(k), dtype).toDoubleArray());
          assertThat(fromWholes).isEqualTo(k.cast(wholes.upload(k), dtype).toDoubleArray());
        }
      }
    }
  }
}
