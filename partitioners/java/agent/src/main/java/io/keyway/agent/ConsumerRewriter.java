package io.keyway.agent;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Rewrites KafkaConsumer. If a config asks for a gate, the constructor makes a GatedConsumer and
 * returns, and every public method passes its call to that. Other instances run their own code.
 *
 * <p>In a class that cannot be rewritten so, the public constructors refuse a config that asks for
 * a gate. The added code refers to keyway only after it has found keyway.gate in a config, so other
 * consumers also work under a class loader that cannot see the agent.
 */
final class ConsumerRewriter extends ClassVisitor {
  private static final String PACKAGE = "org/apache/kafka/clients/consumer/";
  private static final String KAFKA_CONSUMER = PACKAGE + "KafkaConsumer";
  private static final String CONFIG = PACKAGE + "ConsumerConfig";
  private static final String CONSUMER = PACKAGE + "Consumer";
  private static final String DESERIALIZER = "Lorg/apache/kafka/common/serialization/Deserializer;";
  private static final String HOOKS = Type.getInternalName(Hooks.class);
  private static final String FIELD = "keyway$gated";
  private static final String FIELD_TYPE = "L" + CONSUMER + ";";

  /** Every public constructor of kafka-clients 3 and 4 calls this one. */
  private static final String COMMON_CONSTRUCTOR =
      "(L" + CONFIG + ";" + DESERIALIZER + DESERIALIZER + ")V";

  private final String owner;

  /** Why this class cannot be gated, or null if it can. */
  private final String obstacle;

  private boolean hasGateInConstructor;

  private ConsumerRewriter(ClassWriter writer, String owner, String obstacle) {
    super(ASM9, writer);
    this.owner = owner;
    this.obstacle = obstacle;
  }

  static byte[] rewrite(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    String name = reader.getClassName();
    if (name.endsWith("ShareConsumer")) {
      return rewrite(reader, "a share consumer keeps no order, and commits no offsets");
    }
    if (!name.equals(KAFKA_CONSUMER)) {
      return rewrite(reader, name.replace('/', '.') + " is a shaded copy of kafka-clients");
    }
    byte[] gated = rewrite(reader, null);
    return gated != null ? gated : rewrite(reader, "its kafka-clients is not version 3.x or 4.x");
  }

  /** Returns null if there is no obstacle, but the class lacks the common constructor. */
  private static byte[] rewrite(ClassReader reader, String obstacle) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    ConsumerRewriter rewriter = new ConsumerRewriter(writer, reader.getClassName(), obstacle);
    reader.accept(rewriter, ClassReader.EXPAND_FRAMES);
    return obstacle == null && !rewriter.hasGateInConstructor ? null : writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
    boolean isPublic = (access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC;
    boolean isConstructor = name.equals("<init>");
    if (obstacle != null) {
      boolean takesConfig = descriptor.matches("\\(Ljava/util/(Map|Properties);.*");
      return isPublic && isConstructor && takesConfig
          ? atStart(code, start -> refuseIfAsked(start, descriptor))
          : code;
    }
    if (isConstructor) {
      return descriptor.equals(COMMON_CONSTRUCTOR) ? gateAfterSuper(code) : code;
    }
    return isPublic ? atStart(code, start -> passOnIfGated(start, name, descriptor)) : code;
  }

  @Override
  public void visitEnd() {
    if (obstacle == null) {
      // Like the consumer's own fields it is final, so that wakeup() on any thread sees it.
      visitField(ACC_PRIVATE | ACC_FINAL | ACC_SYNTHETIC, FIELD, FIELD_TYPE, null, null).visitEnd();
    }
    super.visitEnd();
  }

  private static MethodVisitor atStart(MethodVisitor code, Consumer<MethodVisitor> addition) {
    return new MethodVisitor(ASM9, code) {
      @Override
      public void visitCode() {
        super.visitCode();
        addition.accept(code);
      }
    };
  }

  private MethodVisitor gateAfterSuper(MethodVisitor code) {
    return new MethodVisitor(ASM9, code) {
      @Override
      public void visitMethodInsn(
          int opcode, String callee, String name, String descriptor, boolean isInterface) {
        super.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
        if (!hasGateInConstructor && callee.equals("java/lang/Object") && name.equals("<init>")) {
          hasGateInConstructor = true;
          gateIfAsked(code);
        }
      }
    };
  }

  /** Adds: {@code if (hasProperty && (gated = Hooks.gatedOrNull(...)) != null) return;} */
  private void gateIfAsked(MethodVisitor code) {
    Label ownCode = new Label();
    pushOriginals(code);
    jumpUnlessHasProperty(code, ownCode);
    code.visitVarInsn(ALOAD, 0);
    code.visitLdcInsn(Type.getObjectType(owner));
    pushOriginals(code);
    code.visitVarInsn(ALOAD, 2);
    code.visitVarInsn(ALOAD, 3);
    String hook =
        "(Ljava/lang/Class;Ljava/util/Map;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
    code.visitMethodInsn(INVOKESTATIC, HOOKS, "gatedOrNull", hook, false);
    code.visitTypeInsn(CHECKCAST, CONSUMER);
    code.visitFieldInsn(PUTFIELD, owner, FIELD, FIELD_TYPE);
    pushGated(code);
    code.visitJumpInsn(IFNULL, ownCode);
    code.visitInsn(RETURN);
    resumeAt(code, ownCode, owner, COMMON_CONSTRUCTOR);
  }

  /** Adds: {@code if (gated != null) return gated.method(arguments);} */
  private void passOnIfGated(MethodVisitor code, String name, String descriptor) {
    Label ownCode = new Label();
    pushGated(code);
    code.visitJumpInsn(IFNULL, ownCode);
    pushGated(code);
    int slot = 1;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(ILOAD), slot);
      slot += argument.getSize();
    }
    code.visitMethodInsn(INVOKEINTERFACE, CONSUMER, name, descriptor, true);
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
    resumeAt(code, ownCode, owner, descriptor);
  }

  /** Adds: {@code if (hasProperty) Hooks.refuseIfAsked(config, obstacle);} */
  private void refuseIfAsked(MethodVisitor code, String descriptor) {
    Label ownCode = new Label();
    code.visitVarInsn(ALOAD, 1);
    jumpUnlessHasProperty(code, ownCode);
    code.visitVarInsn(ALOAD, 1);
    code.visitLdcInsn(obstacle);
    String hook = "(Ljava/util/Map;Ljava/lang/String;)V";
    code.visitMethodInsn(INVOKESTATIC, HOOKS, "refuseIfAsked", hook, false);
    resumeAt(code, ownCode, UNINITIALIZED_THIS, descriptor);
  }

  private void pushGated(MethodVisitor code) {
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(GETFIELD, owner, FIELD, FIELD_TYPE);
  }

  private static void pushOriginals(MethodVisitor code) {
    code.visitVarInsn(ALOAD, 1);
    code.visitMethodInsn(INVOKEVIRTUAL, CONFIG, "originals", "()Ljava/util/Map;", false);
  }

  private static void jumpUnlessHasProperty(MethodVisitor code, Label target) {
    code.visitLdcInsn(Hooks.GATE);
    code.visitMethodInsn(
        INVOKEINTERFACE, "java/util/Map", "containsKey", "(Ljava/lang/Object;)Z", true);
    code.visitJumpInsn(IFEQ, target);
  }

  /** Tells the verifier that the locals at the label are `this` and the method's arguments. */
  private static void resumeAt(MethodVisitor code, Label label, Object self, String descriptor) {
    List<Object> locals = new ArrayList<>(List.of(self));
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      locals.add(verifierTypeOf(argument));
    }
    code.visitLabel(label);
    code.visitFrame(F_NEW, locals.size(), locals.toArray(), 0, new Object[0]);
    // The method's own code may start with a frame, and no instruction can have two.
    code.visitInsn(NOP);
  }

  private static Object verifierTypeOf(Type type) {
    switch (type.getSort()) {
      case Type.OBJECT:
      case Type.ARRAY:
        return type.getInternalName();
      case Type.LONG:
        return LONG;
      case Type.DOUBLE:
        return DOUBLE;
      case Type.FLOAT:
        return FLOAT;
      default:
        return INTEGER;
    }
  }
}
