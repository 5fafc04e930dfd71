package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.AttentionOptions;
import io.isomer.DType;
import io.isomer.internal.prims.Attention;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Scaled dot-product attention. */
@Ops(Family.NETWORK)
public final class DotProductAttention {

  private DotProductAttention() {}

  /**
   * Computes scaled dot-product attention, {@code softmax(query * transpose(key) * scale + bias) *
   * value}, for each head.
   *
   * <p>The sequence axis comes before the heads, as in Keras and JAX and unlike in PyTorch.
   * Consecutive query heads share a key head when there are fewer of those (grouped-query
   * attention). 16-bit floats are computed in float32 and rounded once.
   *
   * <p>A key is hidden by a mask that is false or 0, a bias of -inf, or causality, under which
   * query i sees keys 0 to i. A query that sees no key gets the mean of the values. A key that one
   * of these hides from every query may hold NaN, as may its value.
   *
   * <pre>{@code
   * Tensor q = k.ones(2, 10, 8, 64);
   * k.dotProductAttention(q, q, q, AttentionOptions.defaults().withCausal(true)); // shape [2, 10, 8, 64]
   * }</pre>
   *
   * @param query a real tensor of shape {@code [batch, queries, heads, headDim]}
   * @param key a real tensor of shape {@code [batch, keys, keyHeads, headDim]}, where keyHeads
   *     divides heads
   * @param value a real tensor of shape {@code [batch, keys, keyHeads, valueDim]}
   * @param options the mask and the bias, which broadcast to {@code [batch, heads, queries, keys]},
   *     the scale, causality and a soft cap; by default every query sees every key, and the scale
   *     is {@code 1 / sqrt(headDim)}
   * @return a tensor of shape {@code [batch, queries, heads, valueDim]}, in the float dtype that
   *     query, key and value promote to
   * @throws IllegalArgumentException if the shapes do not match, the mask holds floats or a
   *     negative number (pass an additive mask as the bias), the bias holds bools, or a tensor
   *     holds complex numbers, strings or float8
   */
  @Op(keras = "flash_attention=false|true")
  public static Value dotProductAttention(
      Value query,
      Value key,
      Value value,
      @Default("AttentionOptions.defaults()")
          @Keras("causal=is_causal, softCap=attn_logits_soft_cap")
          AttentionOptions options) {
    OpContext context = query.context();
    Value bias = context.useIfGiven(options.bias(), "bias");
    Value given = context.useIfGiven(options.mask(), "mask");
    Stream.of(query, key, value)
        .forEach(x -> Formulas.requireRank(x, 4, 4, "query, key and value"));
    if (key.dim(0) != query.dim(0)
        || key.dim(3) != query.dim(3)
        || key.dim(2) == 0
        || query.dim(2) % key.dim(2) != 0
        || !Arrays.equals(key.dims(), 0, 3, value.dims(), 0, 3)) {
      throw invalid(
          "the query "
              + query.type()
              + ", key "
              + key.type()
              + " and value "
              + value.type()
              + " must be [batch, sequence, heads, headDim], with as many query heads for each key"
              + " head");
    }
    DType dtype = Normalizations.normalizedType(query, key, value);
    TensorType scores =
        TensorType.of(DType.BOOL, query.dim(0), query.dim(2), query.dim(1), key.dim(1));
    if (bias != null && Checks.real(bias.dtype()) == DType.BOOL) {
      throw invalid(
          "the bias is " + bias.type() + ", but is added to the scores: pass bools with withMask");
    }
    // A bias of another dtype is not rounded to 16 bits.
    DType common = bias == null || bias.dtype() == dtype ? dtype : Promotion.working(dtype);
    List<Value> inputs =
        new ArrayList<>(Lists.map(List.of(query, key, value), x -> x.cast(common)));
    if (bias != null) {
      inputs.add(aligned(bias, scores).cast(common));
    }
    if (given != null) {
      inputs.add(Logic.truth(aligned(checkedMask(given), scores)));
    }
    double softCap = Objects.requireNonNullElse(options.softCap(), Double.POSITIVE_INFINITY);
    if (!(softCap > 0)) {
      throw invalid("the soft cap is " + softCap + ", but must be positive: pass null for none");
    }
    Attributes.Attention how =
        new Attributes.Attention(
            Objects.requireNonNullElse(options.scale(), 1 / Math.sqrt((double) query.dim(3))),
            options.causal(),
            softCap);
    return Attention.of(how, inputs.toArray(Value[]::new)).cast(dtype);
  }

  /** An additive mask has 0 for the keys to keep, so reading it as bools would invert it. */
  private static Value checkedMask(Value mask) {
    String advice = ": pass an additive mask with withBias, and cast a mask of 0 and 1 to bool";
    if (mask.dtype() != DType.BOOL && !mask.dtype().isInteger()) {
      throw invalid("the mask is " + mask.type() + ", but must hold bools or integers" + advice);
    }
    if (mask.dtype().isSignedInteger()) {
      Guards.throwIfAny(mask.isLess(0), "the mask holds a negative number" + advice);
    }
    return mask;
  }

  private static Value aligned(Value x, TensorType scores) {
    Shapes.requireBroadcastsTo(x.type(), scores);
    return x.reshape(Shapes.withRank(x.dims(), scores.rank()));
  }
}
