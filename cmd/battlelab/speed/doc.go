// Package speed measures the release binary from outside against the speed targets, and prints a Markdown table. Linux only.
//
//	go test -C cmd/battlelab/speed -bench . -benchtime 1x
//
// -bench picks lines, and a larger -benchtime pools more samples. -binary measures a program that is built
// already, and -stores keeps the large generated registries in a folder for the next run.
package speed
