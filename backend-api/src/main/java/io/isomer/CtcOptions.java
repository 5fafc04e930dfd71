package io.isomer;

/**
 * The options of {@code ctcDecode}. Start from {@link #defaults()}, since later versions may add
 * components.
 *
 * <pre>{@code
 * CtcOptions.defaults().withStrategy(CtcStrategy.BEAM_SEARCH).withTopPaths(3)
 * }</pre>
 *
 * @param strategy greedy decoding, the default, or beam search
 * @param beamWidth the number of prefixes that beam search keeps; 100 by default
 * @param topPaths the number of paths that beam search returns; 1 by default
 * @param mergeRepeated whether greedy decoding merges consecutive equal labels; true by default
 * @param maskIndex the class of the blank label; 0 by default
 */
public record CtcOptions(
    CtcStrategy strategy, int beamWidth, int topPaths, boolean mergeRepeated, int maskIndex) {

  /** Returns the default options. */
  public static CtcOptions defaults() {
    return new CtcOptions(CtcStrategy.GREEDY, 100, 1, true, 0);
  }

  /** Returns a copy with another {@link #strategy()}. */
  public CtcOptions withStrategy(CtcStrategy strategy) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Returns a copy with another {@link #beamWidth()}. */
  public CtcOptions withBeamWidth(int beamWidth) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Returns a copy with another {@link #topPaths()}. */
  public CtcOptions withTopPaths(int topPaths) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Returns a copy with another {@link #mergeRepeated()}. */
  public CtcOptions withMergeRepeated(boolean mergeRepeated) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Returns a copy with another {@link #maskIndex()}. */
  public CtcOptions withMaskIndex(int maskIndex) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }
}
