package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/xml"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
)

func (b *bucket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	query, body := r.URL.Query(), make([]byte, max(r.ContentLength, 0))
	if _, err := io.ReadFull(r.Body, body); err != nil || r.ContentLength < 0 || r.Header.Get("X-Amz-Decoded-Content-Length") != "" {
		refuse(w, http.StatusBadRequest, "IncompleteBody")
		return
	}
	switch {
	case query.Has("list-type"):
		b.serveListing(w, query)
	case query.Has("delete"):
		b.serveDeletes(w, body)
	case key == "":
		refuse(w, http.StatusNotImplemented, "NotImplemented")
	case query.Has("uploads"), query.Has("uploadId"):
		b.serveUpload(w, r, key, body)
	case r.Method == http.MethodPut:
		b.store(w, r, key, body)
	case r.Method == http.MethodDelete:
		b.remove(key)
		w.WriteHeader(http.StatusNoContent)
	default:
		b.serveObject(w, r, key)
	}
}

func answer[T any](w io.Writer, element string, content T) {
	if err := xml.NewEncoder(w).EncodeElement(content, xml.StartElement{Name: xml.Name{Local: element}}); err != nil {
		log.Print(err)
	}
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	answer(w, "Error", struct{ Code string }{code})
}

func (b *bucket) serveListing(w http.ResponseWriter, query url.Values) {
	limit, _ := strconv.Atoi(query.Get("max-keys"))
	first := cmp.Or(query.Get("continuation-token"), query.Get("start-after")+"\x00")
	answer(w, "ListBucketResult", b.list(query.Get("prefix"), query.Get("delimiter"), first, min(cmp.Or(limit, pageSize), pageSize)))
}

func (b *bucket) serveDeletes(w http.ResponseWriter, body []byte) {
	type named struct{ Key string }
	var request struct{ Object []named }
	if xml.Unmarshal(body, &request) != nil || len(request.Object) > pageSize {
		refuse(w, http.StatusBadRequest, "MalformedXML")
		return
	}
	for _, doomed := range request.Object {
		b.remove(doomed.Key)
	}
	answer(w, "DeleteResult", struct{ Deleted []named }{request.Object})
}

func (b *bucket) serveObject(w http.ResponseWriter, r *http.Request, key string) {
	found := b.get(key)
	if found == nil {
		refuse(w, http.StatusNotFound, "NoSuchKey")
		return
	}
	var content io.ReadSeeker = bytes.NewReader(found.data)
	if found.file != "" {
		file, err := os.Open(found.file)
		if err != nil {
			refuse(w, http.StatusInternalServerError, "InternalError")
			return
		}
		defer file.Close() //nolint:errcheck // it is only read
		content = file
	}
	w.Header().Set("ETag", found.ETag)
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", found.LastModified, content)
}

func (b *bucket) store(w http.ResponseWriter, r *http.Request, key string, data []byte) {
	stored := b.put(key, data, r.Header.Get("If-None-Match") == "*")
	if stored == nil {
		refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
		return
	}
	w.Header().Set("ETag", stored.ETag)
	if r.Method == http.MethodPost {
		answer(w, "CompleteMultipartUploadResult", stored)
	}
}

func (b *bucket) serveUpload(w http.ResponseWriter, r *http.Request, key string, body []byte) {
	query := r.URL.Query()
	id, number := cmp.Or(query.Get("uploadId"), rand.Text()), query.Get("partNumber")
	b.mutex.Lock()
	parts := b.uploads[id]
	switch {
	case query.Has("uploads"):
		b.uploads[id] = map[string][]byte{}
	case parts != nil && r.Method == http.MethodPut:
		parts[number] = body
	default:
		delete(b.uploads, id)
	}
	b.mutex.Unlock()

	var chosen struct{ Part []struct{ PartNumber string } }
	switch {
	case query.Has("uploads"):
		answer(w, "InitiateMultipartUploadResult", struct {
			ID string `xml:"UploadId"`
		}{id})
	case parts == nil:
		refuse(w, http.StatusNotFound, "NoSuchUpload")
	case r.Method == http.MethodPut:
		w.Header().Set("ETag", strconv.Quote(number))
	case r.Method == http.MethodDelete:
		w.WriteHeader(http.StatusNoContent)
	case xml.Unmarshal(body, &chosen) != nil:
		refuse(w, http.StatusBadRequest, "MalformedXML")
	default:
		var pieces [][]byte
		for _, part := range chosen.Part {
			pieces = append(pieces, parts[part.PartNumber])
		}
		b.store(w, r, key, slices.Concat(pieces...))
	}
}
