package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import java.util.stream.IntStream;

/** Matrix products. */
final class Products {
  private Products() {}

  static void addTo(Table t) {
    t.add("MatMul", "A B", c -> c.in(0).matmul(c.in(1)).cast(c.value(0).dtype()));
    String gemm = "A B C?; alpha=1 beta=1 transA transB ";
    t.add("Gemm", gemm + "broadcast", Products::gemm);
    t.add(
        MICROSOFT + "FusedGemm",
        gemm + "activation_alpha activation_beta" + Activations.MERGED,
        c ->
            Activations.merged(
                c,
                gemm(c),
                c.number("activation_alpha", Double.NaN),
                c.number("activation_beta", Double.NaN)));
    t.add(
        MICROSOFT + "FusedMatMul",
        "A B; alpha=1 transA transB transBatchA=0| transBatchB=0|",
        c -> scaled(factor(c, 0, "transA").matmul(factor(c, 1, "transB")), c.number("alpha")));
    t.add(
        "Einsum",
        "Inputs*; equation!",
        c ->
            c.k.einsum(
                c.text("equation").replace(" ", ""),
                c.values(0).stream().map(x -> x.tensor(c.k)).toList()));
    t.add("Det", "X", c -> c.k.linalg().det(c.in(0)).cast(c.value(0).dtype()));
  }

  private static Tensor gemm(Call c) {
    Tensor y = scaled(factor(c, 0, "transA").matmul(factor(c, 1, "transB")), c.number("alpha"));
    return c.has("C") && c.number("beta") != 0 ? y.plus(scaled(c.in("C"), c.number("beta"))) : y;
  }

  static Tensor factor(Call c, int input, String transposed) {
    int rank = c.value(input).rank();
    boolean swaps = c.flag(transposed) && rank > 1;
    return c.value(input)
        .tensor(
            c.k,
            Layout.of(
                IntStream.range(0, rank)
                    .map(i -> swaps && i >= rank - 2 ? 2 * rank - 3 - i : i)
                    .toArray()));
  }

  static Tensor scaled(Tensor x, double factor) {
    return factor == 1 ? x : x.times(factor).cast(x.dtype());
  }
}
