package io.isomer;

/** The options of {@code ctcDecode}. Immutable: each {@code with} method returns a copy. */
public final class CtcOptions {
  private final CtcStrategy strategy;
  private final int beamWidth;
  private final int topPaths;
  private final boolean mergeRepeated;
  private final int maskIndex;

  private CtcOptions(
      CtcStrategy strategy, int beamWidth, int topPaths, boolean mergeRepeated, int maskIndex) {
    this.strategy = strategy;
    this.beamWidth = beamWidth;
    this.topPaths = topPaths;
    this.mergeRepeated = mergeRepeated;
    this.maskIndex = maskIndex;
  }

  /**
   * Greedy, with repeats merged and class 0 as the blank. A beam search has 100 beams, and gives
   * one path.
   */
  public static CtcOptions defaults() {
    return new CtcOptions(CtcStrategy.GREEDY, 100, 1, true, 0);
  }

  /** Sets {@link #strategy()}. */
  public CtcOptions withStrategy(CtcStrategy strategy) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Sets {@link #beamWidth()}. */
  public CtcOptions withBeamWidth(int beamWidth) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Sets {@link #topPaths()}. */
  public CtcOptions withTopPaths(int topPaths) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Sets {@link #mergeRepeated()}. */
  public CtcOptions withMergeRepeated(boolean mergeRepeated) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** Sets {@link #maskIndex()}. */
  public CtcOptions withMaskIndex(int maskIndex) {
    return new CtcOptions(strategy, beamWidth, topPaths, mergeRepeated, maskIndex);
  }

  /** How it looks for the labels. */
  public CtcStrategy strategy() {
    return strategy;
  }

  /** The number of prefixes that a beam search keeps. */
  public int beamWidth() {
    return beamWidth;
  }

  /** The number of paths that a beam search returns. */
  public int topPaths() {
    return topPaths;
  }

  /** Whether a greedy search counts a run of one class once. */
  public boolean mergeRepeated() {
    return mergeRepeated;
  }

  /** The class that is the blank. */
  public int maskIndex() {
    return maskIndex;
  }
}
