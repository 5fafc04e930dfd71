package io.isomer.conformance.internal.cases;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a case file.
 *
 * @param id its name, unique in its file
 * @param origin the file and line
 * @param rules the rules of the specification that it checks
 * @param program what it runs
 * @param expectation what it demands; null if it is yet to be recorded
 * @param json its keys as they were written
 */
public record Case(
    String id,
    String origin,
    List<String> rules,
    Program program,
    @Nullable Expectation expectation,
    Map<String, @Nullable Object> json) {
  public Call call() {
    return program.call();
  }

  public String op() {
    return call().spec().name();
  }

  /** The dtype that reports file it under, or "-". */
  public String dtype() {
    Stream<HostTensor> expected =
        expectation == null ? Stream.empty() : expectation.outcome().tensors().stream();
    return call()
        .dtype()
        .or(() -> expected.map(HostTensor::dtype).findFirst())
        .map(DType::toString)
        .orElse("-");
  }

  /** The case as one line of JSON. */
  public String toLine() {
    return CaseJson.write(json);
  }
}
