package io.isomer.files;

import io.isomer.DType;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * NumPy's description of an element, such as {@code <f4}.
 *
 * @param size the bytes of one element
 * @param wordSize the bytes that the byte order applies to; for text, those of one code unit
 */
record NpyElement(DType dtype, int size, int wordSize, boolean bigEndian) {
  /** The longest fixed-width string, in bytes. */
  static final int MAX_SIZE = 1 << 28;

  private static final Pattern DESCR =
      Pattern.compile("([<>=|]?)([A-Za-z?])([0-9]{0,18})(\\[\\w+])?");

  static NpyElement parse(@Nullable Object descr) throws TensorFileException {
    if (descr instanceof List) {
      throw TensorFileException.unknownDtype(
          "a structured array is not a tensor; save each field by itself: np.savez(path, **{n: a[n] for n in a.dtype.names})");
    }
    Matcher parts = DESCR.matcher(descr instanceof String text ? text : "");
    if (!parts.matches()) {
      throw Faults.badHeader("descr " + Faults.quote(descr) + " is not a NumPy type");
    }
    boolean bigEndian = parts.group(1).equals(">");
    char kind = parts.group(2).charAt(0);
    long count = parts.group(3).isEmpty() ? 0 : Long.parseLong(parts.group(3));
    if (kind == 'S' || kind == 'U') {
      int unit = kind == 'U' ? Integer.BYTES : 1;
      if (count > MAX_SIZE / unit) {
        throw new TensorFileException(
            "strings of " + count + " characters are above the limit of " + MAX_SIZE / unit);
      }
      return new NpyElement(DType.STRING, (int) count * unit, unit, bigEndian);
    }
    String code = kind == '?' ? "b1" : "" + kind + count;
    for (DType dtype : DType.values()) {
      if (code.equals(code(dtype))) {
        return new NpyElement(dtype, dtype.itemSize(), dtype.realPart().itemSize(), bigEndian);
      }
    }
    throw TensorFileException.unknownDtype("cannot read " + descr + ": " + wayOut(kind, code));
  }

  /** NumPy's code for a numeric dtype, or null if it has none. */
  static @Nullable String code(DType dtype) {
    return switch (dtype) {
      case BOOL -> "b1";
      case INT8, INT16, INT32, INT64 -> "i" + dtype.itemSize();
      case UINT8, UINT16, UINT32, UINT64 -> "u" + dtype.itemSize();
      case FLOAT16, FLOAT32, FLOAT64 -> "f" + dtype.itemSize();
      case COMPLEX64, COMPLEX128 -> "c" + dtype.itemSize();
      case BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2, STRING -> null;
    };
  }

  String descr() {
    String order = wordSize == 1 ? "|" : bigEndian ? ">" : "<";
    return order
        + (dtype == DType.STRING ? (wordSize == 1 ? "S" : "U") + size / wordSize : code(dtype));
  }

  private static String wayOut(char kind, String code) {
    if (code.equals("V2")) {
      return "it is probably bfloat16, which NumPy saves without its type; save the original array as .safetensors, or save a.view('uint16') and view that as bfloat16";
    }
    if (code.equals("V1") || code.equals("f1")) {
      return "it is probably a float8, which NumPy saves without its type; save a.astype('float32') of the original array, or if that was float8_e4m3fn or float8_e5m2, save a.view('uint8') and view it as that";
    }
    return switch (kind) {
      case 'O' ->
          "the array holds pickled Python objects, which are never loaded; save a.astype(float) or a.astype(str), or for a dict, np.savez(path, **a.item())";
      case 'M', 'm' -> "there is no dtype for dates and durations; save a.view('int64')";
      case 'f' -> "there is no float of this size; save a.astype('float64')";
      case 'c' -> "there is no complex type of this size; save a.astype('complex128')";
      default -> "there is no such dtype; save a[..., None].view('uint8') to keep the bytes";
    };
  }
}
