package hcleval

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"net"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/gocty"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

func replaceText(args []cty.Value) (cty.Value, error) {
	if pattern := args[1].AsString(); len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func compressToBase64(text string) string {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	// Writing to a buffer cannot fail. Terraform flushes before it closes, which adds an empty block.
	_, _ = w.Write([]byte(text))
	_, _ = w.Flush(), w.Close()
	return base64.StdEncoding.EncodeToString(compressed.Bytes())
}

func getEncoding(name cty.Value) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(name.AsString())
	if err != nil || found == nil {
		return nil, fmt.Errorf("%q is not a supported IANA encoding name", name.AsString())
	}
	return found, nil
}

func encodeTextBase64(args []cty.Value) (cty.Value, error) {
	target, err := getEncoding(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := target.NewEncoder().Bytes([]byte(args[0].AsString()))
	return cty.StringVal(base64.StdEncoding.EncodeToString(encoded)), err
}

func decodeTextBase64(args []cty.Value) (cty.Value, error) {
	source, encodingErr := getEncoding(args[1])
	encoded, base64Err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err := errors.Join(encodingErr, base64Err); err != nil {
		return cty.NilVal, err
	}
	text, err := source.NewDecoder().String(string(encoded))
	if err != nil || strings.ContainsRune(text, utf8.RuneError) {
		return cty.NilVal, fmt.Errorf("the text is not valid %s", args[1].AsString())
	}
	return cty.StringVal(text), nil
}

func compareTimestamps(args []cty.Value) (cty.Value, error) {
	a, errA := time.Parse(time.RFC3339, args[0].AsString())
	b, errB := time.Parse(time.RFC3339, args[1].AsString())
	return cty.NumberIntVal(int64(a.Compare(b))), errors.Join(errA, errB)
}

// getCIDRHost and getCIDRSubnet differ from go-cty-funcs in taking the large numbers of IPv6, as Terraform does.
func getCIDRHost(args []cty.Value) (cty.Value, error) {
	var hostNumber *big.Int
	_, network, err := net.ParseCIDR(args[0].AsString())
	if err = errors.Join(err, gocty.FromCtyValue(args[1], &hostNumber)); err != nil {
		return cty.NilVal, err
	}
	host, err := cidr.HostBig(network, hostNumber)
	return cty.StringVal(host.String()), err
}

func getCIDRSubnet(args []cty.Value) (cty.Value, error) {
	var newBits uint8
	var subnetNumber *big.Int
	_, network, err := net.ParseCIDR(args[0].AsString())
	if err = errors.Join(err, gocty.FromCtyValue(args[1], &newBits), gocty.FromCtyValue(args[2], &subnetNumber)); err != nil {
		return cty.NilVal, err
	}
	subnet, err := cidr.SubnetBig(network, int(newBits), subnetNumber)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(subnet.String()), nil
}
