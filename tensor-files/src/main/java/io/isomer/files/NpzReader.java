package io.isomer.files;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Reads .npz: a ZIP archive of .npy files. */
final class NpzReader {
  static final String SUFFIX = ".npy";

  /** The member in which torch.save lists its tensors. */
  private static final String PICKLE = "/data.pkl";

  /** Past this size and ratio, an entry must prove its size before memory is taken for it. */
  private static final long TRUSTED_SIZE = 16 << 20;

  private static final int TRUSTED_RATIO = 4;

  private static final Charset DOS = Charset.forName("IBM437");
  private static final int LOCAL_HEADER = 30;

  /** The lengths that the record after a streamed entry's data may have, or none. */
  private static final int[] DESCRIPTORS = {0, 12, 16, 20, 24};

  private final ZipFile zip;
  private final long fileSize;

  private NpzReader(ZipFile zip, long fileSize) {
    this.zip = zip;
    this.fileSize = fileSize;
  }

  static Contents open(Path path, OpenFile file) throws IOException {
    // Names flagged as UTF-8 are read so; for the rest, Python assumes the DOS code page too.
    ZipFile zip;
    try {
      zip = new ZipFile(path.toFile(), DOS);
    } catch (ZipException e) {
      // Another copy of a checkpoint would be no more readable.
      byte[] start = bytes(file, 0, (int) Math.min(file.size(), 512));
      throw new String(start, DOS).contains(PICKLE)
          ? new TensorFileException(Faults.PYTORCH, e)
          : e;
    }
    try {
      NpzReader reader = new NpzReader(zip, file.size());
      Map<String, Contents.Entry> entries = reader.entries();
      reader.requireAllListed(file);
      return new Contents(TensorFormat.NPZ, entries, Map.of(), List.of(), zip);
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  private Map<String, Contents.Entry> entries() throws IOException {
    List<? extends ZipEntry> members;
    try {
      members = Collections.list(zip.entries());
    } catch (IllegalArgumentException e) {
      throw new ZipException("a name or comment is malformed");
    }
    List<String> files = members.stream().map(ZipEntry::getName).toList();
    if (files.stream().noneMatch(file -> file.endsWith(SUFFIX))
        && files.stream().anyMatch(file -> file.endsWith(PICKLE))) {
      throw new TensorFileException(
          files.stream().anyMatch(file -> file.endsWith("/constants.pkl"))
              ? Faults.TORCHSCRIPT
              : Faults.PYTORCH);
    }
    if (files.stream().anyMatch(file -> file.endsWith("model.weights.h5"))) {
      throw new TensorFileException(
          "it is a Keras model, not a tensor file; " + Faults.OPENS_KERAS);
    }
    Map<String, Contents.Entry> entries = new LinkedHashMap<>();
    for (ZipEntry member : members) {
      String file = member.getName();
      if (member.isDirectory() || (file.startsWith("__MACOSX/") && file.contains("/._"))) {
        continue;
      }
      String name =
          file.endsWith(SUFFIX) ? file.substring(0, file.length() - SUFFIX.length()) : file;
      if (entries.put(name, () -> locate(member)) != null) {
        throw new TensorFileException(
            "two arrays are named " + Faults.quote(name) + "; save it again with distinct names");
      }
    }
    return entries;
  }

  /**
   * {@link ZipFile} trusts the directory, so a damaged one would hide arrays that the file holds.
   */
  private void requireAllListed(OpenFile file) throws IOException {
    for (long at = nextEntry(file, 0); at >= 0; ) {
      ByteBuffer header =
          ByteBuffer.wrap(bytes(file, at, LOCAL_HEADER)).order(ByteOrder.LITTLE_ENDIAN);
      int nameLength = header.getChar(ZipFile.LOCNAM);
      boolean utf8 = (header.getChar(ZipFile.LOCFLG) & 0x800) != 0;
      String name =
          new String(
              bytes(file, at + LOCAL_HEADER, nameLength), utf8 ? StandardCharsets.UTF_8 : DOS);
      ZipEntry member = zip.getEntry(name);
      if (member == null) {
        throw new ZipException("its directory does not list " + Faults.quote(name));
      }
      at =
          nextEntry(
              file,
              at
                  + LOCAL_HEADER
                  + nameLength
                  + header.getChar(ZipFile.LOCEXT)
                  + Math.max(0, Math.min(member.getCompressedSize(), fileSize)));
    }
  }

  /** Where the entry starts that follows data ending here, or -1 if none does. */
  private long nextEntry(OpenFile file, long end) throws IOException {
    for (int gap : DESCRIPTORS) {
      if (end + gap + LOCAL_HEADER <= fileSize
          && Arrays.equals(bytes(file, end + gap, 4), new byte[] {'P', 'K', 3, 4})) {
        return end + gap;
      }
    }
    return -1;
  }

  private static byte[] bytes(OpenFile file, long at, int count) throws IOException {
    return ExactStream.of(file, at, count).readNBytes(count);
  }

  private StoredTensor locate(ZipEntry member) throws IOException {
    long stored = member.getCompressedSize();
    long size = member.getSize();
    if (stored < 0
        || size < 0
        || stored > fileSize
        || (member.getMethod() == ZipEntry.STORED && size != stored)) {
      throw new ZipException("an entry claims more than the file holds");
    }
    NpyHeader header;
    try (InputStream in = zip.getInputStream(member)) {
      header = NpyHeader.read(in, size);
    }
    if (header.length() + header.dataLength() != size) {
      throw Faults.badHeader(
          header.type()
              + " needs "
              + header.dataLength()
              + " bytes, but the entry holds "
              + (size - header.length()));
    }
    return new Member(
        new NpyArray(header, () -> openData(member, header)),
        size > TRUSTED_SIZE && size / TRUSTED_RATIO > stored);
  }

  private InputStream openData(ZipEntry member, NpyHeader header) throws IOException {
    InputStream in = new Checked(zip.getInputStream(member), member);
    try {
      in.skipNBytes(header.length());
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private record Member(NpyArray array, boolean doubtful) implements StoredTensor {
    @Override
    public TensorType type() {
      return array.type();
    }

    @Override
    public InputStream openBytes() throws IOException {
      return proven().openBytes();
    }

    @Override
    public Tensor read(Backend backend) throws IOException {
      return proven().read(backend);
    }

    private NpyArray proven() throws IOException {
      if (doubtful) {
        try (InputStream in = array.data().open()) {
          in.transferTo(OutputStream.nullOutputStream());
        }
      }
      return array;
    }
  }

  /** Checks an entry's length and checksum, which {@link ZipFile} does not. */
  private static final class Checked extends ExactStream {
    private final InputStream source;
    private final ZipEntry member;
    private final CRC32 checksum = new CRC32();

    Checked(InputStream source, ZipEntry member) {
      super(member.getSize());
      this.source = source;
      this.member = member;
    }

    @Override
    int readAt(long position, byte[] into, int offset, int count) throws IOException {
      int read = source.read(into, offset, count);
      if (read > 0) {
        checksum.update(into, offset, read);
        if (position + read == member.getSize() && checksum.getValue() != member.getCrc()) {
          throw new ZipException("the checksum does not match");
        }
      }
      return read;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
