package io.isomer.spi;

import io.isomer.BackendInfo;
import io.isomer.MemoryLimitException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The interface that a backend implements: storage, and the primitives of {@link OpCode}.
 *
 * <p>Arguments are checked and results inferred before an engine is called, and Isomer owns every
 * lifetime: it releases each storage exactly once, never while a call uses it, and never while a
 * view still shares the memory that it was first allocated with. An engine is called from many
 * threads at once, and only {@link #updateInPlace} changes a storage after it was returned.
 *
 * <p>Gradients and random numbers are built from the same ops, so an engine needs nothing more for
 * them.
 *
 * @param <S> the engine's own handle on a tensor's elements
 */
public interface Engine<S> extends AutoCloseable {
  /** The name, devices and limits. Asked once. */
  BackendInfo info();

  /** Makes storage for a numeric tensor, which may be empty, and has {@code source} fill it. */
  S upload(TensorType type, String device, Source source);

  /** Lends {@code sink} this range of a numeric tensor's bytes. The range is never empty. */
  void download(S storage, TensorType type, long offset, long length, Sink sink);

  /**
   * Whether {@link #execute} takes this operation. Answer false for any code that you do not know.
   * Isomer then decomposes it into primitives or, if it is one, throws {@link
   * UnsupportedOperationException}.
   */
  boolean supports(Operation operation, String device);

  /**
   * Runs a supported operation, and returns storage of its result type. To share an input as it is,
   * as a reshape may, return that same object. No input and no result is empty, except for the
   * result of {@link OpCode#FILL}.
   *
   * @throws InvalidValueException if an index is out of range or an integer power negative
   * @throws MemoryLimitException if memory runs out
   */
  S execute(Operation operation, List<S> inputs, String device);

  /**
   * Runs a supported operation that has several results, such as {@link OpCode#QR}. {@link
   * #execute} never gets those, and an engine that does not override this method is never offered
   * one.
   *
   * @return new storage for each result, or null to have Isomer compute it from other operations
   */
  default @Nullable List<S> executeAll(Operation operation, List<S> inputs, String device) {
    return null;
  }

  /** Frees storage that nothing uses any more. It may be called on any thread. */
  void release(S storage);

  /**
   * Makes storage for a string tensor, from well-formed text in an array that the engine may keep.
   */
  default S uploadStrings(TensorType type, String device, String[] values) {
    throw new UnsupportedOperationException("backend " + info().name() + " has no strings");
  }

  /** A new array of the elements of a string tensor. */
  default String[] downloadStrings(S storage, TensorType type) {
    throw new UnsupportedOperationException("backend " + info().name() + " has no strings");
  }

  /**
   * Compiles a whole program, or declines with null. Isomer then offers the segments between its
   * branches and loops, and runs whatever is declined again one op at a time.
   *
   * <p>Only rounding may differ from what {@link #execute} gives: a chain may round fewer times.
   *
   * @param constants the values of the program's last arguments, which outlive the result
   */
  default @Nullable Executable<S> compile(Program program, List<S> constants, String device) {
    return null;
  }

  /**
   * Runs a supported {@link OpCode#UPDATE} by changing its first input, which nothing else uses or
   * views. An engine that cannot do that returns false.
   */
  default boolean updateInPlace(Operation update, List<S> inputs, String device) {
    return false;
  }

  /** Frees the engine itself, after every storage has been released. */
  @Override
  default void close() {}

  /** The bytes of a new tensor. */
  @FunctionalInterface
  interface Source {
    /**
     * Fills what remains of {@code window} with the bytes from {@code offset} on. The engine asks
     * for each byte once, in order, in windows of whole elements, on the calling thread. Afterwards
     * the window's position and byte order are undefined. If this throws, the engine frees what it
     * has allocated and lets the exception pass.
     */
    void fill(long offset, ByteBuffer window);
  }

  /** The receiver of a tensor's bytes. */
  @FunctionalInterface
  interface Sink {
    /**
     * Reads what remains of {@code window}: the tensor's bytes from {@code offset} on. The engine
     * lends windows in order, on the calling thread, and cuts them only between elements. The sink
     * neither writes to a window nor keeps it.
     */
    void accept(long offset, ByteBuffer window);
  }
}
