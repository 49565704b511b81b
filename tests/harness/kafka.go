package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var kafkaReady = regexp.MustCompile(`Kafka Server started`)

// A Kafka is one real broker on free loopback ports. Unless it joins another, it is its own controller.
// It can be killed and started again, at the same address.
type Kafka struct {
	// Dir keeps its settings and its data.
	Dir string
	// Settings are more lines for server.properties.
	Settings []string
	// Address is set by the first Start.
	Address string
	// Joins is nil, or a running broker to whose cluster this one is added.
	Joins *Kafka

	// voters names the controller, and joined counts the brokers that have been added to it.
	voters  string
	joined  int
	command *exec.Cmd
	exited  chan struct{}
	log     logBuffer
}

// KafkaTool returns the command that runs a class of Kafka's jars, which WEIR_TEST_KAFKA names.
func KafkaTool(class string, args ...string) *exec.Cmd {
	jars := filepath.Join(os.Getenv("WEIR_TEST_KAFKA"), "*")
	return exec.Command("java", append([]string{"-Xmx1g", "-XX:+UseSerialGC", "-cp", jars, class}, args...)...)
}

func (k *Kafka) properties() string { return filepath.Join(k.Dir, "server.properties") }

func (k *Kafka) format() error {
	if os.Getenv("WEIR_TEST_KAFKA") == "" {
		return errors.New(`WEIR_TEST_KAFKA is not set: run eval "$(.ci/install kafka)", as .ci/run does`)
	}
	var addresses [2]string
	for i := range addresses {
		var err error
		if addresses[i], err = quietAddress(); err != nil {
			return err
		}
	}
	k.Address = addresses[0]
	k.voters = "controller.quorum.voters=1@" + addresses[1]
	place := []string{"node.id=1", "process.roles=broker,controller", "listeners=PLAINTEXT://" + k.Address + ",CONTROLLER://" + addresses[1], k.voters}
	if first := k.Joins; first != nil {
		first.joined++
		place = []string{fmt.Sprint("node.id=", 1+first.joined), "process.roles=broker", "listeners=PLAINTEXT://" + k.Address, first.voters}
	}
	settings := slices.Concat(place, []string{
		"controller.listener.names=CONTROLLER", "log.dirs=" + filepath.Join(k.Dir, "data"), "auto.create.topics.enable=false",
		"offsets.topic.replication.factor=1", "offsets.topic.num.partitions=1",
		"transaction.state.log.replication.factor=1", "transaction.state.log.min.isr=1", "transaction.state.log.num.partitions=1",
		// A killed broker is let back in, and a group forms, without a long wait.
		"broker.session.timeout.ms=3000", "broker.heartbeat.interval.ms=500", "group.initial.rebalance.delay.ms=0", "group.min.session.timeout.ms=1000",
	}, k.Settings)
	if err := os.WriteFile(k.properties(), []byte(strings.Join(settings, "\n")), 0o600); err != nil {
		return err
	}
	output, err := KafkaTool("kafka.tools.StorageTool", "format", "--config", k.properties(), "--cluster-id", "d2Vpci10ZXN0LWNsdXN0ZQ").CombinedOutput()
	if err != nil {
		return fmt.Errorf("format Kafka's folder: %w\n%s", err, output)
	}
	return nil
}

// Start runs the broker, and returns once it takes connections.
func (k *Kafka) Start() error {
	if k.Address == "" {
		if err := k.format(); err != nil {
			return err
		}
	}
	ready := k.log.expect(kafkaReady)
	command, exited := KafkaTool("kafka.Kafka", k.properties()), make(chan struct{})
	command.Stdout, command.Stderr = &k.log, &k.log
	if err := command.Start(); err != nil {
		return err
	}
	k.command, k.exited = command, exited
	go func() {
		_ = command.Wait() // It only ever ends by a signal.
		close(exited)
	}()
	select {
	case <-ready:
		return nil
	case <-exited:
	case <-time.After(patience):
	}
	k.Kill()
	return fmt.Errorf("the broker did not start:\n%s", k.log.String())
}

// Kill sends SIGKILL, and waits for the process to end.
func (k *Kafka) Kill() {
	if k.command != nil {
		_ = k.command.Process.Kill() // It may have ended already.
		<-k.exited
		k.command = nil
	}
}
