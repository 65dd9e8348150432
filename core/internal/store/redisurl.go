package store

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// redisOptions reads a store URL. The parsers' own errors are never passed on:
// they quote the URL, or a piece of a password that was taken for something else.
func redisOptions(raw string) (*redis.Options, error) {
	scheme, _, _ := strings.Cut(raw, "://")
	if scheme != "redis" && scheme != "rediss" && scheme != "unix" {
		return nil, errors.New("the store URL must start with redis://, rediss:// or unix://; leave it unset for SQLite")
	}
	malformed := errors.New("the store URL is malformed: write redis://[USER:PASSWORD@]HOST[:PORT][/DB] or " +
		"unix://[USER:PASSWORD@]/SOCKET[?db=DB], with only documented options, and percent-encode the password")
	u, err := url.Parse(raw)
	// A password's bare "#", "?" or "/" would make its first half the address.
	if err != nil || strings.Contains(raw, "#") || strings.Contains(u.RawQuery, "@") || u.Host != "" && strings.Contains(u.Path, "@") {
		return nil, malformed
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil || (scheme == "unix") != (u.Host == "") {
		return nil, malformed
	}
	var files [3]string
	for i, name := range []string{"ca_file", "cert_file", "key_file"} {
		files[i] = query.Get(name)
		query.Del(name)
	}
	u.RawQuery = query.Encode()
	options, err := redis.ParseURL(u.String())
	if err != nil {
		return nil, malformed
	}
	if err := loadCertificates(options.TLSConfig, files[0], files[1], files[2]); err != nil {
		return nil, fmt.Errorf("the store URL: %w", err)
	}

	// go-redis would send a write again without knowing whether it had arrived.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.DialTimeout = cmp.Or(options.DialTimeout, 3*time.Second)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, 5*time.Second)
	options.ContextTimeoutEnabled = true
	// Each of these costs a round trip on every connection, and none is needed.
	options.Protocol, options.DisableIdentity = 2, true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return options, nil
}

// SkipsVerification reports whether a store's URL turns off the check of the server's certificate.
func SkipsVerification(url string) bool {
	options, err := redisOptions(url)
	return err == nil && options.TLSConfig != nil && options.TLSConfig.InsecureSkipVerify
}

func loadCertificates(config *tls.Config, caFile, certFile, keyFile string) error {
	if config == nil && caFile+certFile+keyFile != "" {
		return errors.New("ca_file, cert_file and key_file need rediss://")
	}
	if caFile != "" {
		pem, err := os.ReadFile(caFile)
		if err != nil {
			return fmt.Errorf("cannot read ca_file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return fmt.Errorf("ca_file %s holds no PEM certificate", caFile)
		}
	}
	if certFile+keyFile != "" {
		pair, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return fmt.Errorf("cannot load cert_file and key_file: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return nil
}
