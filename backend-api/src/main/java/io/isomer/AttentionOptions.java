package io.isomer;

import org.jspecify.annotations.Nullable;

/**
 * The options of {@code dotProductAttention}. Immutable: each {@code with} method returns a copy.
 */
public final class AttentionOptions {
  private final @Nullable Tensor bias;
  private final @Nullable Tensor mask;
  private final @Nullable Double scale;
  private final boolean causal;
  private final @Nullable Double softCap;

  private AttentionOptions(
      @Nullable Tensor bias,
      @Nullable Tensor mask,
      @Nullable Double scale,
      boolean causal,
      @Nullable Double softCap) {
    this.bias = bias;
    this.mask = mask;
    this.scale = scale;
    this.causal = causal;
    this.softCap = softCap;
  }

  /** Every query sees every key, and the scale is 1 over the root of the depth. */
  public static AttentionOptions defaults() {
    return new AttentionOptions(null, null, null, false, null);
  }

  /** Sets {@link #bias()}. */
  public AttentionOptions withBias(@Nullable Tensor bias) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Sets {@link #mask()}. */
  public AttentionOptions withMask(@Nullable Tensor mask) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Sets {@link #scale()}. */
  public AttentionOptions withScale(@Nullable Double scale) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Sets {@link #causal()}. */
  public AttentionOptions withCausal(boolean causal) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /** Sets {@link #softCap()}. */
  public AttentionOptions withSoftCap(@Nullable Double softCap) {
    return new AttentionOptions(bias, mask, scale, causal, softCap);
  }

  /**
   * What is added to the scores, where -inf hides a key. It broadcasts to (batch, heads, queries,
   * keys).
   */
  public @Nullable Tensor bias() {
    return bias;
  }

  /**
   * Which keys each query sees: bools, or integers where 0 hides a key. It broadcasts as the bias
   * does. A float mask throws: pass an additive one as the {@link #bias()}.
   */
  public @Nullable Tensor mask() {
    return mask;
  }

  /** The factor on the scores, or null for 1 over the root of the depth. */
  public @Nullable Double scale() {
    return scale;
  }

  /** Whether query i sees only the keys up to i. */
  public boolean causal() {
    return causal;
  }

  /** With a cap c, a score s becomes {@code c * tanh(s / c)} before the bias is added. */
  public @Nullable Double softCap() {
    return softCap;
  }
}
