package io.isomer.files;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Describes a failure in one line: the location, then the cause. */
final class Faults {
  private static final int LONGEST_QUOTE = 120;

  static final String PYTORCH = pyTorch("torch.load(path, 'cpu', weights_only=True)");
  static final String TORCHSCRIPT = pyTorch("torch.jit.load(path, 'cpu').state_dict()");

  static final String OPENS_KERAS = "Model.load or loadWeights in isomer-keras opens it";

  private Faults() {}

  /** The same kind of failure, with a message that starts with the file and perhaps a tensor. */
  static IOException at(String location, IOException failure) {
    if (failure instanceof TensorFileException) {
      return new TensorFileException(location + ": " + failure.getMessage(), failure);
    }
    if (failure instanceof ZipException || failure instanceof EOFException) {
      return new TensorFileException(
          location
              + ": the archive is truncated or damaged ("
              + failure.getMessage()
              + "); copy or save it again",
          failure);
    }
    if (failure instanceof NoSuchFileException) {
      return new NoSuchFileException(location, null, "no such file or folder");
    }
    if (failure instanceof AccessDeniedException) {
      return new AccessDeniedException(location, null, "permission denied");
    }
    String reason =
        failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
    return new IOException(location + ": " + (reason == null ? failure : reason), failure);
  }

  static TensorFileException truncated(String what, Object needed, long held) {
    return new TensorFileException(
        "truncated: "
            + what
            + " needs "
            + needed
            + " bytes, but only "
            + held
            + " are there; copy or save the file again");
  }

  static TensorFileException badHeader(String cause) {
    return new TensorFileException("damaged header: " + cause + "; copy or save the file again");
  }

  private static String pyTorch(String stateDict) {
    return "it is a PyTorch checkpoint, a pickle, which is never loaded; convert its state dict in Python: "
        + "safetensors.torch.save_file({n: t.contiguous().clone() for n, t in "
        + stateDict
        + ".items()}, 'model.safetensors')"
        + " (if it is sharded, convert each shard and put the new names in the index)";
  }

  /** Text from a file, made short and safe to print. */
  static String quote(@Nullable Object value) {
    String text = String.valueOf(value);
    String cut = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    // JSON escapes only the lower control characters.
    return '"'
        + new String(JsonStringEncoder.getInstance().quoteAsString(cut)).replaceAll("\\p{Cc}", "?")
        + '"';
  }
}
