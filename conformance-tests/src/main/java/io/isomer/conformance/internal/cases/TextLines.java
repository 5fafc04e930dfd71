package io.isomer.conformance.internal.cases;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;

/** Reads the lines of a text file, gzipped or not. */
public final class TextLines {
  /** The most characters in one line. */
  public static final int MAX_LENGTH = 1 << 28;

  /**
   * Stands for bytes that are no text, so that the fault gets its line. No valid text holds it
   * alone.
   */
  private static final char MALFORMED = '\udc00';

  private static final int BUFFER = 1 << 16;
  private static final String USE_A_FILE = "give large tensors as {\"file\": ...}";
  private static final String TOO_LONG =
      "the line is longer than the limit of 256 MiB; " + USE_A_FILE;

  private final String name;
  private int number = 1;
  private long readForLine;

  private TextLines(String name) {
    this.name = name;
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
    TextLines lines = new TextLines(name);
    PushbackInputStream plain =
        new PushbackInputStream(bytes, 2) {
          // A pipe cannot say how much it holds, and gzip reads a further member only if told of
          // more.
          @Override
          public int available() {
            return 1;
          }
        };
    byte[] magic = plain.readNBytes(2);
    plain.unread(magic);
    if (!Arrays.equals(magic, new byte[] {0x1f, (byte) 0x8b})) {
      lines.split(plain, receiver);
      return;
    }
    try (InputStream inflated = new GZIPInputStream(plain, BUFFER)) {
      lines.split(inflated, receiver);
    } catch (IOException e) {
      throw new CaseFileException(
          lines.origin(), "the gzip data is cut short or damaged: " + e.getMessage());
    }
  }

  private void split(InputStream bytes, BiConsumer<String, String> receiver) throws IOException {
    BufferedReader text = new BufferedReader(bounded(decoded(bytes)), BUFFER);
    try {
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        if (line.length() > MAX_LENGTH) {
          throw new IllegalArgumentException(TOO_LONG);
        }
        if (line.indexOf(MALFORMED) >= 0
            && line.codePoints().anyMatch(point -> point == MALFORMED)) {
          throw new IllegalArgumentException("not UTF-8 text; save the file as UTF-8");
        }
        // Files that were joined carry a BOM in the middle.
        String content = (line.startsWith("\ufeff") ? line.substring(1) : line).strip();
        if (!content.isEmpty() && !content.startsWith("#")) {
          receiver.accept(origin(), content);
        }
        readForLine = 0;
        number++;
      }
    } catch (IllegalArgumentException e) {
      throw new CaseFileException(origin(), e.getMessage());
    } catch (OutOfMemoryError e) {
      throw new CaseFileException(
          origin(), "too large for the Java heap; raise -Xmx, or " + USE_A_FILE);
    }
  }

  private static Reader decoded(InputStream bytes) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset =
        Charset.forName(Objects.requireNonNullElse(marked.getBOMCharsetName(), "UTF-8"));
    return new InputStreamReader(
        marked,
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(MALFORMED)));
  }

  /** Stops a line that is too long before it has been read whole. */
  private Reader bounded(Reader text) {
    return new ProxyReader(text) {
      @Override
      protected void afterRead(int count) {
        readForLine += count;
        if (readForLine > MAX_LENGTH + BUFFER) {
          throw new IllegalArgumentException(TOO_LONG);
        }
      }
    };
  }

  private String origin() {
    return name + ":" + number;
  }
}
