package partial

import (
	"bytes"
	"strconv"

	"keystat/internal/decimal"
)

// appendBucket spells a bucket as 123e-2. Written out, the buckets of very
// large or small values would take hundreds of bytes each.
func appendBucket(dst []byte, bucket decimal.Word) []byte {
	dst = strconv.AppendInt(dst, bucket.Coef, 10)
	return strconv.AppendInt(append(dst, 'e'), int64(bucket.Exp), 10)
}

func parseBucket(text []byte) (decimal.Decimal, bool) {
	coefText, expText, _ := bytes.Cut(text, []byte{'e'})
	// Spelling the bucket again catches whatever these two reject or forgive.
	coef, _ := strconv.ParseInt(string(coefText), 10, 16)
	exp, _ := strconv.ParseInt(string(expText), 10, 16)
	bucket := decimal.New(coef, int32(exp))
	var buffer [16]byte
	return bucket, max(exp, -exp) <= maxBucketExp && bytes.Equal(text, appendBucket(buffer[:0], bucket.ThreeDigits()))
}
