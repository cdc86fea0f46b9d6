package editor

import (
	"context"
	"fmt"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/yamltext"
	"berth/web/browser"
)

// ReadFiles returns the text of an array of Files, each as a document of its own. It blocks.
func ReadFiles(ctx context.Context, files app.Value) (all string, err error) {
	for i := range files.Length() {
		data, err := browser.ReadFile(ctx, files.Index(i), yamltext.MaxSize)
		if err != nil {
			return "", err
		}
		text, err := yamltext.Decode(data)
		if err != nil {
			return "", fmt.Errorf("%s cannot be read: %w", files.Index(i).Get("name").String(), err)
		}
		if strings.TrimSpace(text) == "" && files.Length() == 1 {
			return "", fmt.Errorf("%s is empty", files.Index(i).Get("name").String())
		}
		if all = yamltext.Join(all, text); len(all) > yamltext.MaxSize {
			return "", yamltext.ErrTooLarge
		}
	}
	return all, nil
}
