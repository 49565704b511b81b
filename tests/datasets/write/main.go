// Command write puts the files that examples/flights.sql loads in a folder.
package main

import (
	"log"
	"os"

	"github.com/weirdb/weir/tests/datasets"
)

func main() {
	log.SetFlags(0)
	source := os.Getenv("WEIR_TEST_DATASETS")
	if len(os.Args) != 2 || source == "" {
		log.Fatal(`usage: eval "$(.ci/install datasets)"; go run ./tests/datasets/write DIR`)
	}
	if err := datasets.WriteExampleData(os.Args[1], source); err != nil {
		log.Fatal(err)
	}
}
