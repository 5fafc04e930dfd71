package io.isomer.onnx.internal.ops;

import io.isomer.onnx.internal.graph.Edge;
import io.isomer.onnx.internal.graph.Known;
import io.isomer.onnx.internal.graph.Node;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A tree of operators to find in a graph, such as {@code Div(d=Sub(x,mean),Sqrt(v)|2)}. A name
 * stands for the same edge wherever it is, a number for a scalar constant, and | for a choice. Add
 * and Mul match in either order, and inputs past those that are given are left to the caller.
 */
final class Motif {
  private final List<Motif> choices = new ArrayList<>();
  private final List<Motif> inputs = new ArrayList<>();
  private String name = "";
  private String operator = "";
  private double number = Double.NaN;

  private Motif() {}

  static Motif of(String text) {
    return choice(
        new ArrayDeque<>(
            Collections.list(new StringTokenizer(text, "(),=|", true)).stream()
                .map(String::valueOf)
                .toList()));
  }

  private static boolean next(Deque<String> tokens, String token) {
    return token.equals(tokens.peek()) && tokens.poll() != null;
  }

  private static Motif choice(Deque<String> tokens) {
    Motif any = new Motif();
    do {
      any.choices.add(single(tokens));
    } while (next(tokens, "|"));
    return any;
  }

  private static Motif single(Deque<String> tokens) {
    Motif pattern = new Motif();
    String word = tokens.pop();
    if (Character.isLowerCase(word.charAt(0))) {
      pattern.name = word;
      word = next(tokens, "=") ? tokens.pop() : "";
    }
    if (next(tokens, "(")) {
      pattern.operator = word;
      do {
        pattern.inputs.add(choice(tokens));
      } while (tokens.pop().equals(","));
    } else if (!word.isEmpty()) {
      pattern.number = Double.parseDouble(word);
    }
    return pattern;
  }

  /** The value of a float scalar that the file gives, or else NaN. */
  static double scalar(Edge edge) {
    Value value = edge.fixed();
    Known known =
        value != null && value.rank() == 0 && value.dtype().isFloat() ? value.known() : null;
    return known == null ? Double.NaN : known.doubles()[0];
  }

  /** Tries each way in which it matches an edge, until a test accepts the names of one. */
  boolean matches(
      @Nullable Edge edge,
      Map<Edge, Node> producers,
      Map<String, Edge> names,
      BooleanSupplier accepts) {
    if (edge == null) {
      return false;
    }
    for (Motif choice : choices) {
      Edge before = names.get(choice.name);
      if (before == null || before.equals(edge)) {
        boolean binds = before == null && !choice.name.isEmpty();
        if (binds) {
          names.put(choice.name, edge);
        }
        if (choice.fits(edge, producers, names, accepts)) {
          return true;
        } else if (binds) {
          names.remove(choice.name);
        }
      }
    }
    return false;
  }

  private boolean fits(
      Edge edge, Map<Edge, Node> producers, Map<String, Edge> names, BooleanSupplier accepts) {
    if (operator.isEmpty()) {
      return (Double.isNaN(number) || isNear(edge)) && accepts.getAsBoolean();
    }
    Node node = producers.get(edge);
    return node != null
        && node.operator.name.equals(operator)
        && !(isCommutative() && node.attributes.containsKey("axis"))
        && (inputsFit(node, 0, 0, producers, names, accepts)
            || (isCommutative() && inputsFit(node, 0, 1, producers, names, accepts)));
  }

  private boolean isCommutative() {
    return operator.equals("Add") || operator.equals("Mul");
  }

  /** Within the rounding of the constant's dtype. */
  private boolean isNear(Edge edge) {
    Value value = edge.fixed();
    return value != null
        && Math.abs(scalar(edge) - number) <= number * (value.dtype().isHalf() ? 1e-3 : 1e-6);
  }

  private boolean inputsFit(
      Node node,
      int from,
      int swap,
      Map<Edge, Node> producers,
      Map<String, Edge> names,
      BooleanSupplier accepts) {
    return from == inputs.size()
        ? accepts.getAsBoolean()
        : inputs
            .get(from)
            .matches(
                node.input(from ^ swap),
                producers,
                names,
                () -> inputsFit(node, from + 1, swap, producers, names, accepts));
  }
}
