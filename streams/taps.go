package streams

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/views"
)

// Tapped returns the stream with the views of subscriptions after its own, or s itself if taps gives none.
func (s *Stream) Tapped(taps func(stream catalog.ID) []*views.View) *Stream {
	wider := *s
	wider.Views, wider.members = slices.Clip(s.Views), slices.Clone(s.members)
	for i := range wider.members {
		m := &wider.members[i]
		if m.queued {
			continue
		}
		for _, view := range taps(m.relation.ID) {
			at := slices.Index(wider.Views, view)
			if at < 0 {
				at, wider.Views = len(wider.Views), append(wider.Views, view)
				wider.JoinedByTaps = append(wider.JoinedByTaps, view.Private.Joined()...)
			}
			m.views = append(slices.Clip(m.views), at)
		}
	}
	if len(wider.Views) == len(s.Views) {
		return s
	}
	wider.gathers = wider.mayGather()
	return &wider
}
