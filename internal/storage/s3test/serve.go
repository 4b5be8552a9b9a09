package s3test

import (
	"bytes"
	"encoding/xml"
	"io"
	"net/http"
	"strconv"
	"strings"
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	bucket, key, _ := strings.Cut(r.URL.Path[1:], "/")
	body, err := io.ReadAll(r.Body)
	if err != nil {
		Refuse(w, http.StatusBadRequest, "IncompleteBody")
		return
	}
	if bucket != Bucket {
		Refuse(w, http.StatusNotFound, "NoSuchBucket")
		return
	}
	if key != "" && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
		s.read(w, r, key)
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch query := r.URL.Query(); {
	case query.Has("list-type"):
		s.list(w, r)
	case query.Has("delete"):
		s.deleteBatch(w, body)
	case query.Has("uploads"):
		id := strconv.Itoa(len(s.uploads)) + key
		s.uploads[id] = &upload{parts: map[int][]byte{}, metadata: r.Header}
		reply(w, struct {
			XMLName xml.Name `xml:"InitiateMultipartUploadResult"`
			ID      string   `xml:"UploadId"`
		}{ID: id})
	case query.Has("uploadId"):
		s.continueUpload(w, r, key, body)
	case r.Method == http.MethodPut:
		s.store(w, r, key, object{data: body, metadata: r.Header})
	default:
		delete(s.objects, key)
		w.WriteHeader(http.StatusNoContent)
	}
}

func reply[Document any](w http.ResponseWriter, document Document) {
	_ = xml.NewEncoder(w).Encode(document) // the client may have gone
}

func (s *Server) read(w http.ResponseWriter, r *http.Request, key string) {
	s.mutex.Lock()
	stored, found := s.objects[key]
	s.mutex.Unlock()
	switch {
	case !found:
		Refuse(w, http.StatusNotFound, "NoSuchKey")
	case len(stored.data) == 0 && r.Header.Get("Range") != "":
		Refuse(w, http.StatusRequestedRangeNotSatisfiable, "InvalidRange")
	default:
		for name, values := range stored.metadata {
			if strings.HasPrefix(name, "X-Amz-Meta-") {
				w.Header()[name] = values
			}
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		http.ServeContent(w, r, "", stored.modified, bytes.NewReader(stored.data))
	}
}

func (s *Server) store(w http.ResponseWriter, r *http.Request, key string, next object) bool {
	if _, taken := s.objects[key]; taken && r.Header.Get("If-None-Match") == "*" {
		Refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
		return false
	}
	next.modified = s.now()
	s.objects[key] = next
	return true
}

func (s *Server) continueUpload(w http.ResponseWriter, r *http.Request, key string, body []byte) {
	id := r.URL.Query().Get("uploadId")
	switch open := s.uploads[id]; {
	case open == nil:
		Refuse(w, http.StatusNotFound, "NoSuchUpload")
	case r.Method == http.MethodPut:
		number, _ := strconv.Atoi(r.URL.Query().Get("partNumber"))
		open.parts[number] = body
		w.Header().Set("ETag", `"part"`)
	case r.Method == http.MethodDelete:
		delete(s.uploads, id)
		w.WriteHeader(http.StatusNoContent)
	default:
		whole := object{metadata: open.metadata}
		for number := range len(open.parts) {
			whole.data = append(whole.data, open.parts[number+1]...)
		}
		if s.store(w, r, key, whole) {
			delete(s.uploads, id)
			_, _ = io.WriteString(w, "<CompleteMultipartUploadResult></CompleteMultipartUploadResult>")
		}
	}
}

// list gives times to the millisecond, as some servers do, where read gives seconds.
func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	type listed struct {
		Key, LastModified string
		Size              int
	}
	var page struct {
		XMLName               xml.Name `xml:"ListBucketResult"`
		IsTruncated           bool
		NextContinuationToken string `xml:",omitempty"`
		Contents              []listed
		CommonPrefixes        []struct{ Prefix string }
	}
	query := r.URL.Query()
	prefix, token := query.Get("prefix"), query.Get("continuation-token")
	room, _ := strconv.Atoi(query.Get("max-keys"))
	for _, key := range s.keys(prefix) {
		name, _, nested := strings.Cut(key[len(prefix):], "/")
		item := key
		if nested = nested && query.Get("delimiter") != ""; nested {
			item = prefix + name + "/"
		}
		if key <= query.Get("start-after") || item <= token {
			continue
		}
		if page.IsTruncated = len(page.Contents)+len(page.CommonPrefixes) == min(room, 1000); page.IsTruncated {
			page.NextContinuationToken = token
			break
		}
		if token = item; nested {
			page.CommonPrefixes = append(page.CommonPrefixes, struct{ Prefix string }{item})
		} else {
			page.Contents = append(page.Contents, listed{key, s.objects[key].modified.UTC().Format("2006-01-02T15:04:05.000Z"), len(s.objects[key].data)})
		}
	}
	reply(w, page)
}

// deleteBatch denies the keys that hold the word "locked".
func (s *Server) deleteBatch(w http.ResponseWriter, body []byte) {
	type outcome struct {
		Key  string
		Code string `xml:",omitempty"`
	}
	var asked struct{ Object []outcome }
	if xml.Unmarshal(body, &asked) != nil || len(asked.Object) > 1000 {
		Refuse(w, http.StatusBadRequest, "MalformedXML")
		return
	}
	var result struct {
		XMLName        xml.Name `xml:"DeleteResult"`
		Deleted, Error []outcome
	}
	for _, one := range asked.Object {
		if strings.Contains(one.Key, "locked") {
			result.Error = append(result.Error, outcome{one.Key, "AccessDenied"})
		} else {
			delete(s.objects, one.Key)
			result.Deleted = append(result.Deleted, one)
		}
	}
	reply(w, result)
}
