package io.isomer.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that any number of threads read at once, each at its own position. */
interface OpenFile extends Closeable {
  long size() throws IOException;

  /** Reads at least one byte, or returns -1 at the end of the file. */
  int read(long position, byte[] into, int offset, int count) throws IOException;

  static OpenFile of(Path path) throws IOException {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      return inOtherFileSystem(path);
    }
    path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
    // Not a FileChannel, which an interrupt of one reader closes for all.
    RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
    return new OpenFile() {
      @Override
      public long size() throws IOException {
        return file.length();
      }

      @Override
      public synchronized int read(long position, byte[] into, int offset, int count)
          throws IOException {
        file.seek(position);
        return file.read(into, offset, count);
      }

      @Override
      public synchronized void close() throws IOException {
        file.close();
      }
    };
  }

  /**
   * A zip or in-memory file system has only channels, so one that an interrupt closed is opened
   * again.
   */
  private static OpenFile inOtherFileSystem(Path path) throws IOException {
    return new OpenFile() {
      private SeekableByteChannel channel = Files.newByteChannel(path);
      private boolean closed;

      @Override
      public long size() throws IOException {
        return Files.size(path);
      }

      @Override
      public synchronized int read(long position, byte[] into, int offset, int count)
          throws IOException {
        channel = channel.isOpen() || closed ? channel : Files.newByteChannel(path);
        return channel.position(position).read(ByteBuffer.wrap(into, offset, count));
      }

      @Override
      public synchronized void close() throws IOException {
        closed = true;
        channel.close();
      }
    };
  }
}
