<?xml version="1.0" encoding="UTF-8"?>
<!-- Build this with scripts/java.sh, which adds the gate's classes and ASM's licence to the jar. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.keyway</groupId>
  <artifactId>keyway-agent</artifactId>
  <version>${revision}</version>
  <name>keyway agent</name>
  <description>Gives a gate to each KafkaConsumer whose config has keyway.gate=true.</description>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- A fixed time makes the jar reproducible. -->
    <project.build.outputTimestamp>2025-01-01T00:00:00Z</project.build.outputTimestamp>
    <asm.version>9.9.1</asm.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
    </dependency>
  </dependencies>

  <build>
    <directory>${project.basedir}/../../../build/java/agent</directory>
    <finalName>keyway-agent</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <proc>none</proc>
          <compilerArgs>
            <arg>-Xlint:all</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <!-- ASM's jar has no licence file, but each of its sources starts with the licence. -->
          <artifact>org.ow2.asm:asm:${asm.version}:jar:sources</artifact>
          <outputDirectory>${project.build.directory}/asm</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Premain-Class>io.keyway.agent.Agent</Premain-Class>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <relocations>
            <relocation>
              <pattern>org.objectweb.asm</pattern>
              <shadedPattern>io.keyway.agent.asm</shadedPattern>
            </relocation>
          </relocations>
          <filters>
            <filter>
              <artifact>org.ow2.asm:asm</artifact>
              <includes>
                <include>org/objectweb/asm/*.class</include>
              </includes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
