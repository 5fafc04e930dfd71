package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.DataFormat;
import io.isomer.Tensor;
import java.util.Arrays;

/**
 * A convolution in 1 to 3 dimensions, with a bias for each output channel.
 *
 * @param kernel of shape (spatial..., input channels, output channels)
 * @param bias of shape (output channels)
 * @param options the strides, padding, data format and dilation
 */
public record Convolution(Tensor kernel, Tensor bias, ConvOptions options) implements Layer {
  @Override
  public Tensor apply(Backend k, Tensor x) {
    Tensor y = k.conv(x, kernel, options);
    if (options.dataFormat() == DataFormat.CHANNELS_LAST) {
      return k.add(y, bias);
    }
    long[] perChannel = new long[y.rank() - 1];
    Arrays.fill(perChannel, 1);
    perChannel[0] = bias.size();
    return k.add(y, k.reshape(bias, perChannel));
  }
}
