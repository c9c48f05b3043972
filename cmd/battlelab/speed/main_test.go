//go:build linux

package speed

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	binary = flag.String("binary", "", "measure the program at this absolute `path`, in place of a new release build")
	stores = flag.String("stores", "", "keep the generated registries in this `folder`, and use those that are there")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" {
		return
	}
	if err := measure(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func measure(m *testing.M) error {
	dir, err := os.MkdirTemp("", "battlelab-speed-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if *stores == "" {
		*stores = dir
	}
	if *binary == "" {
		*binary = filepath.Join(dir, "battlelab")
		build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", *binary, "battlelab/cmd/battlelab")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building battlelab: %w\n%s", err, output)
		}
	}
	before := loadAverage()
	m.Run()
	printTable(os.Stdout)
	fmt.Printf("\nLoad average: %s before, %s after.\n\n", before, loadAverage())
	return nil
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
