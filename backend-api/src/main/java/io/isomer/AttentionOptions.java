package io.isomer;

import org.jspecify.annotations.Nullable;

/**
 * The options of {@code dotProductAttention}. Start from {@link #defaults()}, since later versions
 * may add components.
 *
 * <pre>{@code
 * k.dotProductAttention(query, key, value, AttentionOptions.defaults().withCausal(true));
 * }</pre>
 *
 * @param bias added to the scores, where -inf hides a key. It broadcasts to {@code [batch, heads,
 *     queries, keys]}. Null by default
 * @param mask the keys that each query attends to: bools, or integers where 0 hides a key. It
 *     broadcasts like the bias. A float mask throws, so pass an additive mask as the bias. Null by
 *     default
 * @param scale the factor on the scores. Null, the default, means {@code 1 / sqrt(headDim)}
 * @param causal whether query i attends only to keys 0 to i; false by default
 * @param softCap turns a score s into {@code softCap * tanh(s / softCap)} before the bias is added.
 *     It must be positive. Null, the default, means no cap
 */
public record AttentionOptions(
    @Nullable Tensor bias,
    @Nullable Tensor mask,
    @Nullable Double scale,
    boolean causal,
    @Nullable Double softCap) {

  /** Returns the default options. */
  public static AttentionOptions defaults() {
    return new AttentionOptions(null, null, null, false, null);
  }

  /** Returns a copy with another {@link #bias()}. */
  public AttentionOptions withBias(@Nullable Tensor bias) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Returns a copy with another {@link #mask()}. */
  public AttentionOptions withMask(@Nullable Tensor mask) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Returns a copy with another {@link #scale()}. */
  public AttentionOptions withScale(@Nullable Double scale) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Returns a copy with another {@link #causal()}. */
  public AttentionOptions withCausal(boolean causal) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Returns a copy with another {@link #softCap()}. */
  public AttentionOptions withSoftCap(@Nullable Double softCap) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }
}
