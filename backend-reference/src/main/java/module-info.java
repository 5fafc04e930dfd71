/** Isomer's pure-Java backend. */
module io.isomer.reference {
  requires transitive io.isomer;

  exports io.isomer.reference;

  provides io.isomer.spi.EngineProvider with
      io.isomer.reference.ReferenceProvider;
}
