package io.isomer.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Opens a file by its first bytes, whatever its name says. */
final class FormatDetector {
  private static final int PREFIX = 32;

  /** The number that torch.save pickled first, before it wrote ZIP archives. */
  private static final String TORCH_MAGIC = "l\u00fc\u009cF\u00f9 j\u00a8P\u0019";

  private FormatDetector() {}

  /** Only the file that the user names may be an index, so that none can lead back to itself. */
  static Contents open(Path path, boolean mayBeIndex) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new TensorFileException(
          attributes.isDirectory()
              ? "it is a folder, not a tensor file"
              : "it is a pipe or device; save it to a file first");
    }
    OpenFile file = OpenFile.of(path);
    try {
      long size = file.size();
      String start =
          new String(ExactStream.of(file, 0, size).readNBytes(PREFIX), StandardCharsets.ISO_8859_1);
      if (start.startsWith(NpyHeader.MAGIC)) {
        return NpyArray.open(file, stem(path));
      }
      if (start.startsWith("PK\3\4") || start.startsWith("PK\5\6")) {
        try (file) {
          return NpzReader.open(path, file);
        }
      }
      if (mayBeIndex && ShardIndex.isOne(path, start)) {
        try (file) {
          return ShardIndex.open(path, file);
        }
      }
      if (start.startsWith("{", Long.BYTES)
          || (size > Long.BYTES
              && start.startsWith("\0\0\0\0", Integer.BYTES)
              && TensorFormat.SAFETENSORS.isExtensionOf(path))) {
        return Safetensors.open(file);
      }
      throw new TensorFileException(describe(start));
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** The name of a .npy file's tensor: that of the file, without its extension. */
  static String stem(Path path) {
    String name = String.valueOf(path.getFileName());
    int dot = name.lastIndexOf('.');
    return dot > 0 ? name.substring(0, dot) : name;
  }

  private static String describe(String start) {
    if (start.length() <= Long.BYTES) {
      return "truncated: the file "
          + (start.isEmpty() ? "is empty" : "holds only " + start.length() + " bytes")
          + "; copy or save it again";
    }
    if (start.startsWith("version https://git-lfs")) {
      return "it is a Git LFS pointer, not the data; run git lfs pull";
    }
    if (start.startsWith("\u0089HDF")) {
      return "it is an HDF5 file, not a tensor file; if it is from Keras, " + Faults.OPENS_KERAS;
    }
    if (start.startsWith("\u001f\u008b")) {
      return "it is compressed with gzip; unpack it first";
    }
    if (start.charAt(0) == 0x80 && start.charAt(1) <= 5) {
      return start.contains(TORCH_MAGIC)
          ? Faults.PYTORCH
          : "it is a Python pickle, which is never loaded; save the arrays with np.savez or safetensors";
    }
    return "not a .npy, .npz or .safetensors file"
        + (start.charAt(0) == 0x08
            ? "; if it is an ONNX model, OnnxModel.load in isomer-onnx opens it"
            : "");
  }
}
