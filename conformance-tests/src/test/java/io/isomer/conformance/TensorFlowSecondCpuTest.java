package io.isomer.conformance;

/**
 * The pom gives TensorFlow a second CPU device, and has the engine verify where results land. Its
 * profile "long" runs this class with oneDNN on; the parent always runs, with oneDNN off.
 */
class TensorFlowSecondCpuTest extends TensorFlowTest {
  @Override
  protected String device() {
    return "cpu:1";
  }
}
