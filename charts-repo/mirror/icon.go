package mirror

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"berth/helmwasm"
)

const maxIconBytes = 1 << 20

var iconExtensions = map[string]string{"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp"}

// copyIcon stores a chart's icon in the repository, and returns its relative address.
func (r *Repository) copyIcon(address string) (string, error) {
	response, err := (&http.Client{Timeout: 15 * time.Second}).Get(address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answered %s", address, response.Status)
	}
	image, err := io.ReadAll(io.LimitReader(response.Body, maxIconBytes+1))
	if err != nil {
		return "", err
	}
	if len(image) > maxIconBytes {
		return "", errors.New("it is larger than 1 MiB")
	}
	kind := http.DetectContentType(image)
	extension := iconExtensions[kind]
	if extension == "" && bytes.Contains(image[:min(len(image), 1024)], []byte("<svg")) && !bytes.Contains(image, []byte("<html")) {
		extension = ".svg"
	}
	if extension == "" {
		return "", fmt.Errorf("it is %s, and no image", kind)
	}
	name := "icons/" + helmwasm.Digest(image)[:16] + extension
	return name, r.write(name, image)
}
