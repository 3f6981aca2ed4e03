import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** Takes one of kafka-clients' own assignors through rebalances, as a group's leader would. */
final class Assign {
  private static final String TOPIC = "topic";

  private final String className;
  private final Map<String, ConsumerPartitionAssignor> members = new TreeMap<>();
  private final Map<String, List<TopicPartition>> owned = new HashMap<>();
  private int generation;

  private Assign(String className) {
    this.className = className;
  }

  /**
   * Each step is a partition count and the members' one-letter ids, as in "3:bc 5:bcx". Returns
   * JSON: for each step, each member's partitions.
   */
  static String through(String className, String steps) throws ReflectiveOperationException {
    Assign group = new Assign(className);
    StringJoiner outcomes = new StringJoiner(",", "[", "]");
    for (String step : steps.split(" ")) {
      String[] parts = step.split(":");
      group.admitOnly(List.of(parts[1].split("")));
      // A cooperative assignor revokes in one round, and hands over in the next.
      group.rebalance(Integer.parseInt(parts[0]));
      group.rebalance(Integer.parseInt(parts[0]));
      outcomes.add(group.describe());
    }
    return outcomes.toString();
  }

  private void admitOnly(List<String> ids) throws ReflectiveOperationException {
    members.keySet().retainAll(ids);
    for (String id : ids) {
      Object assignor = Class.forName(className).getConstructor().newInstance();
      members.putIfAbsent(id, (ConsumerPartitionAssignor) assignor);
    }
  }

  private void rebalance(int count) {
    List<PartitionInfo> partitions = new ArrayList<>();
    for (int partition = 0; partition < count; partition++) {
      partitions.add(new PartitionInfo(TOPIC, partition, null, null, null));
    }
    Map<String, Subscription> subscriptions = new HashMap<>();
    members.forEach(
        (id, assignor) ->
            subscriptions.put(
                id,
                new Subscription(
                    List.of(TOPIC),
                    assignor.subscriptionUserData(Set.of(TOPIC)),
                    owned.getOrDefault(id, List.of()),
                    generation,
                    Optional.empty())));
    generation++;
    Cluster cluster = new Cluster("cluster", List.of(), partitions, Set.of(), Set.of());
    ConsumerPartitionAssignor leader = members.values().iterator().next();
    leader
        .assign(cluster, new GroupSubscription(subscriptions))
        .groupAssignment()
        .forEach(
            (id, assignment) -> {
              owned.put(id, assignment.partitions());
              var metadata = new ConsumerGroupMetadata("group", generation, id, Optional.empty());
              members.get(id).onAssignment(assignment, metadata);
            });
  }

  private String describe() {
    StringJoiner each = new StringJoiner(",", "{", "}");
    for (String id : members.keySet()) {
      List<Integer> own = owned.get(id).stream().map(TopicPartition::partition).sorted().toList();
      each.add("\"" + id + "\":" + own);
    }
    return each.toString();
  }
}
