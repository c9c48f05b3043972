package pane_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

func TestAFailureThatLastsIsShownOnce(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	driver, damaged := panetest.New(t), errors.New("damaged")
	results := []error{damaged, damaged, damaged, nil, damaged}
	var shown []string
	next := func(context.Context) (int, error) {
		shown, driver.Notice = append(shown, driver.Notice), ""
		if len(shown) > len(results) {
			stop()
			return 0, ctx.Err()
		}
		return 0, results[len(shown)-1]
	}
	driver.Run(pane.Follow(ctx, driver, 0, next, func(int) tea.Cmd { return nil }))
	if want := []string{"", "damaged", "", "", "", "damaged"}; !slices.Equal(shown, want) {
		t.Fatalf("shown %q, want %q", shown, want)
	}
}
