package io.isomer.conformance.internal.cases;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.zip.GZIPInputStream;

/** Reads the lines of a text file as people save it: gzipped or not, with any BOM and line ends. */
public final class TextLines {
  /** The most bytes in one line. */
  public static final int MAX_LENGTH = 1 << 28;

  private static final char BOM = '\ufeff';

  private final String name;
  private final BiConsumer<String, String> receiver;
  private final List<String> pieces = new ArrayList<>();
  private long length;
  private int number = 1;
  private boolean utf8 = true;

  private TextLines(String name, BiConsumer<String, String> receiver) {
    this.name = name;
    this.receiver = receiver;
  }

  /**
   * Gives the receiver the origin ({@code file:line}) and text of each line that is neither blank
   * nor a comment. What it refuses with {@link IllegalArgumentException} is reported at that line.
   */
  public static void read(Path file, BiConsumer<String, String> receiver) {
    try (InputStream bytes = Files.newInputStream(file)) {
      read(file.toString(), bytes, receiver);
    } catch (NoSuchFileException e) {
      throw new CaseFileException(file.toString(), "no such file");
    } catch (AccessDeniedException e) {
      throw new CaseFileException(file.toString(), "permission denied");
    } catch (IOException e) {
      throw new CaseFileException(file.toString(), "cannot be read: " + e.getMessage());
    }
  }

  static void read(String name, InputStream bytes, BiConsumer<String, String> receiver)
      throws IOException {
    TextLines lines = new TextLines(name, receiver);
    InputStream plain = rewindable(bytes);
    if (firstTwoBytes(plain) != 0x1f8b) {
      lines.split(plain);
      return;
    }
    try (InputStream inflated = new GZIPInputStream(plain, 1 << 16)) {
      lines.split(rewindable(inflated));
    } catch (IOException e) {
      throw new CaseFileException(
          lines.origin(), "the gzip data is cut short or damaged: " + e.getMessage());
    }
  }

  private void split(InputStream bytes) throws IOException {
    int start = firstTwoBytes(bytes);
    utf8 = start != 0xfeff && start != 0xfffe;
    // UTF-8 is decoded line by line, so that a bad byte gets its line number.
    Reader text =
        new InputStreamReader(bytes, utf8 ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_16);
    char[] buffer = new char[1 << 16];
    char previous = 0;
    try {
      for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
        int from = 0;
        for (int i = 0; i < count; i++) {
          char next = buffer[i];
          if (next == '\r' || (next == '\n' && previous != '\r')) {
            append(buffer, from, i);
            endLine();
          }
          from = next == '\r' || next == '\n' ? i + 1 : from;
          previous = next;
        }
        append(buffer, from, count);
      }
      endLine();
    } catch (OutOfMemoryError e) {
      pieces.clear();
      throw new CaseFileException(
          origin(),
          "too large for the Java heap; raise -Xmx, or give large tensors as {\"file\": ...}");
    }
  }

  private void append(char[] buffer, int from, int to) {
    length += to - from;
    if (length > MAX_LENGTH) {
      throw new CaseFileException(
          origin(),
          "the line is longer than the limit of 256 MiB; give large tensors as {\"file\": ...}");
    }
    pieces.add(new String(buffer, from, to - from));
  }

  private void endLine() {
    String line = String.join("", pieces);
    pieces.clear();
    try {
      if (utf8 && line.chars().anyMatch(unit -> unit > 0x7f)) {
        line =
            StandardCharsets.UTF_8
                .newDecoder()
                .decode(StandardCharsets.ISO_8859_1.encode(line))
                .toString();
      }
      // Files that were joined carry a BOM in the middle.
      line = (!line.isEmpty() && line.charAt(0) == BOM ? line.substring(1) : line).strip();
      if (!line.isEmpty() && !line.startsWith("#")) {
        receiver.accept(origin(), line);
      }
    } catch (CharacterCodingException e) {
      throw new CaseFileException(origin(), "not UTF-8 text; save the file as UTF-8");
    } catch (IllegalArgumentException e) {
      throw new CaseFileException(origin(), e.getMessage());
    }
    length = 0;
    number++;
  }

  private String origin() {
    return name + ":" + number;
  }

  private static InputStream rewindable(InputStream bytes) {
    return new BufferedInputStream(bytes) {
      // A pipe cannot say how much it holds, and gzip reads a further member only if told of more.
      @Override
      public synchronized int available() throws IOException {
        mark(1);
        int next = read();
        reset();
        return next < 0 ? 0 : 1;
      }

      @Override
      public synchronized int read(byte[] into, int offset, int wanted) throws IOException {
        return wanted == 0
            ? 0
            : available() == 0 ? -1 : super.read(into, offset, Math.min(wanted, count - pos));
      }
    };
  }

  private static int firstTwoBytes(InputStream bytes) throws IOException {
    bytes.mark(2);
    int both = (bytes.read() << 8) | bytes.read();
    bytes.reset();
    return both;
  }
}
