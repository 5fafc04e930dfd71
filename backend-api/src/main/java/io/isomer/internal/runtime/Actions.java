package io.isomer.internal.runtime;

import io.isomer.BackwardFunction;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The program actions that Isomer runs itself, and that no engine sees. */
public final class Actions {
  private Actions() {}

  /**
   * An op as it was called, before any decomposition.
   *
   * @param operation the operation
   * @param device where it runs
   * @param flags what a compiler must respect
   * @param check how to report an invalid value. With one, the op has one more input: the user's
   *     argument
   */
  public record Call(
      Operation operation, String device, Set<OpFlag> flags, @Nullable ValueCheck check)
      implements Program.Action {}

  /** Gives its input, and stops its gradient. */
  public record Stop() implements Program.Action {}

  /** Gives its second input as the new value of its first, a variable, which gets the gradient. */
  public record Assign() implements Program.Action {}

  /**
   * Gives its last inputs, with a user's gradient with respect to the first.
   *
   * @param backward the user's function
   * @param arguments the number of first inputs
   */
  public record Custom(BackwardFunction backward, int arguments) implements Program.Action {}

  /**
   * A segment of ops that the engine has compiled.
   *
   * @param code the engine's work
   */
  public record Native(CompiledCode code) implements Program.Action {}

  /** An {@link OpCode#UPDATE} of a variable or a carried value that nothing reads afterwards. */
  public record InPlace() implements Program.Action {}

  /**
   * Says that its inputs have other users, so the loop that follows must copy them to update them.
   */
  public record Share() implements Program.Action {}
}
