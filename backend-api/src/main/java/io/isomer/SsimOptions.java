package io.isomer;

/** The options of {@code ssim}. Immutable: each {@code with} method returns a copy. */
public final class SsimOptions {
  private final double maxVal;
  private final int filterSize;
  private final double filterSigma;
  private final double k1;
  private final double k2;
  private final DataFormat dataFormat;

  private SsimOptions(
      double maxVal,
      int filterSize,
      double filterSigma,
      double k1,
      double k2,
      DataFormat dataFormat) {
    this.maxVal = maxVal;
    this.filterSize = filterSize;
    this.filterSigma = filterSigma;
    this.k1 = k1;
    this.k2 = k2;
    this.dataFormat = dataFormat;
  }

  /**
   * For values up to 1, channels last: a filter of 11 with sigma 1.5, k1 of 0.01 and k2 of 0.03.
   */
  public static SsimOptions defaults() {
    return new SsimOptions(1, 11, 1.5, 0.01, 0.03, DataFormat.CHANNELS_LAST);
  }

  /** Sets {@link #maxVal()}. */
  public SsimOptions withMaxVal(double maxVal) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Sets {@link #filterSize()}. */
  public SsimOptions withFilterSize(int filterSize) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Sets {@link #filterSigma()}. */
  public SsimOptions withFilterSigma(double filterSigma) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Sets {@link #k1()}. */
  public SsimOptions withK1(double k1) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Sets {@link #k2()}. */
  public SsimOptions withK2(double k2) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Sets {@link #dataFormat()}. */
  public SsimOptions withDataFormat(DataFormat dataFormat) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** The range of the values. */
  public double maxVal() {
    return maxVal;
  }

  /** The side of the Gaussian filter. */
  public int filterSize() {
    return filterSize;
  }

  /** Its standard deviation. */
  public double filterSigma() {
    return filterSigma;
  }

  /** The share of the range that steadies the comparison of means. */
  public double k1() {
    return k1;
  }

  /** The share that steadies the comparison of variances. */
  public double k2() {
    return k2;
  }

  /** Where the channels are. */
  public DataFormat dataFormat() {
    return dataFormat;
  }
}
