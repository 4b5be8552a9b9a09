// Package versioned gives every JSON document in _lakesql/ its format version.
//
// A document that a later release wrote is never taken for one of ours, nor for
// damage. Since a rewrite drops the fields that it does not know, a release that
// adds one raises the version.
package versioned

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
)

const (
	formatVersion = 1
	newer         = "UNSUPPORTED_STATE_VERSION"
)

// Encode spells a struct on one line. It adds the format version, and an id by
// which a writer tells its file from that of a rival who wrote the same.
func Encode[Document any](document Document) ([]byte, error) {
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, err
	}
	fields["formatVersion"], fields["writeId"] = []byte(strconv.Itoa(formatVersion)), []byte(strconv.Quote(uuid.NewString()))
	return json.Marshal(fields)
}

// Decode reads what Encode wrote to a location. Unless IsNewer accepts its error, the file is damaged.
func Decode[Document any](location string, text []byte) (document Document, _ error) {
	var header struct {
		FormatVersion int `json:"formatVersion"`
	}
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return document, err
	case header.FormatVersion > formatVersion:
		return document, fault.New(newer, "%s has format version %d, and this lakesql reads up to %d", location, header.FormatVersion, formatVersion).
			WithNext("upgrade lakesql")
	case header.FormatVersion < 1:
		return document, errors.New("it has no format version")
	}
	err := json.Unmarshal(text, &document)
	return document, err
}

// IsNewer reports whether an error is Decode's for a later release's document.
func IsNewer(err error) bool { return fault.ClassOf(err) == newer }
