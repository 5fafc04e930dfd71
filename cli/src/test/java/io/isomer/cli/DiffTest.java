package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.isomer.DType;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

class DiffTest extends CommandTestBase {
  private Run diff(Tensor a, Tensor b, Object... options) throws IOException {
    return isomer(
        Stream.concat(
                Stream.of(
                    "diff",
                    tensors("a.safetensors", Map.of("t", a)),
                    tensors("b.safetensors", Map.of("t", b))),
                Stream.of(options))
            .toArray());
  }

  @Test
  void eachLargestErrorHasItsOwnPlace() throws IOException {
    Path report = folder.resolve("r.json");
    Run run =
        diff(
                k.array(new float[][] {{1, 1028}, {-Float.MIN_VALUE, 1.5f}}),
                k.array(new float[][] {{1, 1024}, {Float.MIN_VALUE, 1}}),
                "--json",
                report)
            .exits(1);
    assertThat(run.out())
        .contains(
            "3 of 4 differ",
            "first at [0, 1]: 1028.0 vs 1024.0, bits 0x44808000 vs 0x44800000",
            "absolute error 4.00000 at [0, 1]",
            "relative error 2.00000 at [1, 0]",
            "ULP error 4194304 at [1, 1]");
    JsonNode result = json(report).at("/sections/0/results/0");
    assertThat(result.at("/differing").asLong()).isEqualTo(3);
    assertThat(result.at("/largest_ulp").toString())
        .isEqualTo("{\"index\":[1,1],\"a\":\"1.5\",\"b\":\"1.0\",\"error\":4194304}");
  }

  @Test
  void toleranceIsRelativeToB() throws IOException {
    diff(k.array(1.0), k.array(2.0), "--rtol", 0.5).exits(0);
    diff(k.array(2.0), k.array(1.0), "--rtol", 0.5).exits(1);
    diff(k.array(2.0), k.array(1.0), "--rtol", 0.5, "--atol", 0.5).exits(0);
    diff(k.array(1.0), k.array(1.0), "--rtol", "NaN").isRefused("--rtol");
    diff(k.array(1.0), k.array(1.0), "--atol", -1).isRefused("--atol");
  }

  @Test
  void nansInfinitiesAndZeros() throws IOException {
    diff(k.view(k.array(0x7fc00001), DType.FLOAT32), k.array(Float.NaN)).exits(0);
    diff(k.array(-0f), k.array(0f)).exits(1);
    diff(k.array(-0f), k.array(0f), "--atol", 0).exits(0);
    assertThat(
            diff(
                    k.array(new double[] {Double.NaN, 1, 1}),
                    k.array(new double[] {1, Double.POSITIVE_INFINITY, 2}),
                    "--rtol",
                    9)
                .exits(1)
                .out())
        .contains("2 of 3 differ", "infinity in 2 elements", "absolute error 1.00000 at [2]");
  }

  @Test
  void sixtyFourBitValuesAreExact() throws IOException {
    assertThat(
            diff(k.array(Long.MAX_VALUE), k.array(Long.MAX_VALUE - 1), "--atol", 0.5)
                .exits(1)
                .out())
        .contains("ULP error 1 ");
    assertThat(diff(k.array(Long.MAX_VALUE), k.array(Long.MIN_VALUE)).out())
        .contains("ULP error 18446744073709551615 ");
    assertThat(diff(k.view(k.array(-1L), DType.UINT64), k.view(k.array(-3L), DType.UINT64)).out())
        .contains("ULP error 2 ", "18446744073709551615 vs");
    assertThat(diff(k.array(Double.MAX_VALUE), k.array(-Double.MAX_VALUE)).out())
        .contains("ULP error 18437736874454810622 ");
  }

  @Test
  void complexErrorsAreModuli() throws IOException {
    Tensor a = k.view(k.array(new float[] {6, 12}), DType.COMPLEX64);
    Tensor b = k.view(k.array(new float[] {3, 8}), DType.COMPLEX64);
    assertThat(diff(a, b, "--atol", 4.9).exits(1).out()).contains("absolute error 5.00000");
    diff(a, b, "--atol", 5).exits(0);
  }

  @Test
  void anIndexCountsAcrossChunks() throws IOException {
    short[] values = new short[100_000];
    Tensor zeros = k.array(values, Shape.of(100, 1000));
    values[99_998] = -7;
    assertThat(diff(zeros, k.array(values, Shape.of(100, 1000))).out())
        .contains("1 of 100,000 differ", "ULP error 7 at [99, 998]: 0 vs -7");
  }

  @Test
  void namesShapesDtypesAndStrings() throws IOException {
    Path a =
        tensors(
            "a.npz",
            Map.of(
                "same",
                k.array(1),
                "left",
                k.array(1),
                "shape",
                k.array(new int[2]),
                "dtype",
                k.array(1f),
                "text",
                k.array(new String[] {"a", "b"}),
                "kind",
                k.array("1")));
    Path b =
        tensors(
            "b.npz",
            Map.of(
                "same",
                k.array(1),
                "right",
                k.array(1),
                "shape",
                k.array(new int[1][2]),
                "dtype",
                k.array(1.0),
                "text",
                k.array(new String[] {"a", "c"}),
                "kind",
                k.array(1)));
    assertThat(isomer("diff", a, b, "--atol", 9).exits(1).out())
        .contains(
            "left: int32[], missing from " + b,
            "right: int32[], missing from " + a,
            "shapes differ, int32[2] vs int32[1, 2]",
            "dtypes differ, float32[] vs float64[], 0 of 1 differ",
            "first at [1]: \"b\" vs \"c\"",
            "kind: dtypes differ",
            "1 passed, 6 failed");
  }

  @Test
  void aNpyFilePairsWithAnyLoneTensor() throws IOException {
    isomer(
            "diff",
            tensors("a.npy", Map.of("a", k.array(1))),
            tensors("b.npz", Map.of("other", k.array(1))))
        .exits(0);
  }

  @Test
  void nothingComparedIsNoPass() throws IOException {
    Path empty = tensors("a.npz", Map.of());
    isomer("diff", empty, empty).isRefused("nothing was compared");
    isomer("diff", empty, text("b.npy", "not an array at all")).isRefused("b.npy");
  }
}
