package io.isomer.conformance;

/** The pom gives TensorFlow a second CPU device, and has the engine verify where results land. */
class TensorFlowSecondCpuTest extends TensorFlowTest {
  @Override
  protected String device() {
    return "cpu:1";
  }
}
