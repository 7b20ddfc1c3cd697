package markdown

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkupIsEscaped(t *testing.T) {
	assert.Equal(t, `\<b\> a\|b \*c\* \_d\_ force_new \[e\](f) \@g`, Text("<b>\n a|b *c* _d_ force_new [e](f) @g"))
	assert.Equal(t, "`````hcl\na\n````\n`````\n", Block("hcl", "a\n````\n"))
}
