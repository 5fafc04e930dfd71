package io.isomer.spark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/**
 * Follows a column down a dataset's plan. It reads the analysed plan, since the optimised one hides
 * what is cached, and has already evaluated {@code rand()} on local rows.
 */
final class Lineage {
  private final Deque<Column> pending = new ArrayDeque<>();
  private final IdentityHashMap<LogicalPlan, Set<ExprId>> seen = new IdentityHashMap<>();
  private final Map<Long, LogicalPlan> withClauses = new HashMap<>();

  private record Column(LogicalPlan plan, ExprId id) {}

  private Lineage() {}

  /** A nondeterministic expression that the column at this index is computed from, as SQL. */
  static Optional<String> nondeterminism(Dataset<Row> data, int index) {
    Lineage lineage = new Lineage();
    lineage.follow(data.queryExecution().analyzed(), index);
    while (!lineage.pending.isEmpty()) {
      Optional<Expression> cause =
          lineage.expand(lineage.pending.remove()).stream()
              .filter(expression -> !expression.deterministic())
              .findFirst();
      if (cause.isPresent()) {
        return Optional.of(innermost(cause.get()).sql());
      }
    }
    return Optional.empty();
  }

  private static Expression innermost(Expression cause) {
    return list(cause, "children", Expression.class).stream()
        .filter(child -> !child.deterministic())
        .findFirst()
        .map(Lineage::innermost)
        .orElse(cause);
  }

  /** Follows what a column reads, and gives the expressions that compute it in its own node. */
  private List<Expression> expand(Column column) {
    LogicalPlan plan = column.plan;
    List<LogicalPlan> children = list(plan, "children", LogicalPlan.class);
    for (LogicalPlan child : children) {
      if (child instanceof CTERelationDef clause) {
        withClauses.put(clause.id(), clause);
      }
    }
    if (plan instanceof Union || plan instanceof CTERelationRef) {
      List<LogicalPlan> tables =
          plan instanceof CTERelationRef name && withClauses.containsKey(name.cteId())
              ? Collections.singletonList(withClauses.get(name.cteId()))
              : children;
      tables.forEach(table -> follow(table, ids(plan).indexOf(column.id)));
      return List.of();
    }
    List<Expression> all = list(plan, "expressions", Expression.class);
    List<Expression> named =
        all.stream()
            .filter(each -> each instanceof Alias alias && alias.exprId().equals(column.id))
            .toList();
    if (named.isEmpty() && children.stream().anyMatch(child -> ids(child).contains(column.id))) {
      follow(children, column.id);
      return List.of();
    }
    // After explode or map, it may come from anything that the node reads.
    List<Expression> own = named.isEmpty() ? all : named;
    for (Expression expression : own) {
      list(expression, "references", Attribute.class)
          .forEach(read -> follow(children, read.exprId()));
    }
    if (named.isEmpty() || plan instanceof SerializeFromObject) {
      list(plan, "references", Attribute.class).forEach(read -> follow(children, read.exprId()));
    }
    return own;
  }

  private void follow(List<LogicalPlan> plans, ExprId id) {
    plans.forEach(plan -> follow(plan, ids(plan).indexOf(id)));
  }

  private void follow(LogicalPlan plan, int index) {
    if (index >= 0) {
      ExprId id = ids(plan).get(index);
      if (seen.computeIfAbsent(plan, unused -> new HashSet<>()).add(id)) {
        pending.add(new Column(plan, id));
      }
    }
  }

  private static List<ExprId> ids(LogicalPlan plan) {
    return list(plan, "output", Attribute.class).stream().map(Attribute::exprId).toList();
  }

  /** By reflection, since a method that returns a Seq has other signatures in Scala 2.12. */
  private static <T> List<T> list(Object node, String method, Class<T> type) {
    try {
      Object result = node.getClass().getMethod(method).invoke(node);
      scala.collection.Iterator<?> items = ((scala.collection.Iterable<?>) result).iterator();
      List<T> list = new ArrayList<>();
      while (items.hasNext()) {
        list.add(type.cast(items.next()));
      }
      return list;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot read the plan of this version of Spark", e);
    }
  }
}
