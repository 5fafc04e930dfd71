package io.isomer.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.DType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SmallFloatsTest {
  @ParameterizedTest
  @CsvSource({
    "FLOAT16, 0x7BFF, 65504",
    "FLOAT16, 0x0001, 0x1p-24",
    "FLOAT16, 0xFC00, -Infinity",
    "BFLOAT16, 0x3F81, 1.0078125",
    "BFLOAT16, 0x0001, 0x1p-133",
    "FLOAT8_E4M3FN, 0x7E, 448",
    "FLOAT8_E4M3FN, 0x78, 256",
    "FLOAT8_E4M3FN, 0x7F, NaN",
    "FLOAT8_E5M2, 0x7B, 57344",
    "FLOAT8_E5M2, 0x80, -0.0"
  })
  void knowsTheFormats(DType dtype, int bits, Double value) {
    assertThat(Double.valueOf(SmallFloats.decode(dtype, bits))).isEqualTo(value);
    assertThat(SmallFloats.encode(dtype, value)).isEqualTo(bits);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT16", "BFLOAT16", "FLOAT8_E4M3FN", "FLOAT8_E5M2"})
  void roundsEveryMidpointToEvenAndItsNeighboursAway(DType dtype) {
    int bits = 0;
    for (; Float.isFinite(SmallFloats.decode(dtype, bits + 1)); bits++) {
      double middle =
          ((double) SmallFloats.decode(dtype, bits) + SmallFloats.decode(dtype, bits + 1)) / 2;
      int[] rounded = {
        SmallFloats.encode(dtype, Math.nextDown(middle)),
        SmallFloats.encode(dtype, middle),
        SmallFloats.encode(dtype, Math.nextUp(middle))
      };
      assertThat(rounded).containsExactly(bits, bits + bits % 2, bits + 1);
    }
    assertThat(SmallFloats.encode(dtype, Double.MAX_VALUE)).isEqualTo(bits + 1);
  }
}
