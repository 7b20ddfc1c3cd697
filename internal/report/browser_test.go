//go:build browser

package report

import (
	"context"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/campaign"
)

func evaluate[T any](ctx context.Context, t *testing.T, expression string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression))
	require.NoError(t, err, expression)
	return value
}

func TestBrowserRendersPage(t *testing.T) {
	directory := writeStoredCampaign(t)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	// The page is our own, and Chromium's sandbox cannot start in most containers.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox)...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	page := url.URL{Scheme: "file", Path: filepath.Join(directory.Dir, campaign.HTMLFile)}
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(page.String())))

	assert.Equal(t, "CSS1Compat", evaluate[string](ctx, t, `document.compatMode`))
	assert.Zero(t, evaluate[int](ctx, t, `performance.getEntriesByType("resource").length + document.images.length`), "it loads nothing")
	assert.Equal(t, []string{"null", `"</script><img src=x onerror=alert(1)>]]>"`},
		evaluate[[]string](ctx, t, `[...document.querySelector(".lead").querySelectorAll("td")].map(cell => cell.innerText)`))
	assert.True(t, evaluate[bool](ctx, t, `{
		const [left, right] = [...document.querySelector(".lead").querySelectorAll("td")].map(cell => cell.getBoundingClientRect());
		left.top === right.top && left.right <= right.left + 1 }`), "the sides are adjacent columns")
	assert.Equal(t, 3, evaluate[int](ctx, t, `new Set([...document.querySelectorAll(".coverage tbody td")].map(cell => getComputedStyle(cell).backgroundColor)).size`),
		"never, a few and many cases look different")
	assert.Empty(t, evaluate[[]string](ctx, t, `[...document.querySelectorAll("a[href^='#']")].map(a => a.hash).filter(id => !document.querySelector(id))`))

	require.NoError(t, chromedp.Do(ctx, chromedp.Click(chromedp.CSS("article .command button"))))
	first := directory.Record.Findings()[0]
	assert.Equal(t, newReportData(directory).Command("run", first), evaluate[string](ctx, t, `getSelection().toString()`))

	const visible = `[...document.querySelectorAll("article, tr[data-finding]")].filter(part => part.checkVisibility()).length`
	assert.Equal(t, 6, evaluate[int](ctx, t, visible))
	require.NoError(t, chromedp.Do(ctx, chromedp.SendKeys(chromedp.CSS("#filter"), "Framework set")))
	assert.Equal(t, 2, evaluate[int](ctx, t, visible))

	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(400, 800), chromedp.Navigate(page.String())))
	assert.Zero(t, evaluate[int](ctx, t, `document.querySelectorAll("details").forEach(fold => { fold.open = true; });
		document.documentElement.scrollWidth - document.documentElement.clientWidth`), "no horizontal overflow at 400 pixels")
}
