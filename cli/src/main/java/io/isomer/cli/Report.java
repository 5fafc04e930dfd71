package io.isomer.cli;

import io.isomer.BackendUnavailableException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a check, fuzz or diff found.
 *
 * @param subject what it ran on, in words
 */
record Report(String command, String subject, List<Section> sections) {
  /**
   * The outcomes on one backend or, in a diff, of the pair of files.
   *
   * @param description the version and device or, if it did not run, why
   */
  record Section(
      String name, String description, State state, List<Finding> outcomes, double seconds) {
    Section(String name, String description, State state, List<Finding> outcomes) {
      this(
          name,
          description,
          state,
          outcomes,
          outcomes.stream().mapToDouble(Finding::seconds).sum());
    }

    static Section notRun(Target target, BackendUnavailableException cause) {
      return new Section(
          target.label(),
          String.valueOf(cause.getMessage()),
          target.required() ? State.UNAVAILABLE : State.SKIPPED,
          List.of());
    }

    Counts counts() {
      return Counts.of(outcomes);
    }

    Map<String, List<Finding>> byRow() {
      return outcomes.stream()
          .collect(Collectors.groupingBy(Finding::row, LinkedHashMap::new, Collectors.toList()));
    }

    String summary() {
      return state == State.RAN ? counts().describe() : "not run";
    }
  }

  enum State {
    RAN,
    /** It was not asked for by name, and could not start. */
    SKIPPED,
    /** It was asked for, and could not start. */
    UNAVAILABLE
  }

  int exitStatus() {
    if (sections.stream().anyMatch(section -> section.state == State.UNAVAILABLE)
        || sections.stream().allMatch(section -> section.counts().checkedNothing())) {
      return Exit.FAULT;
    }
    return sections.stream().anyMatch(section -> section.counts().failed() > 0)
        ? Exit.DIFFER
        : Exit.AGREE;
  }

  /** Whether a section that did not run is why the whole run fails. */
  boolean blames(Section section) {
    return section.state != State.RAN && exitStatus() == Exit.FAULT;
  }

  /** The rows of all sections, in order of first appearance. */
  Set<String> rows() {
    return outcomes().map(Finding::row).collect(Collectors.toCollection(LinkedHashSet::new));
  }

  Stream<Finding> outcomes() {
    return sections.stream().flatMap(section -> section.outcomes.stream());
  }
}
