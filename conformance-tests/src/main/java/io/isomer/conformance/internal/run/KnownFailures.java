package io.isomer.conformance.internal.run;

import io.isomer.conformance.internal.cases.TextLines;
import io.isomer.conformance.internal.data.Glob;
import io.isomer.conformance.internal.data.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** The cases that a backend is expected to fail, each with its reason. */
public final class KnownFailures {
  /** Starts the id of each check that only the JUnit kit runs. */
  public static final String KIT_PREFIX = "kit/";

  private static final String UNSUPPORTED = "unsupported:";
  private static final Pattern REASON = Pattern.compile("\\s#");

  private final List<Entry> entries;

  private KnownFailures(List<Entry> entries) {
    this.entries = entries;
  }

  public static KnownFailures none() {
    return new KnownFailures(List.of());
  }

  /** Reads a file of {@code PATTERN # reason} lines, under optional {@code [backend]} headings. */
  public static KnownFailures read(Path file) {
    List<Entry> entries = new ArrayList<>();
    AtomicReference<String> backend = new AtomicReference<>("*");
    TextLines.read(
        file,
        (origin, line) -> {
          if (line.startsWith("[") && line.endsWith("]")) {
            backend.set(line.substring(1, line.length() - 1).strip());
            return;
          }
          String[] sides = REASON.split(line.replace('\u00a0', ' '), 2);
          boolean onlyUnsupported = sides[0].startsWith(UNSUPPORTED);
          String pattern = sides[0].substring(onlyUnsupported ? UNSUPPORTED.length() : 0).strip();
          if (sides.length < 2 || sides[1].isBlank() || pattern.isEmpty()) {
            throw new IllegalArgumentException(
                "an entry needs a pattern and a reason: PATTERN # reason");
          }
          entries.add(
              new Entry(
                  origin,
                  Objects.requireNonNull(backend.get()),
                  pattern,
                  onlyUnsupported,
                  sides[1].strip()));
        });
    return new KnownFailures(entries);
  }

  /** Starts the account of one run on one backend. */
  public Ledger forBackend(String name) {
    return new Ledger(
        entries.stream().filter(entry -> Glob.of(entry.backend()).test(name)).toList());
  }

  private record Entry(
      String origin, String backend, String pattern, boolean onlyUnsupported, String reason) {
    @Override
    public String toString() {
      return Text.printable(origin + ": " + Text.quoted(pattern) + " (" + reason + ")");
    }
  }

  /** What a result means for the run, once the known failures are counted. */
  public record Verdict(Kind kind, String message) {
    /** The four meanings. */
    public enum Kind {
      PASSED,
      FAILED,
      KNOWN_FAILURE,
      UNEXPECTED_PASS
    }

    public boolean failsRun() {
      return kind == Kind.FAILED || kind == Kind.UNEXPECTED_PASS;
    }
  }

  /** The account of one run: which entries have been borne out. Thread-safe. */
  public static final class Ledger {
    private final List<Entry> entries;
    private final Set<Entry> used = ConcurrentHashMap.newKeySet();
    private final PatternIndex index;
    private volatile boolean ranKitChecks;

    private Ledger(List<Entry> entries) {
      this.entries = entries;
      this.index = new PatternIndex(entries.stream().map(Entry::pattern).toList());
    }

    public Verdict judge(Result result) {
      return judge(result.testCase().id(), result.status(), result.message());
    }

    public Verdict judge(String id, Status status, String message) {
      if (id.startsWith(KIT_PREFIX)) {
        ranKitChecks = true;
      }
      List<Entry> matching =
          index
              .matching(id)
              .mapToObj(entries::get)
              .filter(entry -> !entry.onlyUnsupported() || status == Status.UNSUPPORTED)
              .toList();
      used.addAll(matching);
      if (matching.isEmpty()) {
        return new Verdict(
            status == Status.PASSED ? Verdict.Kind.PASSED : Verdict.Kind.FAILED, message);
      }
      if (status == Status.PASSED) {
        return new Verdict(
            Verdict.Kind.UNEXPECTED_PASS,
            "passes, but is listed as a known failure; remove or narrow " + matching.get(0));
      }
      return new Verdict(Verdict.Kind.KNOWN_FAILURE, Text.printable(matching.get(0).reason()));
    }

    /** A message for each entry that has matched nothing. Each fails the run. */
    public List<String> staleEntries() {
      return entries.stream()
          .filter(
              entry ->
                  !used.contains(entry)
                      && (ranKitChecks || !entry.pattern().startsWith(KIT_PREFIX)))
          .map(
              entry ->
                  entry
                      + (entry.onlyUnsupported()
                          ? " matches no unsupported case"
                          : " matches no case")
                      + "; remove it")
          .toList();
    }
  }
}
