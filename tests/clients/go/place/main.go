// Place asks the partitioners of sarama, franz-go and kafka-go.
package main

import (
	"bufio"
	"encoding/binary"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"drivers/keys"
)

type question struct {
	count int
	keys  [][]byte
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func readQuestions() (questions []question) {
	files := map[string][][]byte{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		count, path, _ := strings.Cut(lines.Text(), " ")
		if files[path] == nil {
			file := must(os.Open(path))
			files[path] = must(keys.Read(file))
			check(file.Close())
		}
		questions = append(questions, question{must(strconv.Atoi(count)), files[path]})
	}
	return questions
}

func main() {
	questions := readQuestions()
	for name, place := range partitioners {
		var answers []byte
		for _, question := range questions {
			for _, key := range question.keys {
				answers = binary.NativeEndian.AppendUint32(answers, uint32(place(key, question.count)))
			}
		}
		check(os.WriteFile(filepath.Join(os.Args[1], name), answers, 0o644))
	}
}
