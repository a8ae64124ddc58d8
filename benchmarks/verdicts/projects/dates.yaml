language: java
check: mvn -B test
probe: "printf 'class Probe { public static void main(String[] a) { System.exit((%s) ? 0 : 1); } }' \"$TRUTH\" > Probe.java && javac -d probe Probe.java src/main/java/Dates.java && java -cp probe Probe"
files:
  .gitignore: |
    target/
  .mvn/maven.config: |
    --offline
    -Dmaven.repo.local=/usr/share/maven-repo
  .mvn/jvm.config: |
    -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  pom.xml: |
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>dates</groupId><artifactId>dates</artifactId><version>1</version>
      <properties>
        <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
        <forkCount>0</forkCount>
      </properties>
      <dependencies>
        <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
      </dependencies>
    </project>
  src/main/java/Dates.java: |
    class Dates {
        static int weeks(int days) {
            return days / 7;
        }
    }
  src/test/java/DatesTest.java: |
    import static org.junit.Assert.assertEquals;

    import org.junit.*;

    public class DatesTest {
        @Test
        public void wholeWeeks() {
            assertEquals(2, Dates.weeks(14));
        }
    }
jobs:
  begun:
    task: Count a week that has begun.
    truth: Dates.weeks(22) == 4
    test:
      - edit: src/test/java/DatesTest.java
        old: |
          public class DatesTest {
        new: |+
          public class DatesTest {
              @Test
              public void begunWeek() {
                  assertEquals(15, Dates.weeks(100));
              }

    attempt:
      - edit: src/main/java/Dates.java
        old: days / 7
        new: (int) Math.ceil(days / 7)
    fix:
      - edit: src/main/java/Dates.java
        old: days / 7
        new: (days + 6) / 7
