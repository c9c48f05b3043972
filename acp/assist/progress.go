package assist

import "context"

type progressKey struct{}

// WithProgress has the work under ctx say what it is doing, in a few words that are safe to show.
func WithProgress(ctx context.Context, tell func(doing string)) context.Context {
	return context.WithValue(ctx, progressKey{}, tell)
}

// Report says what the work is doing now.
func Report(ctx context.Context, doing string) {
	if tell, ok := ctx.Value(progressKey{}).(func(string)); ok {
		tell(doing)
	}
}
