<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.isomer</groupId>
    <artifactId>isomer-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>isomer-cli</artifactId>
  <description>The isomer command.</description>

  <properties>
    <module.name>io.isomer.cli</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-conformance-tests</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-onnx</artifactId>
    </dependency>
    <!-- jhdf logs through SLF4J, which warns if it finds no logger. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.18</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-reference</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-tensorflow</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- On unless -Dquick is given: target/isomer-VERSION.zip, which runs outside the checkout. -->
    <profile>
      <id>package</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/package.xml</descriptor>
              </descriptors>
              <finalName>isomer-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <!-- The jars are compressed already, and the natives are large. -->
              <recompressZippedFiles>false</recompressZippedFiles>
            </configuration>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
