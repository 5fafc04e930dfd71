package io.isomer.conformance;

/**
 * The pom gives TensorFlow a second CPU device, and has the engine verify where results land. It
 * runs this class with oneDNN on, and its parent with oneDNN off.
 */
class TensorFlowSecondCpuTest extends TensorFlowTest {
  @Override
  protected String device() {
    return "cpu:1";
  }
}
