package expr

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
)

func encodingFunctions() []definition {
	hashing := func(start func() hash.Hash) builder {
		return typed(stringType, unary(texts, texts, func(data string) (string, error) { return digest(start(), data) }), binaryType)
	}
	checksum := func(data string) int64 { return int64(crc32.ChecksumIEEE([]byte(data))) }
	return []definition{
		{"hex(value)", "Spells an integer, or the bytes of a string or binary, in hexadecimal.", buildHex},
		{"unhex(text)", "Returns the bytes that hexadecimal digits spell, or NULL.", typed(binaryType, unary(texts, texts, unhex), stringType)},
		{"base64(bytes)", "Spells the bytes in Base64, in lines of 76 characters.", typed(stringType, unary(texts, texts, total(toBase64)), binaryType)},
		{"unbase64(text)", "Returns the bytes that Base64 text spells.", typed(binaryType, unary(texts, texts, fromBase64), stringType)},
		{"md5(bytes)", "Returns the MD5 digest in hexadecimal.", hashing(md5.New)},
		{"sha1(bytes)", "Returns the SHA-1 digest in hexadecimal.", hashing(sha1.New)},
		{"sha2(bytes, bits)", "Returns the SHA-2 digest of 224, 256, 384 or 512 bits in hexadecimal.", typed(stringType, binary(texts, ints, texts, sha2), binaryType, intType)},
		{"crc32(bytes)", "Returns the CRC-32 checksum.", typed(longType, unary(texts, ints, total(checksum)), binaryType)},
		{"uuid()", "Returns a random UUID for each row.", buildUUID},
		{"get_json_object(json, path)", "Returns the part of a JSON text at a path such as '$.items[0].name', or NULL.", typed(stringType, binary(texts, texts, texts, jsonAt), stringType)},
	}
}

func digest(h hash.Hash, data string) (string, error) {
	_, err := h.Write([]byte(data))
	return hex.EncodeToString(h.Sum(nil)), err
}

func sha2(data string, bits int64) (string, error) {
	switch bits {
	case 224:
		return digest(sha256.New224(), data)
	case 0, 256:
		return digest(sha256.New(), data)
	case 384:
		return digest(sha512.New384(), data)
	case 512:
		return digest(sha512.New(), data)
	default:
		return "", errNull
	}
}

func buildHex(s site, args []Expr) (Expr, error) {
	if kindOf(args[0]).Numeric() {
		return typed(stringType, unary(ints, texts, total(func(n int64) string { return fmt.Sprintf("%X", uint64(n)) })), longType)(s, args)
	}
	return typed(stringType, unary(texts, texts, total(func(data string) string { return fmt.Sprintf("%X", data) })), stringType)(s, args)
}

func unhex(text string) (string, error) {
	data, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
	if err != nil {
		return "", errNull
	}
	return string(data), nil
}

func toBase64(data string) string {
	const bytesPerLine = 57
	var lines []string
	for chunk := range slices.Chunk([]byte(data), bytesPerLine) {
		lines = append(lines, base64.StdEncoding.EncodeToString(chunk))
	}
	return strings.Join(lines, "\r\n")
}

func fromBase64(text string) (string, error) {
	encoding := base64.RawStdEncoding
	if strings.Contains(text, "=") {
		encoding = base64.StdEncoding
	}
	data, err := encoding.DecodeString(text)
	if err != nil {
		return "", fault.New("CONVERSION_INVALID_INPUT", "the text is not Base64").WithCause(err)
	}
	return string(data), nil
}

func buildUUID(s site, _ []Expr) (Expr, error) {
	node := s.node(stringType, func(f frame) (arrow.Array, error) {
		return fill(f, texts, f.present(), func(int) (string, error) { return uuid.NewString(), nil })
	})
	node.volatile = true
	return node, nil
}
