package io.isomer.reference.internal.tuned;

/** Decides whether the Vector API is used. */
final class Vectors {
  private static final String MODULE = "jdk.incubator.vector";
  private static final String LOOPS = "io.isomer.reference.internal.vector.VectorLoops";

  private Vectors() {}

  static FloatLoops loops() {
    Module module = ModuleLayer.boot().findModule(MODULE).orElse(null);
    if (module == null) {
      return new FloatLoops("off: start Java with --add-modules " + MODULE);
    }
    // Only the optimising compiler makes instructions of vectors. Without it they are objects.
    String mode = System.getProperty("java.vm.info", "");
    if (mode.contains("emulated-client") || mode.contains("interpreted")) {
      return new FloatLoops("off: this JVM runs without its optimising compiler");
    }
    Vectors.class.getModule().addReads(module);
    try {
      Object loops = Class.forName(LOOPS).getMethod("ifFaster").invoke(null);
      return loops != null
          ? (FloatLoops) loops
          : new FloatLoops("off: this processor lacks AVX2 or NEON");
    } catch (ReflectiveOperationException | LinkageError e) {
      return new FloatLoops("off: they did not load (" + e + ")");
    }
  }
}
