package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/config"
)

// The most that is fetched or unpacked.
const (
	textLimit     = 1 << 20 // an include, or checksums.txt
	archiveLimit  = 256 << 20
	unpackedLimit = 512 << 20

	fetchTimeout = 10 * time.Minute
	replyTimeout = time.Minute
	maxRedirects = 10
)

// tokenVariable names the variable that holds a host's token. A dot becomes "_" and
// a hyphen "__". It is empty for a name that could share its variable with another.
func tokenVariable(host string) string {
	if strings.ContainsAny(host, "_:") || strings.Contains(host, "-.") || strings.Contains(host, ".-") {
		return ""
	}
	return "VERDICT_TOKEN_" + strings.NewReplacer(".", "_", "-", "__").Replace(strings.ToUpper(host))
}

func tokenFor(u *url.URL) string { return strings.TrimSpace(os.Getenv(tokenVariable(u.Hostname()))) }

// checkRedirect holds a redirect to the rules for a source, and keeps the token
// at its host. Go's own client would pass it on to a subdomain or another port.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if next.URL.Host != earlier[0].URL.Host {
		next.Header.Del("Authorization")
	}
	switch err := config.CheckURL(next.URL.String()); {
	case len(earlier) >= maxRedirects:
		return errors.New("it redirects too often")
	case err != nil:
		return fmt.Errorf("its redirect is refused: %w", err)
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it redirects from https to plain http")
	}
	return nil
}

func downloadText(ctx context.Context, address string) ([]byte, error) {
	var text bytes.Buffer
	err := download(ctx, address, &text, textLimit)
	return text.Bytes(), err
}

// download copies what is at an address to out.
func download(ctx context.Context, address string, out io.Writer, limit int64) error {
	err := get(ctx, address, out, limit)
	// This error would quote a redirect's address, which may be signed.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the download was cut off: try again")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	return nil
}

func get(ctx context.Context, address string, out io.Writer, limit int64) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if token := tokenFor(request.URL); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	// With compression on, an archive that a server labels as gzip would arrive unzipped.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true, DisableKeepAlives: true, ResponseHeaderTimeout: replyTimeout}
	response, err := (&http.Client{Transport: transport, CheckRedirect: checkRedirect, Timeout: fetchTimeout}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return statusError(response.StatusCode, request.URL)
	}
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	if response.ContentLength > limit {
		return tooLarge
	}
	n, err := io.Copy(out, io.LimitReader(response.Body, limit+1))
	if n > limit {
		return tooLarge
	}
	return err
}

// statusError uses none of the server's words, which could repeat the token.
func statusError(code int, u *url.URL) error {
	advice := ""
	// A private file is often said not to exist.
	mayBePrivate := code == http.StatusUnauthorized || code == http.StatusForbidden || code == http.StatusNotFound
	if variable := tokenVariable(u.Hostname()); mayBePrivate && variable != "" {
		advice = "; check the address and, for a private host, the token in " + variable
	}
	return fmt.Errorf("the server answered %d %s%s", code, http.StatusText(code), advice)
}
