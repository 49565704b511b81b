package auth

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weirdb/weir/sql/catalog"
)

// Whatever is granted and revoked, no grant outlives its chain of options from the owner.
func TestGrantsFollowFromTheOwner(t *testing.T) {
	const owner, roles = catalog.FirstID, 5
	random := rand.New(rand.NewPCG(1, 1))
	editor := Edit(catalog.New(), (&catalog.Relation{Kind: catalog.Table, Owner: owner}).ACL())
	for step := range 20_000 {
		grant := catalog.Grant{Grantee: owner + catalog.ID(random.IntN(roles))}
		grant.Grantor, grant.Privileges = editor.Grantor(owner+catalog.ID(random.IntN(roles)), catalog.Select)
		grant.Options = grant.Privileges * catalog.Privileges(random.IntN(2))
		if random.IntN(2) == 0 {
			_ = editor.Grant(grant) // A circular grant is refused.
		} else if err := editor.Revoke(grant, true); err != nil {
			t.Fatal(err)
		}
		reached := []catalog.ID{owner}
		for i := 0; i < len(reached); i++ {
			for _, g := range editor.Grants {
				if g.Grantor == reached[i] && g.Options != 0 && !slices.Contains(reached, g.Grantee) {
					reached = append(reached, g.Grantee)
				}
			}
		}
		if slices.ContainsFunc(editor.Grants, func(g catalog.Grant) bool { return !slices.Contains(reached, g.Grantor) }) {
			t.Fatalf("step %d: a grant has lost its support: %v", step, editor.Grants)
		}
	}
}

func BenchmarkRepeatedCheck(b *testing.B) {
	var needs Needs
	rights := catalog.New()
	_ = needs.Add(&catalog.Relation{Kind: catalog.Stream, Owner: catalog.FirstID}, "INSERT", nil)
	for b.Loop() {
		if err := needs.Check(rights, catalog.FirstID); err != nil {
			b.Fatal(err)
		}
	}
}
