import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Apache Avro's own encoder and decoder on partition 0 of a topic.
 *
 * <p>{@code write BROKERS TOPIC COUNT SCHEMA:ID:CODEC...} writes COUNT orders for each of the last
 * arguments, numbered from 0 on. With an ID of "bare" they have no registry prefix. {@code find
 * BROKERS TOPIC OFFSET SCHEMA FIELD VALUE} decodes every record from OFFSET on,
 * and prints how many match.
 */
public final class Orders {
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final int PREFIX = 5;

  private Orders() {}

  private static Object valueOf(Schema.Field field, long n) {
    Schema type = field.schema();
    return switch (field.name()) {
      case "id" -> n;
      case "customer" -> "customer-" + n % 1000;
      case "reference", "device" -> new UUID(0xabcdef0000004000L, 0x8000000000000000L + n);
      case "amount" -> BigDecimal.valueOf(n * 125 - 1000, 2);
      case "balance" -> new BigDecimal("-12345678901234567890.1234").add(BigDecimal.valueOf(n));
      case "placed" -> START.plusMillis(n * 1500);
      case "shipped" -> n % 2 == 0 ? null : START.minusSeconds(2_000_000_000).plusNanos(n * 1000);
      case "seen" -> START.plusNanos(n);
      case "local" -> LocalDateTime.of(2026, 3, 1, 12, 0).plusMinutes(n);
      case "due" -> LocalDate.of(2024, 2, 27).plusDays(n);
      case "cutoff" -> LocalTime.of(23, 59).plusSeconds(n);
      case "status" -> new GenericData.EnumSymbol(type, type.getEnumSymbols().get((int) (n % 3)));
      case "weight" -> n / 10f;
      case "gift" -> n % 5 == 0;
      case "signature" -> ByteBuffer.wrap(new byte[] {(byte) 0xff, (byte) n});
      case "fees" -> Map.of("card.eu", BigDecimal.valueOf(n, 3));
      case "items" -> List.of(recordOf(type.getElementType(), n), recordOf(type.getElementType(), n + 1));
      case "sku" -> "sku-" + n;
      case "coupon" -> "é" + n;
      default -> throw new IllegalArgumentException(field.name());
    };
  }

  private static GenericRecord recordOf(Schema schema, long n) {
    GenericRecord record = new GenericData.Record(schema);
    schema.getFields().forEach(field -> record.put(field.pos(), valueOf(field, n)));
    return record;
  }

  private static GenericData withLogicalTypes() {
    GenericData data = new GenericData();
    List.of(
            new Conversions.DecimalConversion(),
            new Conversions.UUIDConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMillisConversion(),
            new TimeConversions.TimestampMillisConversion(),
            new TimeConversions.TimestampMicrosConversion(),
            new TimeConversions.TimestampNanosConversion(),
            new TimeConversions.LocalTimestampMillisConversion())
        .forEach(data::addLogicalTypeConversion);
    return data;
  }

  private static void write(String brokers, String topic, long first, long count, String[] part)
      throws IOException {
    Schema schema = new Schema.Parser().parse(new File(part[0]));
    GenericDatumWriter<GenericRecord> writer = new GenericDatumWriter<>(schema, withLogicalTypes());
    Map<String, Object> config =
        Map.of("bootstrap.servers", brokers, "compression.type", part[2], "batch.size", 262_144, "linger.ms", 50);
    List<Exception> failures = new ArrayList<>();
    try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
      for (long n = first; n < first + count; n++) {
        bytes.reset();
        if (!part[1].equals("bare")) {
          bytes.write(ByteBuffer.allocate(PREFIX).putInt(1, Integer.parseInt(part[1])).array());
        }
        writer.write(recordOf(schema, n), encoder);
        producer.send(
            new ProducerRecord<>(topic, 0, null, bytes.toByteArray()),
            (sent, failure) -> {
              if (failure != null) {
                failures.add(failure);
              }
            });
      }
    }
    if (!failures.isEmpty()) {
      throw new IOException(failures.get(0));
    }
  }

  /** As fast as the generic API goes: large polls, reused objects and no logical types. */
  private static long find(String brokers, String topic, long from, Schema schema, String field, String value)
      throws IOException {
    Map<String, Object> config =
        Map.of("bootstrap.servers", brokers, "max.poll.records", 10_000, "receive.buffer.bytes", -1);
    GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(schema);
    List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
    int position = schema.getField(field).pos();
    var wanted = new org.apache.avro.util.Utf8(value);
    long matches = 0;
    try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(partition);
      consumer.seek(partition.get(0), from);
      long end = consumer.endOffsets(partition).get(partition.get(0));
      BinaryDecoder decoder = null;
      GenericRecord order = null;
      while (consumer.position(partition.get(0)) < end) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
          byte[] bytes = record.value();
          decoder = DecoderFactory.get().binaryDecoder(bytes, PREFIX, bytes.length - PREFIX, decoder);
          order = reader.read(order, decoder);
          matches += wanted.equals(order.get(position)) ? 1 : 0;
        }
      }
    }
    return matches;
  }

  public static void main(String[] args) throws IOException {
    if (args[0].equals("find")) {
      Schema schema = new Schema.Parser().parse(new File(args[4]));
      System.out.println(find(args[1], args[2], Long.parseLong(args[3]), schema, args[5], args[6]));
      return;
    }
    long count = Long.parseLong(args[3]);
    for (int at = 4; at < args.length; at++) {
      write(args[1], args[2], (at - 4) * count, count, args[at].split(":"));
    }
  }
}
