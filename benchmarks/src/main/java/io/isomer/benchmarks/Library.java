package io.isomer.benchmarks;

import io.isomer.Backends;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One library under test. It is made once in its JVM. */
interface Library {
  /** Whether it can do this work at all. */
  boolean offers(Work work);

  /**
   * Makes the inputs, and returns one unit of work: compute a result, look at it, release it.
   *
   * @param cleanup receives what must be closed after the last unit
   */
  Supplier<Object> prepare(Work work, int size, Consumer<AutoCloseable> cleanup);

  static Library start(String name) {
    try {
      return switch (name) {
        case "tensorflow", "reference" -> new IsomerLibrary(Backends.load(name));
        case "bare" -> new BareLibrary();
        case "tf-java" -> new TensorFlowJavaLibrary();
        case "arraycopy" -> new ArraycopyLibrary();
        default -> peer(name).asSubclass(Library.class).getDeclaredConstructor().newInstance();
      };
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot start " + name + ": build with -Ppeers", e);
    }
  }

  /** The peers are compiled only under their Maven profile. */
  static Class<?> peer(String name) throws ClassNotFoundException {
    return Class.forName(
        Library.class.getPackageName() + (name.equals("djl") ? ".DjlLibrary" : ".Nd4jLibrary"),
        false,
        Library.class.getClassLoader());
  }
}
