package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Each expected text is what NumPy 2 prints for the same array. */
class PrintingTest extends OnReference {
  private static String values(Tensor tensor) {
    return tensor.toString().substring(tensor.toString().indexOf('\n') + 1);
  }

  @Test
  void theHeaderGivesShapeDtypeAndDevice() {
    Tensor x = k.array(new float[][] {{1, 2.5f}, {-3, 4}});
    assertThat(x)
        .hasToString(
            "Tensor(shape=(2, 2), dtype=float32, device=cpu:0)\n[[ 1.   2.5]\n [-3.   4. ]]");
    x.close();
    assertThat(x).hasToString("Tensor(shape=(2, 2), dtype=float32, device=cpu:0) (closed)");
  }

  @Test
  void floatsTakeTheFewestDigitsOfTheirDtype() {
    assertThat(values(k.array(new float[] {0.1f, 1f / 3}))).isEqualTo("[0.1        0.33333334]");
    assertThat(values(k.array(List.of(0.1, 1.0 / 3), DType.FLOAT16))).isEqualTo("[0.1    0.3333]");
    assertThat(values(k.array(new double[] {1e-7, 1.5, Double.NaN})))
        .isEqualTo("[1.0e-07 1.5e+00     nan]");
    assertThat(values(k.array(new double[] {-0.0, Double.NEGATIVE_INFINITY})))
        .isEqualTo("[ -0. -inf]");
    assertThat(values(k.complex(k.array(new float[] {1, 2.5f}), k.array(new float[] {-1, 0.25f}))))
        .isEqualTo("[1. -1.j   2.5+0.25j]");
  }

  @Test
  void scalarsPrintInFull() {
    assertThat(values(k.array(2f))).isEqualTo("2.0");
    assertThat(values(k.array(Math.PI))).isEqualTo("3.141592653589793");
    assertThat(values(k.array(1e-7))).isEqualTo("1e-07");
    assertThat(values(k.array(true))).isEqualTo("True");
  }

  @Test
  void otherDtypes() {
    assertThat(values(k.array(new boolean[] {true, false}))).isEqualTo("[ True False]");
    assertThat(values(k.array(new long[] {-1, 5}, DType.UINT64)))
        .isEqualTo("[18446744073709551615                    5]");
    assertThat(values(k.array(new String[] {"a", "\u001b[2J\n"}))).isEqualTo("['a' '\\x1b[2J\\n']");
    assertThat(values(k.zeros(2, 0))).isEqualTo("[]");
  }

  @Test
  void longRowsWrapAndLargeTensorsAreAbridged() {
    assertThat(values(k.arange(30)))
        .isEqualTo(
            "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25 26 27 28 29]");
    assertThat(values(k.reshape(k.arange(2100), 7, 1, 300)))
        .isEqualTo(
            """
        [[[   0    1    2 ...  297  298  299]]

         [[ 300  301  302 ...  597  598  599]]

         [[ 600  601  602 ...  897  898  899]]

         ...

         [[1200 1201 1202 ... 1497 1498 1499]]

         [[1500 1501 1502 ... 1797 1798 1799]]

         [[1800 1801 1802 ... 2097 2098 2099]]]""");
  }
}
