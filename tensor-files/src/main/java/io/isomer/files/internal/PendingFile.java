package io.isomer.files.internal;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** A hidden file beside a target, which replaces the target in one step or disappears. */
public final class PendingFile implements Closeable {
  /** A channel copies all that it is given to native memory, so it gets little at a time. */
  private static final int CHUNK = 1 << 18;

  private final Path target;
  private final Path temporary;
  private final FileChannel channel;

  /** Removes the file if the JVM is stopped, as by Ctrl-C. */
  private final Thread cleanUp;

  private PendingFile(Path target) throws IOException {
    this.target = target;
    this.temporary = sibling(target);
    this.channel =
        FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    File file = temporary.toFile();
    this.cleanUp = new Thread(file::delete, "isomer-pending-file");
  }

  public static PendingFile create(Path path) throws IOException {
    boolean replaces = Files.exists(path);
    if (replaces && !Files.isRegularFile(path)) {
      throw new IOException("it is a folder or device, not a file");
    }
    if (replaces && !Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    // Following links keeps them: the file that they point to is the one replaced.
    PendingFile pending = new PendingFile(replaces ? path.toRealPath() : path.toAbsolutePath());
    try {
      unlessStopping(() -> Runtime.getRuntime().addShutdownHook(pending.cleanUp));
      PosixFileAttributeView old = Files.getFileAttributeView(path, PosixFileAttributeView.class);
      if (replaces && old != null) {
        Files.setPosixFilePermissions(pending.temporary, old.readAttributes().permissions());
      }
      return pending;
    } catch (IOException | RuntimeException e) {
      pending.close();
      throw e;
    }
  }

  /**
   * A buffered stream onto a channel's position. Closing it flushes, and leaves the channel open.
   */
  public static OutputStream streamTo(FileChannel channel) {
    return new BufferedOutputStream(
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int count) throws IOException {
            for (int done = 0; done < count; ) {
              done +=
                  channel.write(
                      ByteBuffer.wrap(bytes, offset + done, Math.min(CHUNK, count - done)));
            }
          }
        },
        1 << 16);
  }

  public FileChannel channel() {
    return channel;
  }

  /** A scratch file on the same disk, which is gone once closed. */
  public FileChannel openScratch() throws IOException {
    return FileChannel.open(
        sibling(target),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  public void commit() throws IOException {
    channel.force(true);
    channel.close();
    Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      unlessStopping(() -> Runtime.getRuntime().removeShutdownHook(cleanUp));
      Files.deleteIfExists(temporary);
    }
  }

  private static Path sibling(Path target) {
    return target.resolveSibling(".isomer-" + UUID.randomUUID() + ".tmp");
  }

  private static void unlessStopping(Runnable changeHooks) {
    try {
      changeHooks.run();
    } catch (IllegalStateException stopping) {
      // Hooks are fixed once they run, and one of the caller's may be saving a checkpoint.
    }
  }
}
