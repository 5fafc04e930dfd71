package io.isomer.internal.runtime;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Which tensors were computed from which, whether or not a gradient can flow that way. It tells a
 * gradient that is truly zero from a loss that never saw its sources.
 *
 * <p>It follows whole public calls, since one such as {@code zerosLike} runs no op on its input.
 */
public final class Lineage implements AutoCloseable {
  /** Pairs of a result and an input, in the order of the calls. */
  private int[] edges = new int[0];

  private int length;
  private int tensors;
  private volatile boolean open = true;

  /** A tensor's number in one lineage. */
  record Member(Lineage lineage, int number) {}

  /** Records a result in each open lineage that follows one of its inputs. */
  public static void derive(Node result, List<Node> inputs) {
    for (Node input : inputs) {
      for (Member member : input.memberships()) {
        Lineage lineage = member.lineage;
        if (lineage.open) {
          lineage.link(lineage.follow(result), member.number);
        }
      }
    }
  }

  /** Starts to follow a tensor, and gives its number. Numbers count from 0. */
  public synchronized int follow(Node node) {
    int known = node.numberIn(this);
    if (known >= 0) {
      return known;
    }
    node.join(new Member(this, tensors));
    return tensors++;
  }

  /** Follows a tensor as if it were another. */
  public void followAs(Node node, Node other) {
    node.join(new Member(this, follow(other)));
  }

  private synchronized void link(int result, int input) {
    if (length == edges.length) {
      edges = Arrays.copyOf(edges, Math.max(64, 2 * length));
    }
    edges[length++] = result;
    edges[length++] = input;
  }

  /** The numbers of some tensors, and of all that they were computed from. */
  public synchronized BitSet ancestors(List<Node> results) {
    BitSet found = new BitSet();
    results.stream().mapToInt(node -> node.numberIn(this)).filter(n -> n >= 0).forEach(found::set);
    for (int edge = length - 2; edge >= 0; edge -= 2) {
      if (found.get(edges[edge])) {
        found.set(edges[edge + 1]);
      }
    }
    return found;
  }

  /** Whether any of some results was computed from any of some inputs. */
  public boolean connects(List<Node> results, List<Node> inputs) {
    BitSet ancestors = ancestors(results);
    return inputs.stream()
        .mapToInt(node -> node.numberIn(this))
        .anyMatch(number -> number >= 0 && ancestors.get(number));
  }

  boolean isOpen() {
    return open;
  }

  @Override
  public synchronized void close() {
    open = false;
    edges = new int[0];
    length = 0;
  }
}
