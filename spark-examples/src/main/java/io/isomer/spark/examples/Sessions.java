package io.isomer.spark.examples;

import org.apache.spark.sql.SparkSession;

/** Sessions that other machines cannot reach. */
final class Sessions {
  static final String LOOPBACK = "127.0.0.1";

  private Sessions() {}

  static SparkSession.Builder on(String master, String backend) {
    return SparkSession.builder()
        .master(master)
        .appName("isomer")
        .config("spark.driver.host", LOOPBACK)
        .config("spark.driver.bindAddress", LOOPBACK)
        .config("spark.ui.enabled", false)
        .config("spark.isomer.backend", backend);
  }
}
