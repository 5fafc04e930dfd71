package io.isomer.files;

import io.isomer.DType;
import io.isomer.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes one array as .npy. */
final class NpyEncoder implements Encoder {
  private final OutputStream out;
  private boolean written;

  NpyEncoder(OutputStream out) {
    this.out = out;
  }

  /** A checked tensor as a whole .npy file, which can be written more than once. */
  interface Encoded {
    void writeTo(OutputStream out) throws IOException;
  }

  static Encoded encode(Tensor tensor) {
    DType dtype = tensor.dtype();
    long[] dims = tensor.shape().asArray();
    if (dtype == DType.STRING) {
      String[] strings = tensor.toStringArray();
      NpyElement element = NpyStrings.elementFor(strings);
      return out -> {
        out.write(NpyHeader.encode(element, dims));
        NpyStrings.write(strings, element, out);
      };
    }
    return out -> {
      out.write(
          NpyHeader.encode(
              new NpyElement(dtype, dtype.itemSize(), dtype.realPart().itemSize(), false), dims));
      tensor.writeBytes(out);
    };
  }

  @Override
  public void add(String name, Tensor tensor) throws IOException {
    if (written) {
      throw new IllegalArgumentException(".npy holds one tensor; write .npz or .safetensors");
    }
    encode(tensor).writeTo(out);
    written = true;
  }

  @Override
  public void finish(Map<String, String> metadata) throws IOException {
    if (!written) {
      throw new IllegalArgumentException(".npy holds one tensor, and none was written");
    }
    out.flush();
  }

  @Override
  public void close() {}
}
