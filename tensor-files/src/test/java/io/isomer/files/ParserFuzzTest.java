package io.isomer.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Tensor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Damages good files at random. Each must then be read, or refused in one line, within a small
 * memory limit.
 */
class ParserFuzzTest extends FileTestBase {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 1500);
  private static final String[] TOKENS = {
    "-1",
    "0",
    "2147483648",
    "9223372036854775807",
    "99999999999999999999",
    "1e3",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "'",
    "\"",
    "\\",
    "\\u",
    "True",
    "null",
    "L",
    "U",
    "S",
    ">",
    "\u00ff\u00ff\u00ff\u00ff"
  };

  @ParameterizedTest
  @ValueSource(
      strings = {
        "version1.npy",
        "version3.npy",
        "words.npy",
        "stored.npz",
        "edges.npz",
        "all.safetensors"
      })
  void aDamagedFileIsReadOrRefused(String name) throws IOException {
    Random random = new Random(name.hashCode());
    byte[] original = fixture(name);
    k.memory().setLimit(1 << 20);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      Path path = file(name, damage(original, random));
      try {
        TensorFile.loadAll(k, path).values().forEach(Tensor::close);
      } catch (TensorFileException e) {
        assertThat(e.getMessage())
            .as("round %d", round)
            .startsWith(path.toString())
            .doesNotContainPattern("\\p{Cntrl}");
        refused++;
      }
      assertThat(k.memory().liveTensors()).isZero();
    }
    assertThat(refused).isStrictlyBetween(ROUNDS / 10, ROUNDS);
  }

  private static byte[] damage(byte[] original, Random random) {
    StringBuilder bytes = new StringBuilder(new String(original, StandardCharsets.ISO_8859_1));
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(bytes.length());
      String token = TOKENS[random.nextInt(TOKENS.length)];
      // Most edits keep the length, and so get past the checks of offsets.
      switch (random.nextInt(8)) {
        case 0 -> bytes.insert(at, token);
        case 1 -> bytes.deleteCharAt(at);
        case 2, 3 -> bytes.setCharAt(at, (char) (bytes.charAt(at) ^ (1 << random.nextInt(8))));
        case 4 -> bytes.setCharAt(at, (char) random.nextInt(256));
        default -> bytes.replace(at, at + token.length(), token);
      }
    }
    return bytes.toString().getBytes(StandardCharsets.ISO_8859_1);
  }
}
