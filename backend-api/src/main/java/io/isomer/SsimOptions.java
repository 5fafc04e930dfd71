package io.isomer;

/**
 * The options of {@code ssim}. Start from {@link #defaults()}, since later versions may add
 * components.
 *
 * <pre>{@code
 * SsimOptions.defaults().withMaxVal(255)
 * }</pre>
 *
 * @param maxVal the dynamic range of the pixel values; 1 by default
 * @param filterSize the height and width of the Gaussian filter; 11 by default
 * @param filterSigma the standard deviation of that filter; 1.5 by default
 * @param k1 the fraction of the range that stabilizes the comparison of means; 0.01 by default
 * @param k2 the fraction that stabilizes the comparison of variances; 0.03 by default
 * @param dataFormat the position of the channel axis; channels last by default
 */
public record SsimOptions(
    double maxVal,
    int filterSize,
    double filterSigma,
    double k1,
    double k2,
    DataFormat dataFormat) {

  /** Returns the default options. */
  public static SsimOptions defaults() {
    return new SsimOptions(1, 11, 1.5, 0.01, 0.03, DataFormat.CHANNELS_LAST);
  }

  /** Returns a copy with another {@link #maxVal()}. */
  public SsimOptions withMaxVal(double maxVal) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Returns a copy with another {@link #filterSize()}. */
  public SsimOptions withFilterSize(int filterSize) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Returns a copy with another {@link #filterSigma()}. */
  public SsimOptions withFilterSigma(double filterSigma) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Returns a copy with another {@link #k1()}. */
  public SsimOptions withK1(double k1) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Returns a copy with another {@link #k2()}. */
  public SsimOptions withK2(double k2) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }

  /** Returns a copy with another {@link #dataFormat()}. */
  public SsimOptions withDataFormat(DataFormat dataFormat) {
    return new SsimOptions(maxVal, filterSize, filterSigma, k1, k2, dataFormat);
  }
}
