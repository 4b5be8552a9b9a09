package action

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/tidwall/gjson"
)

// CommitInfo says who made a commit and why. Times are epoch milliseconds.
type CommitInfo struct {
	InCommitTimestamp   *int64            `json:"inCommitTimestamp,omitempty"`
	Timestamp           *int64            `json:"timestamp,omitempty"`
	UserID              string            `json:"userId,omitempty"`
	UserName            string            `json:"userName,omitempty"`
	Operation           string            `json:"operation,omitempty"`
	OperationParameters map[string]string `json:"operationParameters,omitzero"`
	Job                 map[string]string `json:"job,omitempty"`
	Notebook            map[string]string `json:"notebook,omitempty"`
	ClusterID           string            `json:"clusterId,omitempty"`
	ReadVersion         *int64            `json:"readVersion,omitempty"`
	IsolationLevel      string            `json:"isolationLevel,omitempty"`
	IsBlindAppend       *bool             `json:"isBlindAppend,omitempty"`
	OperationMetrics    map[string]string `json:"operationMetrics,omitempty"`
	UserMetadata        string            `json:"userMetadata,omitempty"`
	Tags                map[string]string `json:"tags,omitempty"`
	EngineInfo          string            `json:"engineInfo,omitempty"`
	TxnID               string            `json:"txnId,omitempty"`
	// Following is our own field: how many actions follow this one. Nothing else
	// shows that a commit was cut off at the end of a line.
	Following *int64 `json:"lakesqlNumActions,omitempty"`
}

// UnmarshalJSON takes any JSON, as the protocol allows. A field of an
// unexpected type is left out, and a value that is not a string where one is
// expected becomes its JSON text.
func (c *CommitInfo) UnmarshalJSON(data []byte) error {
	fields := looseObject(data)
	*c = CommitInfo{
		InCommitTimestamp:   looseInteger(fields["inCommitTimestamp"]),
		Timestamp:           looseInteger(fields["timestamp"]),
		UserID:              looseText(fields["userId"]),
		UserName:            looseText(fields["userName"]),
		Operation:           looseText(fields["operation"]),
		OperationParameters: looseMap(fields["operationParameters"]),
		Job:                 looseMap(fields["job"]),
		Notebook:            looseMap(fields["notebook"]),
		ClusterID:           looseText(fields["clusterId"]),
		ReadVersion:         looseInteger(fields["readVersion"]),
		IsolationLevel:      looseText(fields["isolationLevel"]),
		OperationMetrics:    looseMap(fields["operationMetrics"]),
		UserMetadata:        looseText(fields["userMetadata"]),
		Tags:                looseMap(fields["tags"]),
		EngineInfo:          looseText(fields["engineInfo"]),
		TxnID:               looseText(fields["txnId"]),
		Following:           looseInteger(fields["lakesqlNumActions"]),
	}
	if blind, err := strconv.ParseBool(looseText(fields["isBlindAppend"])); err == nil {
		c.IsBlindAppend = &blind
	}
	return nil
}

func looseObject(data []byte) map[string]json.RawMessage {
	// A history decodes thousands of these, and gjson takes a fraction of encoding/json's time.
	object := gjson.ParseBytes(data)
	if !object.IsObject() || !gjson.ValidBytes(data) {
		return nil
	}
	fields := map[string]json.RawMessage{}
	for key, value := range object.ForEach {
		fields[key.Str] = json.RawMessage(value.Raw)
	}
	return fields
}

func looseMap(data []byte) map[string]string {
	fields := looseObject(data)
	if fields == nil {
		return nil
	}
	texts := make(map[string]string, len(fields))
	for key, value := range fields {
		if string(value) != "null" {
			texts[key] = looseText(value)
		}
	}
	return texts
}

func looseText(data []byte) string {
	if len(data) == 0 || string(data) == "null" {
		return ""
	}
	if data[0] != '"' {
		return string(data)
	}
	var text string
	if bytes.IndexByte(data, '\\') < 0 || json.Unmarshal(data, &text) != nil {
		return string(data[1 : len(data)-1])
	}
	return text
}

func looseInteger(data []byte) *int64 {
	number, err := strconv.ParseInt(looseText(data), 10, 64)
	if err != nil {
		return nil
	}
	return &number
}
