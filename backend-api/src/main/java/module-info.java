/** Isomer's tensor API and the interface for backend authors. */
module io.isomer {
  requires static transitive org.jspecify;
  requires transitive org.tensorflow.ndarray;

  exports io.isomer;
  exports io.isomer.spi;

  uses io.isomer.spi.EngineProvider;
}
