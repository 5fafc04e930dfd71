package io.isomer.files;

import io.isomer.DType;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The formats of tensor files. {@code toString} gives the extension, with its dot. */
public enum TensorFormat {
  /** One NumPy array. */
  NPY,
  /** A ZIP archive of named NumPy arrays. */
  NPZ,
  /** Named tensors and text metadata. */
  SAFETENSORS;

  /**
   * The format that a path's extension names, in any letter case.
   *
   * @throws IllegalArgumentException if it names none
   */
  public static TensorFormat of(Path path) {
    for (TensorFormat format : values()) {
      if (format.isExtensionOf(path)) {
        return format;
      }
    }
    throw new IllegalArgumentException(path + ": the name must end in .npy, .npz or .safetensors");
  }

  /** Why this format cannot hold a dtype, and the way out; empty if it can. */
  public Optional<String> refusal(DType dtype) {
    if (this == SAFETENSORS
        ? Safetensors.code(dtype) != null
        : dtype == DType.STRING || NpyElement.code(dtype) != null) {
      return Optional.empty();
    }
    String wayOut =
        switch (dtype) {
          case STRING -> "write .npz or .npy";
          case COMPLEX128 -> "write .npz or .npy, or cast to complex64";
          default ->
              "write .safetensors, cast to float32, or view as uint" + dtype.itemSize() * Byte.SIZE;
        };
    return Optional.of(this + " cannot hold " + dtype + "; " + wayOut);
  }

  boolean isExtensionOf(Path path) {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(toString());
  }

  @Override
  public String toString() {
    return "." + name().toLowerCase(Locale.ROOT);
  }
}
