// Place prints the partition of each line of its input, on the topic orders:
//
//	place COUNT NAME=VALUE…
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"keyway.invalid/keyway"
)

func main() {
	count, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	properties := map[string]string{}
	for _, option := range os.Args[2:] {
		name, value, _ := strings.Cut(option, "=")
		properties["keyway.topic.orders."+name] = value
	}
	placement, err := keyway.New(properties)
	if err != nil {
		log.Fatal(err)
	}
	output := bufio.NewWriter(os.Stdout)
	defer output.Flush()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		partition, _ := placement.Topic("orders").Partition(lines.Bytes(), count)
		fmt.Fprintln(output, partition)
	}
}
