package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/version"
)

// pack returns an archive whose bytes follow from the files' names and contents alone.
func pack(target platform, files []file) (name string, archive []byte, err error) {
	date, err := time.Parse(time.DateOnly, version.Date)
	if err != nil {
		return "", nil, err
	}
	files = slices.SortedFunc(slices.Values(files), func(a, b file) int { return strings.Compare(a.name, b.name) })
	for i := range files {
		files[i].name = target.folder() + "/" + files[i].name
	}
	extension, write := ".tar.gz", writeTar
	if target.isWindows() {
		extension, write = ".zip", writeZip
	}
	var packed bytes.Buffer
	err = write(&packed, files, date)
	return target.folder() + extension, packed.Bytes(), err
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func writeTar(out io.Writer, files []file, date time.Time) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode()), Size: int64(len(f.content)), ModTime: date}); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(out io.Writer, files []file, date time.Time) error {
	archive := zip.NewWriter(out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: date}
		header.SetMode(f.mode())
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
