package io.isomer;

/** Where the channel axis of a convolution's or a pooling's input is. */
public enum DataFormat {
  /** The shape is (batch, spatial..., channels). */
  CHANNELS_LAST,
  /** The shape is (batch, channels, spatial...). */
  CHANNELS_FIRST
}
